"""A run: one stretch of a thread, from an input or a resume until it rests."""

import asyncio
from contextlib import suppress
from datetime import datetime
from typing import Any, Literal, Self
from uuid import UUID, uuid4

from psycopg.errors import UniqueViolation
from psycopg.types.json import Jsonb
from pydantic import BaseModel

from services.access.callers import Caller, Role
from services.backend import Backend
from services.db import queue
from services.db.pool import Queries
from services.db.queue import DEFAULT_LANE
from services.db.writes import Write, together
from services.domain.record import Problem
from services.errors import Conflict, NotFound

DOCUMENT_ASSISTANT = "document"
AGENT_ASSISTANT = "assistant"
RUN_TASK = "run"
LOOK_AGAIN_SECONDS = 2

RunStatus = Literal["pending", "running", "blocked", "success", "interrupted", "error", "cancelled"]


class RunCommand(BaseModel):
    """What the graph is started with: an input, or answers by interrupt id."""

    input: dict[str, Any] | None = None
    resume: dict[str, Any] | None = None

    @classmethod
    def to_read(cls, document_id: UUID, filename: str) -> Self:
        return cls(input={"document_id": str(document_id), "filename": filename})


class Run(BaseModel):
    id: UUID
    thread: UUID
    assistant: str
    actor: str
    role: Role
    command: RunCommand
    metadata: dict[str, Any]
    status: RunStatus
    error: Problem | None
    attempts: int
    blocks: int
    not_before: datetime | None
    """When a blocked run goes on."""
    created_at: datetime
    updated_at: datetime

    @property
    def rests(self) -> bool:
        return self.status not in ("pending", "running")


async def enqueue(
    transaction: Queries,
    caller: Caller,
    thread: UUID,
    command: RunCommand,
    *,
    assistant: str = DOCUMENT_ASSISTANT,
    metadata: dict[str, Any] | None = None,
    at: datetime | None = None,
) -> Run:
    writes = new_run(caller, thread, command, assistant=assistant, metadata=metadata, at=at)
    try:
        [row] = await together(transaction, **writes)
    except UniqueViolation as error:
        raise Conflict("thread_busy", "The thread has a run under way. Wait for it, or cancel it.") from error
    return Run(**row)


def new_run(
    caller: Caller,
    thread: UUID,
    command: RunCommand,
    *,
    assistant: str = DOCUMENT_ASSISTANT,
    metadata: dict[str, Any] | None = None,
    at: datetime | None = None,
) -> dict[str, Write]:
    """A run and its job."""
    run_id = uuid4()
    row = {"id": run_id, "thread": thread, "assistant": assistant, "actor": caller.actor, "role": caller.role}
    run = Write(
        """INSERT INTO runs (id, thread, assistant, actor, role, command, metadata)
           VALUES (%(id)s, %(thread)s, %(assistant)s, %(actor)s, %(role)s, %(command)s, %(metadata)s) RETURNING *""",
        row | {"command": Jsonb(command), "metadata": Jsonb(metadata or {})},
    )
    return {"job": _job(run_id, thread, DEFAULT_LANE, at, urgent=command.resume is not None), "run": run}


async def add_job(
    db: Queries,
    run_id: UUID,
    thread: UUID,
    *,
    lane: str = DEFAULT_LANE,
    at: datetime | None = None,
    urgent: bool = False,
) -> None:
    """A job too many does no harm: it finds the run taken or over."""
    await together(db, job=_job(run_id, thread, lane, at, urgent=urgent))


def _job(run_id: UUID, thread: UUID, lane: str, at: datetime | None, *, urgent: bool) -> Write:
    return queue.job(RUN_TASK, {"run_id": str(run_id), "thread": str(thread)}, lane, at=at, urgent=urgent)


async def get_run(db: Queries, thread: UUID, run_id: UUID) -> Run:
    row = await db.first("SELECT * FROM runs WHERE id = %(id)s AND thread = %(thread)s", id=run_id, thread=thread)
    if row is None:
        raise NotFound("run_not_found", f"This thread has no run {run_id}.")
    return Run(**row)


async def list_runs(db: Queries, thread: UUID) -> list[Run]:
    """Newest first."""
    rows = await db.all("SELECT * FROM runs WHERE thread = %(thread)s ORDER BY created_at DESC", thread=thread)
    return [Run(**row) for row in rows]


async def latest_run(db: Queries, thread: UUID) -> Run:
    for run in await list_runs(db, thread):
        return run
    raise NotFound("run_not_found", "This thread has had no run yet.")


async def wait_for_rest(backend: Backend, thread: UUID, seconds: float | None = None, *, is_new: bool = False) -> bool:
    """Returns whether the thread came to rest in time. A new one has one run, just queued, so its signal is enough."""
    query = "SELECT FROM runs WHERE thread = %(thread)s AND status IN ('pending', 'running')"
    clock = asyncio.get_running_loop().time
    deadline = float("inf") if seconds is None else clock() + seconds
    with backend.signals.watch(thread) as signal:
        busy = is_new or await backend.db.execute(query, thread=thread)
        while busy:
            if clock() >= deadline:
                return False
            with suppress(TimeoutError):
                async with asyncio.timeout_at(min(deadline, clock() + LOOK_AGAIN_SECONDS)):
                    await signal.wait()
            signal.clear()
            busy = not (is_new and signal.heard) and await backend.db.execute(query, thread=thread)
    return True


async def drop_spent_jobs(db: Queries, thread: UUID) -> None:
    """For a command that ran the thread itself, and so left its jobs unused."""
    await db.execute(
        """DELETE FROM procrastinate_jobs j USING runs r
           WHERE r.thread = %(thread)s AND r.status NOT IN ('pending', 'running', 'blocked')
             AND j.status = 'todo' AND j.task_name = %(task)s AND j.args ->> 'run_id' = r.id::text""",
        thread=thread,
        task=RUN_TASK,
    )
