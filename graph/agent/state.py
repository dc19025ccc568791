"""An agent thread's state, as plain JSON, and the instance inside it."""

from typing import Any, Literal, TypedDict

from pydantic import BaseModel

from graph.agent.definition import Limits, Source
from services.access.callers import Role
from services.domain.record import Status
from services.errors import Stopped
from services.model.messages import Message, ToolCall
from services.model.usage import Usage

FORMAT_VERSION = 1


class Instance(BaseModel):
    """One goal: who set it, and what it has used. Whoever approves a call lends it no rights."""

    goal: str
    workspace: str
    role: Role
    actor: str
    source: Source = Source()
    call: ToolCall | None = None
    """A goal that is this one call, and needs no model."""
    steps: int = 0
    usage: Usage = Usage()
    seconds: float = 0
    reminded: bool = False
    """The model has been told once that its answer broke the output contract."""

    def require_budget(self, limits: Limits, next_tokens: int = 0) -> None:
        if self.steps >= limits.steps:
            raise spent("step", limits.steps)
        if self.usage.tokens + next_tokens > limits.tokens:
            raise spent("token", limits.tokens)
        if self.seconds >= limits.seconds:
            raise spent("second", limits.seconds)


def spent(unit: Literal["step", "token", "second"], limit: float) -> Stopped:
    message = f"The agent would need more than its {limit:g} {unit}s (limits.{unit}s in its definition)."
    return Stopped("time_budget" if unit == "second" else f"{unit}_budget", message)


class AgentState(TypedDict, total=False):
    format_version: int
    instance: dict[str, Any]
    messages: list[dict[str, Any]]
    status: Status
    action: Literal["THINK", "ACT", "ASK", "DONE"]
    approval: dict[str, Any] | None
    """The call that a person has been asked about."""
    output: dict[str, Any] | None
    """What the output contract describes or, without one, `{"text": …}`."""
    warnings: list[str]


def messages_of(state: AgentState) -> list[Message]:
    return [Message.model_validate(message) for message in state.get("messages", ())]


def as_json(messages: list[Message]) -> list[dict[str, Any]]:
    return [{"content": ""} | message.model_dump(mode="json", exclude_defaults=True) for message in messages]
