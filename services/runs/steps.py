"""The audit: one row for each tool call, whoever made it."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any, Literal
from uuid import UUID

from psycopg.types.json import Json
from pydantic import BaseModel

from services.access.callers import Caller
from services.db.pool import Queries
from services.domain.record import Problem
from services.errors import DocagentError, Forbidden

LONGEST_TOOL_NAME = 200


class Step(BaseModel):
    id: UUID
    workspace: str
    document_id: UUID | None
    run_id: UUID | None
    actor: str
    tool: str
    reason: str
    """Why the tool was chosen."""
    input: dict[str, Any]
    output: dict[str, Any] | None = None
    status: Literal["ok", "error", "denied"]
    error: Problem | None = None
    duration_ms: float
    started_at: datetime
    next: str | None = None
    """The tool that the same run called after this one."""


@dataclass
class StepTimer:
    """A tool call under way."""

    id: UUID
    caller: Caller
    tool: str
    input: dict[str, Any]
    reason: str
    started_at: datetime = field(default_factory=lambda: datetime.now(UTC))

    async def record(
        self, db: Queries, *, output: dict[str, Any] | None = None, error: DocagentError | None = None
    ) -> None:
        """The MCP server records what reaches it, and the gateway what does not come back. The first to write wins."""
        await db.execute(
            """INSERT INTO steps VALUES (%(id)s, %(workspace)s, %(document_id)s, %(run_id)s, %(actor)s, %(tool)s,
                   %(reason)s, %(input)s, %(output)s, %(status)s, %(error)s, %(duration_ms)s, %(started_at)s)
               ON CONFLICT DO NOTHING""",
            id=self.id,
            workspace=self.caller.workspace,
            document_id=self._document_id(),
            run_id=self.caller.run_id,
            actor=self.caller.actor,
            tool=self.tool.replace("\0", "")[:LONGEST_TOOL_NAME],
            reason=self.reason,
            input=Json(self.input),
            output=Json(output),
            status="ok" if error is None else "denied" if isinstance(error, Forbidden) else "error",
            error=Json(Problem.of(error)) if error else None,
            duration_ms=(datetime.now(UTC) - self.started_at) / timedelta(milliseconds=1),
            started_at=self.started_at,
        )

    def _document_id(self) -> UUID | None:
        try:
            return UUID(str(self.input.get("document_id")))
        except ValueError:
            return None


async def steps_of_document(db: Queries, workspace: str, document_id: UUID) -> list[Step]:
    return await _steps(db, "workspace = %(workspace)s AND document_id = %(id)s", workspace=workspace, id=document_id)


async def steps_of_thread(db: Queries, thread: UUID) -> list[Step]:
    return await _steps(db, "run_id IN (SELECT id FROM runs WHERE thread = %(thread)s)", thread=thread)


async def _steps(db: Queries, condition: str, **params: object) -> list[Step]:
    rows = await db.all(
        f"""SELECT *,
                   CASE WHEN run_id IS NOT NULL THEN lead(tool) OVER (PARTITION BY run_id ORDER BY started_at) END
                   AS next
            FROM steps WHERE {condition} ORDER BY started_at""",
        **params,
    )
    return [Step(**row) for row in rows]
