"""Bounds how many bytes of files a process has in memory, however many uploads and runs are under way."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from services.domain.limits import MAX_FILE_BYTES

CAPACITY_BYTES = MAX_FILE_BYTES * 5 // 2  # two of the largest files, and small ones beside them


class Room:
    """Whoever holds some must not ask for more."""

    def __init__(self) -> None:
        self._used = 0
        self._freed = asyncio.Event()

    @asynccontextmanager
    async def hold(self, size: int) -> AsyncIterator[None]:
        while self._used and self._used + size > CAPACITY_BYTES:
            self._freed.clear()
            await self._freed.wait()
        self._used += size
        try:
            yield
        finally:
            self._used -= size
            self._freed.set()
