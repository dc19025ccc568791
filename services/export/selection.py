"""Which documents an export holds, and the export itself."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from datetime import date
from typing import Any, Literal

from pydantic import ConfigDict, Field

from services.access.callers import Caller
from services.db.pool import Queries
from services.documents.search import Filters, filters_of
from services.domain.analysis import PAYABLE_TYPES
from services.domain.record import Status
from services.domain.text import Name
from services.errors import Invalid
from services.export import batches
from services.export.rows import Amendment, Entry, document_columns
from services.export.writers import MEDIA_TYPES, WRITERS, Table

PAGE = 200
_PICKED = "array_agg(seq) AS seqs, array_agg(version) AS versions, array_agg(amendment) AS amendments"
_ENTRIES = """
    unnest(%(seqs)s::bigint[], %(versions)s::integer[], %(amendments)s::text[])
    WITH ORDINALITY picked (seq, version, amendment, place), LATERAL (
        SELECT d.id, d.sha256, d.filename, d.status, d.created_at, a.analysis FROM documents d
        JOIN analyses a ON (a.document_id, a.version) = (d.id, picked.version)
        WHERE (d.workspace, d.seq) = (%(workspace)s, picked.seq) LIMIT 1) d"""


class Wanted(Filters):
    model_config = ConfigDict(extra="forbid")

    status: Status | None = Field(default="completed", description="Only completed documents hold checked values.")
    type: list[Name] = Field(default=list(PAYABLE_TYPES), description="The types of document.")
    format: Literal["csv", "xlsx", "jsonl"] = "csv"
    rows: Literal["documents", "lines"] = Field(default="documents", description="A workbook has a sheet for each.")
    decimal_comma: bool = Field(default=False, description="CSV with semicolons and decimal commas.")
    new: bool = Field(default=False, description="Only what no such export has given, and amendments. It is a batch.")
    batch: int | None = Field(default=None, ge=1, lt=2**31, description="An earlier batch again, whatever the filters.")


@dataclass(frozen=True)
class Export:
    db: Queries
    caller: Caller
    wanted: Wanted
    batch: int | None
    seqs: list[int]
    versions: list[int]
    amendments: list[Amendment | None]

    @property
    def count(self) -> int:
        return len(set(self.seqs))

    @property
    def amended(self) -> int:
        """How many of the documents an earlier batch has given."""
        return len({seq for seq, amendment in zip(self.seqs, self.amendments, strict=True) if amendment})

    @property
    def media_type(self) -> str:
        return MEDIA_TYPES[self.wanted.format]

    @property
    def filename(self) -> str:
        return f"{self.wanted.rows}-{f'batch-{self.batch}' if self.batch else date.today()}.{self.wanted.format}"

    async def chunks(self) -> AsyncIterator[bytes]:
        columns = document_columns(await self._own_fields())
        table = Table(self._pages(), columns, self.wanted.rows == "lines", self.wanted.decimal_comma, bool(self.batch))
        async for chunk in WRITERS[self.wanted.format](table):
            yield chunk

    async def delivered(self) -> None:
        """Call once the whole file is in the user's hands. Until then its documents are still new."""
        if self.wanted.new and self.batch:
            await batches.mark_delivered(self.db, self.caller, self.batch)

    async def _pages(self) -> AsyncIterator[list[Entry]]:
        query = f"""SELECT id AS document_id, filename, status, created_at, amendment, analysis::text,
                           (SELECT reference FROM registrations r
                            WHERE (r.workspace, r.sha256) = (%(workspace)s, d.sha256)) AS erp_reference
                    FROM {_ENTRIES} ORDER BY place"""
        for start in range(0, len(self.seqs), PAGE):
            yield [Entry(**row) for row in await self._ask(query, slice(start, start + PAGE))]

    async def _own_fields(self) -> list[str]:
        """The fields of a user's own types."""
        if set(self.wanted.type) <= set(PAYABLE_TYPES) and not self.wanted.batch:
            return []
        query = f"SELECT DISTINCT json_object_keys(analysis -> 'fields') AS name FROM {_ENTRIES} ORDER BY name"
        return [row["name"] for row in await self._ask(query, slice(None))]

    async def _ask(self, query: str, part: slice) -> list[dict[str, Any]]:
        picked = {"seqs": self.seqs[part], "versions": self.versions[part], "amendments": self.amendments[part]}
        return await self.db.all(query, workspace=self.caller.workspace, **picked)


@asynccontextmanager
async def open_export(db: Queries, caller: Caller, wanted: Wanted) -> AsyncIterator[Export]:
    """Settles which documents and versions the file holds, oldest first."""
    matching, params = _matching(caller, wanted)
    batch = wanted.batch
    async with AsyncExitStack() as stack:
        if wanted.new:
            caller.require("reviewer", "export new documents")
            if batch or wanted.status not in (None, "completed"):
                raise Invalid("invalid_export", "New documents are completed ones that are in no batch yet.")
            db = await stack.enter_async_context(batches.only_export(db, caller))
            batch = await batches.gather(db, caller, wanted.type, matching, params)
        elif batch:
            await batches.require_delivered(db, caller, batch)
        ordered = f"{batches.CONTENTS if batch else matching} ORDER BY seq, amendment DESC NULLS LAST, version"
        picked = await db.one(f"SELECT {_PICKED} FROM ({ordered}) ordered", **params, batch=batch)
        lists = {name: values or [] for name, values in picked.items()}
        yield Export(db, caller, wanted, batch if lists["seqs"] else None, **lists)


def _matching(caller: Caller, wanted: Wanted) -> tuple[str, dict[str, object]]:
    filters, params = filters_of(wanted)
    found = f"SELECT document_id FROM search_terms s WHERE {filters}"
    if wanted.new:  # a correction of March's books must not wait for someone to ask for March again
        found += " UNION SELECT document_id FROM exported WHERE workspace = %(workspace)s AND reversed_in IS NOT NULL"
    narrowed = f"AND d.id IN ({found})" if filters else ""
    version = "CASE WHEN d.status = 'completed' THEN d.saved_version ELSE d.version END"
    query = f"""SELECT d.id, d.seq, {version} AS version, NULL::text AS amendment FROM documents d
                WHERE d.workspace = %(workspace)s AND d.status = %(status)s {narrowed}
                  AND (SELECT analysis ->> 'document_type' FROM analyses a
                       WHERE (a.document_id, a.version) = (d.id, {version})) = ANY(%(types)s)"""
    return query, params | {"workspace": caller.workspace, "status": wanted.status or "completed", "types": wanted.type}
