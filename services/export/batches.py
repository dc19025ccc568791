"""Gives each document once. A batch counts only when its file has been delivered, and can be fetched again."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager

from services.access.callers import Caller
from services.db.pool import Queries
from services.errors import Conflict, NotFound

EXPORT_LOCKS = 0x6578706F


@asynccontextmanager
async def only_export(db: Queries, caller: Caller) -> AsyncIterator[Queries]:
    """A connection that holds the workspace's turn. It is lost with the process, so a crash needs no cleaning up."""
    async with db.connection() as connection:
        held = Queries(connection)
        try:
            query = f"SELECT pg_try_advisory_lock({EXPORT_LOCKS}, hashtext(%(workspace)s)) AS got"
            if not (await held.one(query, workspace=caller.workspace))["got"]:
                raise Conflict("export_under_way", "New documents are being exported right now. Try again after that.")
            yield held
            await held.execute("SELECT pg_advisory_unlock_all()")
        except BaseException:
            await connection.close()
            raise


async def gather(held: Queries, caller: Caller, matching: str, params: Mapping[str, object]) -> int:
    """Put the documents that `matching` selects, and that no delivered batch has, into a new batch."""
    await held.execute(
        "DELETE FROM exports WHERE workspace = %(workspace)s AND delivered_at IS NULL", workspace=caller.workspace
    )
    row = await held.one(
        f"""WITH batch AS (
                INSERT INTO exports SELECT %(workspace)s, coalesce(max(batch), 0) + 1, %(actor)s
                FROM exports WHERE workspace = %(workspace)s RETURNING batch
            ), gathered AS (
                INSERT INTO exported SELECT id, version, %(workspace)s, batch, seq FROM batch, ({matching}) matching
                WHERE NOT EXISTS (SELECT FROM exported WHERE document_id = matching.id)
            )
            SELECT batch FROM batch""",
        **params,
        actor=caller.actor,
    )
    return int(row["batch"])


async def mark_delivered(db: Queries, caller: Caller, batch: int) -> None:
    await db.execute(
        """UPDATE exports SET delivered_at = now() WHERE workspace = %(workspace)s AND batch = %(batch)s
           AND EXISTS (SELECT FROM exported WHERE workspace = %(workspace)s AND batch = %(batch)s)""",
        workspace=caller.workspace,
        batch=batch,
    )


async def require_delivered(db: Queries, caller: Caller, batch: int) -> None:
    row = await db.one(
        """SELECT coalesce(max(batch), 0) AS latest FROM exports
           WHERE workspace = %(workspace)s AND delivered_at IS NOT NULL""",
        workspace=caller.workspace,
    )
    if batch > row["latest"]:
        known = f"the latest is {row['latest']}" if row["latest"] else "none has been exported yet"
        raise NotFound("batch_not_found", f"There is no batch {batch}: {known}.")
