"""What we know of each file's bill. A try is written down before it is made, so no crash can hide one.

A try is *open* from then until we know that it made nothing. With one open, the ERP may have the bill.
"""

from datetime import datetime
from uuid import UUID

from pydantic import BaseModel

from services.db.pool import Queries
from services.documents.store import Document
from services.history.marks import Marks

MIXED = b""
"""The fingerprint once open tries have carried different values."""

_COLUMNS = "r.*, extract(epoch FROM now() - r.tried_at) AS seconds_since_try"
_ITS = "(r.workspace, r.sha256) = (SELECT workspace, sha256 FROM documents WHERE id = %(id)s)"
_THIS = "r.origin = %(origin)s"


class Entry(BaseModel):
    origin: UUID
    """The document as which the file first came. Deleted and sent again, it keeps this entry."""
    status: str
    fingerprint: bytes
    tries: int
    open_tries: int
    refusals: int
    seconds_since_try: float | None
    reference: str | None
    remark: str | None
    """Why the ERP refused or, once it has the bill, how its copy falls short."""
    created_at: datetime

    @property
    def key(self) -> str:
        """The same on every retry. It moves on only after a refusal that surely made nothing, which a receiver
        may have stored under the key."""
        return f"{self.origin}-{self.refusals}" if self.refusals else str(self.origin)

    @property
    def may_be_there(self) -> bool:
        return self.status in ("registered", "unconfirmed")


async def look_up(db: Queries, document: Document) -> tuple[Entry | None, list[Entry]]:
    """The document's entry, and those of its twins that were sent and then deleted, rejected or cancelled."""
    marks = Marks(document.workspace, document.require_analysis())
    rows = await db.all(
        f"""SELECT {_COLUMNS}, true AS its FROM registrations r WHERE {_ITS}
            UNION ALL
            SELECT {_COLUMNS}, false FROM registrations r
            WHERE r.marks && %(twins)s::uuid[] AND r.status IN ('registered', 'unconfirmed') AND NOT {_ITS}
              AND coalesce((SELECT status IN ('rejected', 'cancelled') FROM documents d
                            WHERE (d.workspace, d.sha256) = (r.workspace, r.sha256)), true)""",
        id=document.document_id,
        twins=marks.number() + marks.same_day(),
    )
    return next((Entry(**row) for row in rows if row["its"]), None), [Entry(**row) for row in rows if not row["its"]]


async def open_entry(db: Queries, document: Document) -> Entry:
    row = await db.one(
        f"""INSERT INTO registrations AS r (workspace, sha256, origin)
            SELECT workspace, sha256, id FROM documents WHERE id = %(id)s
            ON CONFLICT (workspace, sha256) DO UPDATE SET origin = r.origin RETURNING {_COLUMNS}""",
        id=document.document_id,
    )
    return Entry(**row)


async def begin_try(db: Queries, document: Document, seen: Entry, fingerprint: bytes) -> bool:
    """False if someone else has tried since `seen`."""
    begun = await db.execute(
        f"""UPDATE registrations r
            SET fingerprint = CASE WHEN open_tries = 0 OR fingerprint = %(new)s THEN %(new)s ELSE %(mixed)s END,
                marks = CASE WHEN open_tries = 0 THEN %(marks)s::uuid[]
                             ELSE ARRAY(SELECT DISTINCT unnest(marks || %(marks)s::uuid[])) END,
                tries = tries + 1, open_tries = open_tries + 1, tried_at = now(), remark = NULL
            WHERE {_THIS} AND tries = %(tries)s AND refusals = %(refusals)s AND registered_at IS NULL""",
        origin=seen.origin,
        tries=seen.tries,
        refusals=seen.refusals,
        new=fingerprint,
        mixed=MIXED,
        marks=Marks(document.workspace, document.require_analysis()).own(),
    )
    return bool(begun)


async def close_try(db: Queries, entry: Entry) -> None:
    await db.execute(f"UPDATE registrations r SET open_tries = open_tries - 1 WHERE {_THIS}", origin=entry.origin)


async def note_refusal(db: Queries, entry: Entry, message: str) -> None:
    await db.execute(
        f"""UPDATE registrations r SET remark = %(message)s, refusals = refusals + (open_tries = 0)::integer
            WHERE {_THIS} AND registered_at IS NULL""",
        origin=entry.origin,
        message=message,
    )


async def note_bill(db: Queries, entry: Entry, reference: str | None, remark: str | None, fingerprint: bytes) -> None:
    """Asks for no lease: the bill exists even if its run was cancelled meanwhile. A latecomer may add a remark."""
    first = await db.execute(
        f"""UPDATE registrations r
            SET registered_at = now(), reference = %(reference)s, remark = %(remark)s,
                fingerprint = CASE WHEN tries = 0 THEN %(now)s ELSE fingerprint END,
                differs = tries > 0 AND fingerprint <> %(now)s
            WHERE {_THIS} AND registered_at IS NULL""",
        origin=entry.origin,
        reference=reference,
        remark=remark,
        now=fingerprint,
    )
    if remark and not first:
        query = f"UPDATE registrations r SET remark = %(remark)s WHERE {_THIS}"
        await db.execute(query, origin=entry.origin, remark=remark)


async def note_values(db: Queries, entry: Entry, fingerprint: bytes) -> None:
    """Whether what is saved here is still what the ERP was given."""
    query = f"""UPDATE registrations r SET differs = status IN ('registered', 'unconfirmed') AND fingerprint <> %(now)s
                WHERE {_THIS}"""
    await db.execute(query, origin=entry.origin, now=fingerprint)
