"""What a tool is: a function from a typed input to a typed result, whose docstring says when to use it."""

import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeVar, get_type_hints
from uuid import UUID

from mcp import types
from pydantic import BaseModel, ConfigDict, Field

from services.access.callers import Caller, Role
from services.backend import Backend

Action = Literal["OCR", "ANALYZE", "VALIDATE", "REVIEW", "SAVE", "REGISTER"]


class Input(BaseModel):
    model_config = ConfigDict(extra="forbid")


class DocumentInput(Input):
    document_id: UUID = Field(description="From an upload, or from search_documents.")


class Result(BaseModel):
    """A state that a run can recover from is a result with `success` false. A broken system is an error."""

    success: bool = True
    reason: str | None = None
    suggested_action: Action | None = None

    def observed(self) -> dict[str, Any]:
        """What the audit keeps of this result."""
        return self.model_dump(mode="json", exclude_none=True)


class WriteResult(Result):
    already_exists: bool = False


In = TypeVar("In", bound=Input)
Handler = Callable[[Backend, Caller, In], Awaitable[Result]]


@dataclass(frozen=True)
class Tool:
    name: str
    run: Handler[Any]
    input: type[Input]
    output: type[Result]
    role: Role
    annotations: types.ToolAnnotations

    def describe(self) -> types.Tool:
        return types.Tool(
            name=self.name,
            description=inspect.getdoc(self.run),
            inputSchema=self.input.model_json_schema(),
            outputSchema=self.output.model_json_schema(),
            annotations=self.annotations,
        )


def tool(*, role: Role = "submitter", writes: bool = False, outside: bool = False) -> Callable[[Handler[In]], Tool]:
    """`outside` marks a tool that reaches another system."""

    def define(run: Handler[In]) -> Tool:
        hints = get_type_hints(run)
        annotations = types.ToolAnnotations(
            readOnlyHint=not writes, destructiveHint=False, idempotentHint=True, openWorldHint=outside
        )
        return Tool(run.__name__, run, hints["args"], hints["return"], role, annotations)

    return define
