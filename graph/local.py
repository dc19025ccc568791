"""Runs threads in this process, for commands that need no server. No other thread is touched."""

import asyncio
from contextlib import suppress
from uuid import UUID

import psycopg

from graph import runner
from graph.engine import Engine
from services.runs import runs

HELD_PAUSE_SECONDS = 1


class LocalRunner:
    """The run's job stays queued meanwhile, so a worker finishes it should this process die."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._quick = asyncio.Semaphore(engine.backend.settings.concurrency)
        self._slow = asyncio.Semaphore(engine.backend.settings.ocr_concurrency)

    async def run(self, thread: UUID) -> None:
        """Returns when the thread rests, be it through us or through a worker that was quicker."""
        backend, slow = self._engine.backend, False
        while True:
            run = await runs.latest_run(backend.db, thread)
            if run.rests:
                break
            with suppress(psycopg.OperationalError):
                async with self._slow if slow else self._quick:
                    outcome = await runner.execute(self._engine, run.id, thread, may_be_slow=slow)
                if outcome == "rested":
                    break
                if outcome == "held_by_another":
                    await runs.wait_for_rest(backend, thread, HELD_PAUSE_SECONDS)
                slow = slow or outcome == "needs_ocr_lane"
        await runs.drop_spent_jobs(backend.db, thread)
