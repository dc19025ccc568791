"""Threads. A caller knows one by its `thread_id`, which is unique in a workspace."""

from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import UUID, uuid4

from psycopg.types.json import Jsonb
from pydantic import BaseModel, ConfigDict, Field

from services.access.callers import Caller
from services.db.pool import Queries
from services.db.writes import Write
from services.domain.record import Status
from services.domain.text import Name, Text
from services.errors import Conflict, NotFound

ThreadStatus = Literal["idle", "busy", "interrupted", "error"]

_SELECT = """
    SELECT * FROM (
        SELECT t.id, t.workspace, t.name AS thread_id, t.metadata, t.created_at, d.id AS document_id, r.assistant,
               d.status AS document_status, d.filename, coalesce(r.updated_at, t.created_at) AS updated_at,
               CASE WHEN r.status IN ('pending', 'running', 'blocked') THEN 'busy'
                    WHEN r.status IN ('interrupted', 'error') THEN r.status ELSE 'idle' END AS status
        FROM threads t
        LEFT JOIN documents d ON d.thread = t.id
        LEFT JOIN LATERAL (SELECT * FROM runs WHERE thread = t.id ORDER BY created_at DESC LIMIT 1) r ON true
    ) t WHERE workspace = %(workspace)s"""


class Thread(BaseModel):
    id: UUID
    thread_id: str
    metadata: dict[str, Any]
    status: ThreadStatus
    assistant: str | None
    document_id: UUID | None
    created_at: datetime
    updated_at: datetime


class SearchableValues(BaseModel):
    model_config = ConfigDict(extra="forbid")

    status: Status | None = None
    document_id: UUID | None = None
    filename: Text | None = None


class ThreadSearch(BaseModel):
    metadata: dict[str, Any] | None = None
    values: SearchableValues = SearchableValues()
    ids: list[Name] | None = None
    status: ThreadStatus | None = None
    sort_by: Literal["thread_id", "status", "created_at", "updated_at"] = "created_at"
    sort_order: Literal["asc", "desc"] = "desc"
    limit: Annotated[int, Field(ge=1, le=1000)] = 10
    offset: Annotated[int, Field(ge=0, lt=2**31)] = 0


def new_thread(thread: UUID, caller: Caller, name: str, metadata: dict[str, Any] | None = None) -> Write:
    """Fails if the name is taken."""
    return Write(
        "INSERT INTO threads (id, workspace, name, metadata) VALUES (%(id)s, %(workspace)s, %(name)s, %(metadata)s)",
        {"id": thread, "workspace": caller.workspace, "name": name, "metadata": Jsonb(metadata or {})},
    )


async def ensure_thread(
    db: Queries, caller: Caller, name: str, metadata: dict[str, Any] | None = None
) -> tuple[UUID, bool]:
    """The thread's id, and whether it is new. Inside a transaction, the thread stays locked."""
    new_id = uuid4()
    insert, params = new_thread(new_id, caller, name, metadata)
    lock = "ON CONFLICT (workspace, name) DO UPDATE SET metadata = threads.metadata"
    row = await db.one(f"{insert} {lock} RETURNING id", **params)
    return row["id"], row["id"] == new_id


async def create_thread(
    db: Queries, caller: Caller, name: str | None, metadata: dict[str, Any] | None = None, *, may_exist: bool = False
) -> Thread:
    name = name or str(uuid4())
    _, is_new = await ensure_thread(db, caller, name, metadata)
    if not (is_new or may_exist):
        raise Conflict("thread_exists", f"Thread {name} exists already.")
    return await get_thread(db, caller, name)


async def get_thread(db: Queries, caller: Caller, name: str) -> Thread:
    row = await db.first(f"{_SELECT} AND thread_id = %(name)s", workspace=caller.workspace, name=name)
    if row is None:
        raise NotFound("thread_not_found", f"There is no thread {name} in this workspace.")
    return Thread(**row)


async def search_threads(db: Queries, caller: Caller, wanted: ThreadSearch) -> list[Thread]:
    conditions = {
        "metadata @> %(metadata)s": wanted.metadata,
        "thread_id = ANY(%(ids)s)": wanted.ids,
        "status = %(status)s": wanted.status,
        "document_status = %(document_status)s": wanted.values.status,
        "document_id = %(document_id)s": wanted.values.document_id,
        "filename = %(filename)s": wanted.values.filename,
    }
    narrowed = "".join(f" AND {condition}" for condition, given in conditions.items() if given)
    rows = await db.all(
        f"{_SELECT}{narrowed} ORDER BY {wanted.sort_by} {wanted.sort_order} LIMIT %(limit)s OFFSET %(offset)s",
        workspace=caller.workspace,
        metadata=Jsonb(wanted.metadata),
        ids=wanted.ids,
        status=wanted.status,
        document_status=wanted.values.status,
        document_id=wanted.values.document_id,
        filename=wanted.values.filename,
        limit=wanted.limit,
        offset=wanted.offset,
    )
    return [Thread(**row) for row in rows]
