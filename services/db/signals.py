"""Tells those who wait for a thread, in any process, that its run has come to rest."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from uuid import UUID

import psycopg

CHANNEL = "docagent_rest"
RECONNECT_SECONDS = 1


class Signals:
    """A signal can be lost while the database is away, so waiters also look for themselves now and then."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._watchers: defaultdict[str, set[asyncio.Event]] = defaultdict(set)
        self._listener: asyncio.Task[None] | None = None

    @contextmanager
    def watch(self, thread: UUID) -> Iterator[asyncio.Event]:
        self._listener = self._listener or asyncio.create_task(self._listen())
        key, event = str(thread), asyncio.Event()
        self._watchers[key].add(event)
        try:
            yield event
        finally:
            self._watchers[key].remove(event)
            if not self._watchers[key]:
                del self._watchers[key]

    async def close(self) -> None:
        if self._listener:
            self._listener.cancel()
            await asyncio.wait([self._listener])

    async def _listen(self) -> None:
        while True:
            with suppress(psycopg.OperationalError):
                async with await psycopg.AsyncConnection.connect(self._url, autocommit=True) as connection:
                    await connection.execute(f"LISTEN {CHANNEL}")
                    self._wake(*self._watchers)
                    async for signal in connection.notifies():
                        self._wake(signal.payload)
            await asyncio.sleep(RECONNECT_SECONDS)

    def _wake(self, *threads: str) -> None:
        for thread in threads:
            for event in self._watchers.get(thread, ()):
                event.set()
