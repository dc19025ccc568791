"""The conversation as the model sees it, kept within the definition's context strategy."""

from graph.agent.definition import ContextStrategy
from services.model.messages import Message, ToolCall

FORGOTTEN = "[An earlier result, left out to save space. Call the tool again if you need it.]"


def unanswered(messages: list[Message]) -> list[ToolCall]:
    """The calls of the model's last turn that have no result yet. By position, since models repeat ids."""
    for answered, message in enumerate(reversed(messages)):
        if message.role != "tool":
            return message.tool_calls[answered:]
    return []


def result_of(call: ToolCall, text: str, strategy: ContextStrategy) -> Message:
    if (surplus := len(text) - strategy.result_characters) > 0:
        text = f"{text[: strategy.result_characters]}\n[{surplus} more characters were cut.]"
    return Message(role="tool", tool_call_id=call.id, content=text)


def compacted(messages: list[Message], strategy: ContextStrategy) -> list[Message]:
    """Old results go first, then old turns. The goal and the results that the model has yet to see always stay."""
    kept = list(messages)
    surplus = sum(map(_size, kept)) - strategy.prompt_characters
    seen = max((position for position, message in enumerate(kept) if message.role == "assistant"), default=0)
    for position, message in enumerate(kept[:seen]):
        if surplus > 0 and message.role == "tool" and len(message.content) > len(FORGOTTEN):
            surplus -= len(message.content) - len(FORGOTTEN)
            kept[position] = message.model_copy(update={"content": FORGOTTEN})
    start = 0
    for turn in (position for position, message in enumerate(kept) if message.role == "user"):
        if surplus > 0:
            surplus -= sum(map(_size, kept[start:turn]))
            start = turn
    return kept[start:]


def _size(message: Message) -> int:
    return len(message.content) + sum(len(call.model_dump_json()) for call in message.tool_calls)
