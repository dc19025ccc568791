"""An agent with an output contract ends by calling `answer`, which is no MCP tool: the loop takes the call itself."""

from typing import Any
from uuid import uuid4

from pydantic_core import from_json

from graph.agent.contracts import Schema, breach_of
from graph.agent.state import Instance
from services.model.failures import ModelFailure
from services.model.messages import Message, ToolCall, ToolSpec

ANSWER = "answer"


def tools_for(contract: Schema | None) -> list[ToolSpec]:
    return [ToolSpec(name=ANSWER, description="Give your final answer.", parameters=contract)] if contract else []


def as_contracted(reply: Message, contract: Schema | None) -> Message:
    """A reply that calls no tool is taken for a try at the answer."""
    if reply.tool_calls or not contract:
        return reply
    try:
        given = from_json(reply.content, allow_inf_nan=False)
    except ValueError:
        given = None
    call = ToolCall(id=uuid4().hex, name=ANSWER, args=given if isinstance(given, dict) else None)
    return reply.model_copy(update={"tool_calls": [call]})


def receive(call: ToolCall, contract: Schema, instance: Instance) -> tuple[str, dict[str, Any] | None]:
    """What the model is told, and the output if it keeps the contract. The model has one more try if not."""
    breach = "the answer is not a JSON object" if call.args is None else breach_of(contract, call.args)
    if breach is None:
        return "Received.", call.args
    if instance.reminded:
        raise ModelFailure("model_nonsense", "The model's answer broke the output contract twice.")
    instance.reminded = True
    return f"Error: {breach}. Call {ANSWER} with arguments that fit its schema.", None
