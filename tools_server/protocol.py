"""What our gateway and our server add to MCP: whom a call is for, and errors that keep their kind."""

from uuid import UUID

from mcp import types
from pydantic import BaseModel

from services import errors
from services.access.callers import Role
from services.domain.text import Text

META_KEY = "docagent"
_KINDS = {
    kind.__name__: kind
    for kind in vars(errors).values()
    if isinstance(kind, type) and issubclass(kind, errors.DocagentError)
}


class OnBehalf(BaseModel):
    """Sent in a call's `_meta`. Only the workers' key may send it."""

    step_id: UUID
    reason: Text
    workspace: str
    role: Role
    actor: str
    run_id: UUID | None
    lease: UUID | None


def error_result(error: errors.DocagentError) -> types.CallToolResult:
    return types.CallToolResult(
        isError=True,
        content=[types.TextContent(type="text", text=f"{error.code}: {error.message}")],
        _meta={META_KEY: {"kind": type(error).__name__, "code": error.code, "message": error.message}},
    )


def error_of(result: types.CallToolResult) -> errors.DocagentError:
    """The error that our server raised or, for another server, its text."""
    match (result.meta or {}).get(META_KEY):
        case {"kind": str(kind), "code": str(code), "message": str(message)}:
            return _KINDS.get(kind, errors.DocagentError)(code, message)
    text = " ".join(block.text for block in result.content if isinstance(block, types.TextContent))
    return errors.DocagentError("tool_error", text)
