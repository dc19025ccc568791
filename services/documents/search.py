"""Lists a workspace's documents, newest first."""

from collections.abc import AsyncIterator
from typing import Annotated

from pydantic import BaseModel, Field

from services.access.callers import Caller
from services.db.pool import Queries
from services.documents.store import RECORD_COLUMNS, RECORD_TABLES
from services.documents.terms import as_tsquery
from services.domain.record import Record, RecordPage, Status


class Search(BaseModel):
    q: Annotated[str, Field(max_length=500)] = ""
    status: Status | None = None
    limit: Annotated[int, Field(ge=1, le=1000)] = 50
    cursor: Annotated[str, Field(pattern=r"^[0-9]{0,18}$")] = ""


async def search(db: Queries, caller: Caller, wanted: Search) -> RecordPage:
    conditions = ["workspace = %(workspace)s"]
    if wanted.status:
        conditions.append("status = %(status)s")
    if wanted.cursor:
        conditions.append("seq < %(cursor)s::bigint")
    if wanted.q.strip():
        conditions.append("id IN (SELECT document_id FROM search_terms WHERE terms @@ nullif(%(terms)s, '')::tsquery)")
    rows = await db.all(
        f"""SELECT d.seq, {RECORD_COLUMNS} FROM {RECORD_TABLES}
            WHERE d.id IN (SELECT id FROM documents WHERE {" AND ".join(conditions)} ORDER BY seq DESC LIMIT %(limit)s)
            ORDER BY d.seq DESC""",
        workspace=caller.workspace,
        status=wanted.status,
        cursor=wanted.cursor,
        terms=as_tsquery(wanted.q),
        limit=wanted.limit + 1,
    )
    shown = rows[: wanted.limit]
    next_cursor = str(shown[-1]["seq"]) if len(rows) > len(shown) else None
    return RecordPage(items=[Record.model_validate(row) for row in shown], next_cursor=next_cursor)


async def search_all(db: Queries, caller: Caller, wanted: Search) -> AsyncIterator[Record]:
    """Every match, fetched a page at a time."""
    cursor: str | None = wanted.cursor
    while cursor is not None:
        page = await search(db, caller, wanted.model_copy(update={"cursor": cursor}))
        for record in page.items:
            yield record
        cursor = page.next_cursor
