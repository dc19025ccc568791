"""What goes to a model and what comes back, in shapes that a checkpoint can hold."""

from typing import Any, Literal

from pydantic import BaseModel
from pydantic_core import to_json

from services.model.usage import Usage

BYTES_A_TOKEN = 3
"""Documents are dense with digits, which take more tokens than prose does."""


class ToolCall(BaseModel):
    id: str
    name: str
    args: dict[str, Any] | None
    """None: the model wrote something other than a JSON object."""


class Message(BaseModel):
    role: Literal["system", "user", "assistant", "tool"]
    content: str = ""
    images: list[str] = []
    """As data URLs."""
    tool_calls: list[ToolCall] = []
    tool_call_id: str | None = None
    usage: Usage | None = None


class ToolSpec(BaseModel):
    name: str
    description: str
    parameters: dict[str, Any]


class Request(BaseModel):
    messages: list[Message]
    tools: list[ToolSpec] = []
    answer_schema: dict[str, Any] | None = None
    model: str | None = None
    """In place of DOCAGENT_MODEL."""


def estimate_tokens(*parts: Message | Request) -> int:
    """For budgets, and for endpoints that report no usage. Pictures are not counted."""
    unsent: Any = {"images": True, "usage": True}
    exclude = unsent | {"messages": {"__all__": unsent}}
    return sum(len(to_json(part, exclude=exclude, exclude_none=True)) for part in parts) // BYTES_A_TOKEN
