"""Lists a workspace's documents, newest first."""

from collections.abc import AsyncIterator
from datetime import date
from decimal import Decimal
from typing import Annotated

from pydantic import BaseModel, Field

from services.access.callers import Caller
from services.db.pool import Queries
from services.documents.store import RECORD_COLUMNS, RECORD_TABLES
from services.documents.terms import NUMBER, VENDOR, as_tsquery
from services.domain.record import Record, RecordPage, Status
from services.domain.text import Cursor

RECENT_PER_RESULT = 20
FEWEST_RECENT = 1000

Words = Annotated[str, Field(max_length=500)]
Amount = Annotated[Decimal, Field(max_digits=30)]


class Filters(BaseModel):
    q: Words = ""
    status: Status | None = None
    vendor: Words = Field(default="", description="Words of the vendor's name, or its tax number.")
    number: Words = Field(default="", description="The document's number, or a part of it.")
    date_from: date | None = Field(default=None, description="The earliest issue date.")
    date_to: date | None = Field(default=None, description="The latest issue date.")
    amount_min: Amount | None = Field(default=None, description="The smallest total, in any currency.")
    amount_max: Amount | None = Field(default=None, description="The largest total, in any currency.")


class Search(Filters):
    limit: Annotated[int, Field(ge=1, le=1000)] = 50
    cursor: Cursor = ""


_FILTERS = {
    "q": "s.terms @@ nullif(%(q)s, '')::tsquery",
    "vendor": "s.field_terms @@ nullif(%(vendor)s, '')::tsquery",
    "number": "s.field_terms @@ nullif(%(number)s, '')::tsquery",
    "date_from": "s.issue_date >= %(date_from)s",
    "date_to": "s.issue_date <= %(date_to)s",
    "amount_min": "s.total >= %(amount_min)s",
    "amount_max": "s.total <= %(amount_max)s",
}
_MARKS = {"q": "", "vendor": VENDOR, "number": NUMBER}
_AFTER_THE_PERIOD = """SELECT coalesce(max(seq), 0) + 1 AS seq FROM search_terms
                       WHERE workspace = %(workspace)s AND issue_date <= %(date_to)s AND seq < %(cursor)s"""


def filters_of(wanted: Filters) -> tuple[str, dict[str, object]]:
    """A condition on `search_terms s` for whatever is asked of a document's content, and its parameters."""
    params = {name: value for name in _FILTERS if (value := getattr(wanted, name)) is not None and str(value).strip()}
    params |= {name: as_tsquery(params[name], mark) for name, mark in _MARKS.items() if name in params}
    return " AND ".join(_FILTERS[name] for name in params), params


async def search(db: Queries, caller: Caller, wanted: Search) -> RecordPage:
    found = await _find(db, caller, wanted, wanted.limit + 1)
    shown = found[: wanted.limit]
    rows = await db.all(
        f"""SELECT {RECORD_COLUMNS} FROM {RECORD_TABLES}
            WHERE d.id IN (SELECT id FROM documents, unnest(%(shown)s::bigint[]) n WHERE workspace = %(workspace)s
                           AND seq = n)
            ORDER BY d.seq DESC""",
        workspace=caller.workspace,
        shown=shown,
    )
    next_cursor = str(shown[-1]) if len(found) > len(shown) else None
    return RecordPage(items=[Record.model_validate(row) for row in rows], next_cursor=next_cursor)


async def search_all(db: Queries, caller: Caller, wanted: Search) -> AsyncIterator[Record]:
    """Every match, fetched a page at a time."""
    cursor: str | None = wanted.cursor
    while cursor is not None:
        page = await search(db, caller, wanted.model_copy(update={"cursor": cursor}))
        for record in page.items:
            yield record
        cursor = page.next_cursor


async def children_of(db: Queries, bundle: Record) -> list[Record]:
    rows = await db.all(
        f"SELECT {RECORD_COLUMNS} FROM {RECORD_TABLES} WHERE d.id = ANY(%(ids)s) ORDER BY d.seq", ids=bundle.children
    )
    return [Record.model_validate(row) for row in rows]


async def _find(db: Queries, caller: Caller, wanted: Search, count: int) -> list[int]:
    """Postgres cannot tell a common prefix from a rare one, and the best plan for either is the worst for the other.

    So look through the latest documents first, where anything common fills the page, and ask the indexes only then.
    """
    matches, params = filters_of(wanted)
    window = max(FEWEST_RECENT, count * RECENT_PER_RESULT) if matches else count
    params |= {"workspace": caller.workspace, "status": wanted.status, "count": count, "window": window}
    params["cursor"] = int(wanted.cursor or "9" * 18)
    if wanted.date_to:  # documents arrive roughly in order of date, so begin with the last one that is old enough
        [params["cursor"]] = await _numbers(db, _AFTER_THE_PERIOD, params)
    listed = "d.workspace = %(workspace)s" + (" AND d.status = %(status)s" if wanted.status else "")
    latest = f"FROM documents d WHERE {listed} AND d.seq < %(cursor)s ORDER BY d.seq DESC"
    if not matches:
        return await _numbers(db, f"SELECT seq {latest} LIMIT %(count)s", params)
    found = await _numbers(
        db,
        f"""SELECT seq FROM (SELECT id, seq {latest} LIMIT %(window)s) d
            WHERE (SELECT {matches} FROM search_terms s WHERE s.document_id = d.id)
            ORDER BY seq DESC LIMIT %(count)s""",
        params,
    )
    if len(found) == count or not await _numbers(db, f"SELECT seq {latest} OFFSET %(window)s LIMIT 1", params):
        return found
    in_status = f"AND s.seq IN (SELECT seq FROM documents d WHERE {listed})" if wanted.status else ""
    return await _numbers(
        db,
        f"""SELECT seq FROM search_terms s
            WHERE s.workspace = %(workspace)s AND s.seq < %(cursor)s AND {matches} {in_status}
            ORDER BY seq DESC LIMIT %(count)s""",
        params,
    )


async def _numbers(db: Queries, query: str, params: dict[str, object]) -> list[int]:
    """Never prepared: the right plan depends on the values."""
    async with db.connection() as connection:
        return [row["seq"] async for row in await connection.execute(query, params, prepare=False)]
