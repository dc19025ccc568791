"""A workspace's lessons: one row a vendor, which goes when the document that last taught it is deleted."""

from datetime import datetime
from uuid import UUID

from psycopg.types.json import Jsonb
from pydantic import BaseModel

from services.access.callers import Caller
from services.db.pool import Queries
from services.documents.store import Document
from services.domain.lessons import Lessons
from services.errors import NotFound
from services.values.names import name_key

TERMS_SEARCHED = 3000


class Learned(BaseModel):
    id: UUID
    lessons: Lessons
    document_id: UUID
    taught_by: str
    taught_at: datetime


async def list_learned(db: Queries, caller: Caller) -> list[Learned]:
    rows = await db.all("SELECT * FROM lessons WHERE workspace = %(name)s ORDER BY name_key", name=caller.workspace)
    return [Learned(**row) for row in rows]


async def forget(db: Queries, caller: Caller, vendor: UUID | str) -> None:
    """By the row's id, or by the vendor's name."""
    caller.require("reviewer", "forget what was learned")
    forgotten = await db.execute(
        "DELETE FROM lessons WHERE workspace = %(workspace)s AND (id::text = %(id)s OR name_key = %(key)s)",
        workspace=caller.workspace,
        id=str(vendor),
        key=name_key(str(vendor)),
    )
    if not forgotten:
        raise NotFound("vendor_not_found", f"Nothing has been learned about {vendor} in this workspace.")


async def candidates(db: Queries, document: Document, terms: list[str]) -> list[Lessons]:
    """The vendors whose signs may be on a document with these search terms."""
    if not document.has_lessons:
        return []
    rows = await db.all(
        """WITH page AS (SELECT string_to_array(%(terms)s, ' ') AS terms)
           SELECT lessons FROM lessons l, page
           WHERE workspace = %(workspace)s AND cue = ANY(page.terms) AND l.terms <@ page.terms""",
        workspace=document.workspace,
        terms=" ".join(terms[:TERMS_SEARCHED]),
    )
    return [Lessons.model_validate(row["lessons"]) for row in rows]


async def under_name(db: Queries, workspace: str, name: str) -> Lessons | None:
    row = await db.first(
        "SELECT lessons FROM lessons WHERE workspace = %(workspace)s AND name_key = %(key)s",
        workspace=workspace,
        key=name_key(name),
    )
    return Lessons.model_validate(row["lessons"]) if row else None


async def keep(db: Queries, document: Document, lessons: Lessons, terms: list[str], actor: str) -> None:
    """Lessons that gave this document a name which the reviewer then changed were wrong, and are dropped."""
    await db.execute(
        """WITH renamed AS (
               DELETE FROM lessons
               WHERE workspace = %(workspace)s AND name_key <> %(key)s AND lessons ->> 'vendor_name' IN (
                   SELECT analysis #>> '{fields,vendor_name,value}' FROM analyses
                   WHERE document_id = %(id)s AND analysis #>> '{fields,vendor_name,source}' = 'learned')
           )
           INSERT INTO lessons (workspace, name_key, lessons, cue, terms, document_id, taught_by)
           VALUES (%(workspace)s, %(key)s, %(lessons)s, %(cue)s, %(terms)s, %(id)s, %(actor)s)
           ON CONFLICT (workspace, name_key) DO UPDATE
           SET (lessons, cue, terms, document_id, taught_by, taught_at) =
               (excluded.lessons, excluded.cue, excluded.terms, excluded.document_id, excluded.taught_by, now())""",
        workspace=document.workspace,
        key=name_key(lessons.vendor_name),
        lessons=Jsonb(lessons),
        cue=max(terms, key=len),
        terms=terms,
        id=document.document_id,
        actor=actor,
    )
