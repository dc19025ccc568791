"""How a workspace's reviews stand, and which to take next."""

from collections import Counter
from typing import NamedTuple
from uuid import UUID

from pydantic import BaseModel

from services.access.callers import Caller
from services.db.pool import Queries
from services.domain.record import Status

RECENT = 1000
"""The rate and the reasons are those of this many of the latest documents."""
COMMONEST = 3
OPEN: list[Status] = ["queued", "running", "waiting_human", "blocked", "failed"]


class Overview(BaseModel):
    open: dict[Status, int]
    judged: int
    """Recent documents that were completed or came before a person."""
    touchless: int
    """Those of them that were completed with no decision."""
    reasons: list[tuple[str, int]]
    """The commonest codes, each with the number of recent documents that had it."""


class Neighbours(NamedTuple):
    """The waiting documents before and after one. The queue runs from oldest to newest, and round again."""

    previous: UUID | None
    next: UUID | None


async def overview(db: Queries, caller: Caller) -> Overview:
    groups = await db.all(
        """SELECT status, codes, count(*) AS documents
           FROM (SELECT id, status, review, children FROM documents WHERE workspace = %(workspace)s
                 ORDER BY seq DESC LIMIT %(recent)s) d,
                LATERAL (SELECT jsonb_agg(jsonb_path_query_array(reasons, '$[*].code')) AS codes
                         FROM (SELECT reasons FROM decisions WHERE document_id = d.id
                               UNION ALL SELECT review -> 'reasons' WHERE status = 'waiting_human') asked) c
           WHERE children = '{}' AND (status = 'completed' OR codes IS NOT NULL)
           GROUP BY status, codes""",
        workspace=caller.workspace,
        recent=RECENT,
    )
    reasons = Counter[str]()
    for group in groups:
        codes = {code for review in group["codes"] or () for code in review or ()}
        reasons.update(dict.fromkeys(sorted(codes), group["documents"]))
    return Overview(
        open={status: await count(db, caller, status) for status in OPEN},
        judged=sum(group["documents"] for group in groups),
        touchless=sum(group["documents"] for group in groups if group["codes"] is None),
        reasons=reasons.most_common(COMMONEST),
    )


async def count(db: Queries, caller: Caller, status: Status) -> int:
    row = await db.one(
        "SELECT count(*) FROM documents WHERE workspace = %(workspace)s AND status = %(status)s",
        workspace=caller.workspace,
        status=status,
    )
    return int(row["count"])


async def neighbours(db: Queries, caller: Caller, document_id: UUID | None = None) -> Neighbours:
    """With no document, `next` is the one that has waited longest."""
    waiting = "SELECT id FROM documents WHERE workspace = %(workspace)s AND status = 'waiting_human'"
    row = await db.one(
        f"""SELECT coalesce(({waiting} AND seq < here ORDER BY seq DESC LIMIT 1),
                            ({waiting} AND seq > here ORDER BY seq DESC LIMIT 1)) AS previous,
                   coalesce(({waiting} AND seq > here ORDER BY seq LIMIT 1),
                            ({waiting} AND seq < here ORDER BY seq LIMIT 1)) AS next
            FROM coalesce((SELECT seq FROM documents WHERE id = %(id)s), 0) here""",
        workspace=caller.workspace,
        id=document_id,
    )
    return Neighbours(**row)
