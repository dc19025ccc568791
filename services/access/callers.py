"""Whoever asks for something, however they came in."""

from dataclasses import dataclass
from typing import Literal, get_args
from uuid import UUID

from services.errors import Forbidden

Role = Literal["submitter", "reviewer", "admin", "worker"]
"""Each may do what those before it may. `worker` is for worker processes that use a remote MCP server."""

DEFAULT_WORKSPACE = "default"


@dataclass(frozen=True)
class Caller:
    workspace: str
    role: Role
    actor: str
    run_id: UUID | None = None
    lease: UUID | None = None
    """Set only for a document's own run. It lapses when the run is cancelled or another worker takes it over."""

    def may(self, role: Role) -> bool:
        return get_args(Role).index(self.role) >= get_args(Role).index(role)

    def require(self, role: Role, action: str) -> None:
        if not self.may(role):
            raise Forbidden("forbidden", f"To {action} needs the {role} role, and yours is {self.role}.")
