"""One chat completion from an OpenAI-compatible endpoint. Only this module imports langchain-openai."""

import json
from typing import Any
from uuid import uuid4

import openai
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from services.model.failures import ModelFailure
from services.model.messages import Message, Request, ToolCall
from services.model.usage import Usage
from services.settings import Settings

OPENAI_URL = "https://api.openai.com/v1"
NO_KEY = SecretStr("none")
RETRIES = 2
"""After a 429, a 5xx or a lost connection. The client honours Retry-After."""

_REMEDIES = {
    400: "Check that it takes JSON schemas, tools and a prompt of this length.",
    401: "Check DOCAGENT_MODEL_KEY.",
    403: "Check DOCAGENT_MODEL_KEY.",
    404: "Check DOCAGENT_MODEL and DOCAGENT_MODEL_URL, which usually ends in /v1.",
    429: "Its rate limit or quota is used up.",
}


async def complete(settings: Settings, name: str, request: Request) -> tuple[Message, bool]:
    """The reply, and whether it is whole."""
    messages = [_outgoing(message) for message in request.messages]
    try:
        reply = await _chat(settings, name).ainvoke(messages, **_options(request))
        return _incoming(reply), reply.response_metadata.get("finish_reason") not in ("length", "content_filter")
    except openai.APIStatusError as error:
        remedy = _REMEDIES.get(error.status_code, "Try again later.")
        raise ModelFailure("model_unavailable", f"The model answered HTTP {error.status_code}. {remedy}") from None
    except openai.APIConnectionError:
        raise ModelFailure("model_unavailable", "The model cannot be reached. Check DOCAGENT_MODEL_URL.") from None
    except Exception:  # the libraries trust the body's shape, and fail on a strange one in every possible way
        raise ModelFailure("model_nonsense", "The model's answer is not a chat completion.") from None


def _chat(settings: Settings, name: str) -> ChatOpenAI:
    """Address, key and proxy are always given, or the library would take them from OPENAI_* variables."""
    return ChatOpenAI(
        model=name,
        base_url=settings.model_url or OPENAI_URL,
        api_key=settings.model_key or NO_KEY,
        openai_proxy=None,
        temperature=settings.model_temperature,
        max_completion_tokens=settings.model_output_tokens,
        max_retries=RETRIES,
        use_responses_api=False,
    )


def _options(request: Request) -> dict[str, Any]:
    options: dict[str, Any] = {}
    if request.tools:
        options["tools"] = [{"type": "function", "function": tool.model_dump()} for tool in request.tools]
    if request.answer_schema:
        # As `response_format`, the client would parse the answer itself and lose the usage of one that is cut off.
        schema = {"name": "answer", "strict": True, "schema": request.answer_schema}
        options["extra_body"] = {"response_format": {"type": "json_schema", "json_schema": schema}}
    return options


def _outgoing(message: Message) -> BaseMessage:
    match message.role:
        case "system":
            return SystemMessage(message.content)
        case "tool":
            return ToolMessage(message.content, tool_call_id=message.tool_call_id)
        case "assistant":
            calls = [{"id": call.id, "name": call.name, "args": call.args or {}} for call in message.tool_calls]
            return AIMessage(message.content, tool_calls=calls)
    if not message.images:
        return HumanMessage(message.content)
    pictures = [{"type": "image_url", "image_url": {"url": url}} for url in message.images]
    return HumanMessage([{"type": "text", "text": message.content}, *pictures])


def _incoming(reply: AIMessage) -> Message:
    calls = [_call(call["id"], call["name"], call["args"]) for call in reply.tool_calls]
    calls += [_call(call["id"], call["name"], None) for call in reply.invalid_tool_calls]
    counted = reply.usage_metadata
    usage = None
    if counted and counted["input_tokens"] > 0:
        usage = Usage(calls=1, input_tokens=counted["input_tokens"], output_tokens=counted["output_tokens"])
    return Message(role="assistant", content=_storable(reply.text), tool_calls=calls, usage=usage)


def _call(call_id: str | None, name: str | None, args: dict[str, Any] | None) -> ToolCall:
    try:
        json.dumps(args, allow_nan=False, ensure_ascii=False).encode()
    except ValueError:  # NaN or half a surrogate pair, which neither MCP nor Postgres can carry
        args = None
    return ToolCall(id=call_id or uuid4().hex, name=_storable(name or "unnamed"), args=args)


def _storable(text: str) -> str:
    return text.replace("\0", "").encode(errors="replace").decode()
