"""Drops the checkpoints of threads that ended long ago. Results, decisions and the audit stay."""

from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

from services.db.pool import Queries
from services.runs.leases import lock_key

CHECKPOINT_TABLES = ("checkpoint_writes", "checkpoint_blobs", "checkpoints")
THREADS_AT_ONCE = 50  # each takes a slot in Postgres' lock table, which has 64 for a connection

# A waiting, blocked or failed run goes on from its checkpoint. What follows these two starts from an input.
_ENDED = """
    SELECT thread FROM runs r
    WHERE status IN ('success', 'cancelled') AND updated_at < now() - %(age)s
      AND NOT EXISTS (SELECT FROM runs WHERE thread = r.thread AND created_at > r.created_at)"""


async def prune(db: Queries, days: float) -> int:
    """Returns the number of threads pruned."""
    age = timedelta(days=days)
    due = await db.all(f"{_ENDED} AND EXISTS (SELECT FROM checkpoints WHERE thread_id = r.thread::text)", age=age)
    threads = [row["thread"] for row in due]
    starts = range(0, len(threads), THREADS_AT_ONCE)
    return sum([await _prune(db, threads[start : start + THREADS_AT_ONCE], age) for start in starts])


async def drop_checkpoints(transaction: Queries, threads: Sequence[UUID]) -> None:
    """The caller holds the threads' locks, so that no worker is writing."""
    for table in CHECKPOINT_TABLES:
        await transaction.execute(f"DELETE FROM {table} WHERE thread_id = ANY(%(ids)s)", ids=list(map(str, threads)))


async def _prune(db: Queries, threads: Sequence[UUID], age: timedelta) -> int:
    """Looks again under the lock, since a thread may have been reopened meanwhile."""
    by_key = {lock_key(thread): thread for thread in threads}
    async with db.transaction() as transaction:
        locked = await transaction.all(
            "SELECT key FROM unnest(%(keys)s::bigint[]) key WHERE pg_try_advisory_xact_lock(key)", keys=list(by_key)
        )
        ended = await transaction.all(
            f"{_ENDED} AND thread = ANY(%(threads)s)", age=age, threads=[by_key[row["key"]] for row in locked]
        )
        await drop_checkpoints(transaction, [row["thread"] for row in ended])
    return len(ended)
