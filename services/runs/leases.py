"""One worker at a time for a thread.

The worker holds an advisory lock on the connection that writes the thread's checkpoints, and a lease that its
tool calls carry. A successor ends that connection and replaces the lease, so a frozen worker that wakes writes nothing.
"""

from datetime import timedelta
from typing import NamedTuple
from uuid import UUID, uuid4

from psycopg.types.json import Jsonb

from services.backend import Backend
from services.db.pool import Queries
from services.db.queue import RETRY_LANE
from services.db.signals import CHANNEL
from services.domain.record import Problem, Status
from services.runs.runs import Run, RunStatus, add_job

FIRST_BACKOFF = timedelta(seconds=3)
LONGEST_BACKOFF = timedelta(minutes=15)

HOLDERS = """
    SELECT pid, (classid::bigint << 32) | objid::bigint AS key FROM pg_locks
    WHERE locktype = 'advisory' AND objsubid = 1 AND granted
      AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"""


class Claim(Run):
    lease: UUID
    workspace: str
    thread_id: str


class Rest(NamedTuple):
    """How a run ended, and what that makes of its document."""

    run: RunStatus
    document: Status
    error: Problem | None = None
    interrupt_id: str | None = None


def lock_key(thread: UUID) -> int:
    return thread.int >> 65


async def try_lock(connection: Queries, thread: UUID) -> bool:
    return bool(await connection.execute("SELECT WHERE pg_try_advisory_lock(%(key)s)", key=lock_key(thread)))


async def unlock(connection: Queries, thread: UUID) -> None:
    await connection.execute("SELECT pg_advisory_unlock(%(key)s)", key=lock_key(thread))


async def evict(db: Queries, thread: UUID) -> None:
    """End the connection of whichever worker holds the thread."""
    query = f"SELECT pg_terminate_backend(pid) FROM ({HOLDERS}) holders WHERE key = %(key)s"
    await db.execute(query, key=lock_key(thread))


async def claim(connection: Queries, run_id: UUID) -> Claim | None:
    """Take the run under a new lease. None if it is over, or blocked and not yet due."""
    row = await connection.first(
        """WITH run AS (
               UPDATE runs SET status = 'running', lease = %(lease)s, attempts = attempts + 1, updated_at = now()
               WHERE id = %(id)s AND (status IN ('pending', 'running') OR status = 'blocked' AND not_before <= now())
               RETURNING *
           ), document AS (
               UPDATE documents d SET lease = run.lease, updated_at = now(),
                      status = CASE WHEN d.status = 'blocked' THEN 'blocked' ELSE 'running' END
               FROM run WHERE d.thread = run.thread
           )
           SELECT run.*, t.workspace, t.name AS thread_id FROM run JOIN threads t ON t.id = run.thread""",
        id=run_id,
        lease=uuid4(),
    )
    return Claim(**row) if row else None


async def settle(db: Queries, run_id: UUID, lease: UUID | None, rest: Rest) -> bool:
    """Bring a run to rest and tell those who wait. With a lease, only if it still holds."""
    settled = await db.execute(
        f"""WITH run AS (
                UPDATE runs SET status = %(run)s, error = %(error)s, lease = NULL, updated_at = now(),
                       interrupt_id = %(interrupt_id)s
                WHERE id = %(id)s AND (%(lease)s::uuid IS NULL OR lease = %(lease)s) RETURNING thread
            ), document AS (
                UPDATE documents d SET status = %(document)s, error = %(error)s, lease = NULL, updated_at = now(),
                       review = review || jsonb_build_object('interrupt_id', %(interrupt_id)s::text)
                FROM run WHERE d.thread = run.thread
            )
            SELECT pg_notify('{CHANNEL}', thread::text) FROM run""",
        id=run_id,
        lease=lease,
        run=rest.run,
        document=rest.document,
        error=Jsonb(rest.error) if rest.error else None,
        interrupt_id=rest.interrupt_id,
    )
    return bool(settled)


async def block(backend: Backend, run: Claim, problem: Problem) -> None:
    """Let go of the run, and come back to it after a pause that doubles each time."""
    pause = min(FIRST_BACKOFF * 2 ** min(run.blocks, 16), LONGEST_BACKOFF)
    async with backend.db.transaction() as transaction:
        if await settle(transaction, run.id, run.lease, Rest("blocked", "blocked", problem)):
            row = await transaction.one(
                """UPDATE runs SET attempts = 0, blocks = blocks + 1, not_before = now() + %(pause)s
                   WHERE id = %(id)s RETURNING not_before""",
                id=run.id,
                pause=pause,
            )
            await add_job(backend, transaction, run.id, run.thread, lane=RETRY_LANE, at=row["not_before"])
