"""Tells those who wait for a thread, in any process, that its run has come to rest."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from uuid import UUID

import psycopg

CHANNEL = "docagent_rest"
RECONNECT_SECONDS = 1


class Watch(asyncio.Event):
    """Set when the thread is worth a look."""

    heard = False
    """A run of it did come to rest."""


class Signals:
    """A signal can be lost while the database is away, so waiters also look for themselves now and then."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._watchers: defaultdict[str, set[Watch]] = defaultdict(set)
        self._listener: asyncio.Task[None] | None = None

    @contextmanager
    def watch(self, thread: UUID) -> Iterator[Watch]:
        self._listener = self._listener or asyncio.create_task(self._listen())
        key, watch = str(thread), Watch()
        self._watchers[key].add(watch)
        try:
            yield watch
        finally:
            self._watchers[key].remove(watch)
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
                    self._wake(*self._watchers, heard=False)
                    async for signal in connection.notifies():
                        self._wake(signal.payload, heard=True)
            await asyncio.sleep(RECONNECT_SECONDS)

    def _wake(self, *threads: str, heard: bool) -> None:
        for thread in threads:
            for watch in self._watchers.get(thread, ()):
                watch.heard |= heard
                watch.set()
