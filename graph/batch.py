"""Runs many local files at once, and gives their records in the order of the files."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Iterable
from pathlib import Path
from uuid import UUID

from graph.engine import Engine
from graph.local import LocalRunner
from graph.notifier import send_news_before_leaving
from services.access.callers import Caller
from services.documents import intake, store
from services.documents.folders import read_file
from services.domain.record import Problem, Record
from services.errors import DocagentError, Refused

FILES_UNDER_WAY = 64


async def process_files(engine: Engine, caller: Caller, files: Iterable[Path]) -> AsyncIterator[list[Record]]:
    """For each file, its record and then those of its children."""
    batch = _Batch(engine, caller)
    pending: deque[asyncio.Task[list[Record]]] = deque()
    try:
        for file in files:
            pending.append(asyncio.create_task(batch.process(file)))
            if len(pending) >= FILES_UNDER_WAY:
                yield await pending.popleft()
        while pending:
            yield await pending.popleft()
        await send_news_before_leaving(engine, caller.workspace)
    finally:
        for task in pending:
            task.cancel()
        await asyncio.gather(*pending, return_exceptions=True)


async def finish_family(engine: Engine, caller: Caller, document_id: UUID) -> list[Record]:
    """Run a document and its children until they rest."""
    records = await _Batch(engine, caller).family(document_id)
    await send_news_before_leaving(engine, caller.workspace)
    return records


class _Batch:
    def __init__(self, engine: Engine, caller: Caller) -> None:
        self._backend = engine.backend
        self._caller = caller
        self._runner = LocalRunner(engine)
        self._door = asyncio.Semaphore(engine.backend.parsers.size)  # bounds how many files are in memory

    async def process(self, file: Path) -> list[Record]:
        filename = intake.clean_filename(file.name)
        try:
            async with self._door:
                submitted = await intake.submit(self._backend, self._caller, filename, read_file(file))
            first, *children = await self.family(submitted.document_id, submitted.thread)
        except DocagentError as error:
            status = "refused" if isinstance(error, Refused) else "failed"
            return [Record(filename=filename, status=status, error=Problem.of(error))]
        return [first.model_copy(update={"filename": filename}), *children]  # the bytes may be known by another name

    async def family(self, document_id: UUID, thread: UUID | None = None) -> list[Record]:
        if thread := thread or (await store.load(self._backend.db, self._caller, document_id)).thread:
            await self._runner.run(thread)
        record = (await store.load(self._backend.db, self._caller, document_id)).record()
        families = await asyncio.gather(*map(self.family, record.children))
        return [record, *(member for family in families for member in family)]
