"""What the services work with, opened once per process."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field

import psycopg

from services.db.embedded import EmbeddedPostgres
from services.db.migrate import migrate
from services.db.pool import Queries, new_pool
from services.db.queue import Queue
from services.db.signals import Signals
from services.errors import Unavailable
from services.files import Files
from services.isolation.pool import ProcessPool
from services.settings import Settings

POOL_SIZE = 8
WATCH_SECONDS = 3
OCR_NICENESS = 5
OCR_IDLE_SECONDS = 60


@dataclass(frozen=True)
class Backend:
    settings: Settings
    database_url: str = field(repr=False)
    embedded: EmbeddedPostgres | None
    db: Queries
    queue: Queue
    signals: Signals
    files: Files
    parsers: ProcessPool
    recognisers: ProcessPool


@asynccontextmanager
async def open_backend(settings: Settings) -> AsyncIterator[Backend]:
    async with AsyncExitStack() as stack:
        if settings.database_url:
            embedded, url = None, settings.database_url.get_secret_value()
        else:
            embedded = await asyncio.to_thread(stack.enter_context, EmbeddedPostgres(settings.home))
            url = embedded.url
        await asyncio.to_thread(_prepare, url)
        pool = await stack.enter_async_context(new_pool(url, POOL_SIZE))
        backend = Backend(
            settings=settings,
            database_url=url,
            embedded=embedded,
            db=Queries(pool),
            queue=Queue(),
            signals=Signals(url),
            files=Files(settings),
            parsers=ProcessPool(max(2, settings.processes)),
            recognisers=ProcessPool(settings.processes, niceness=OCR_NICENESS, idle_seconds=OCR_IDLE_SECONDS),
        )
        await backend.queue.app.open_async(pool)
        for part in (backend.signals, backend.parsers, backend.recognisers):
            stack.push_async_callback(part.close)
        if embedded:
            stack.callback(asyncio.create_task(_keep_running(embedded)).cancel)
        yield backend


async def _keep_running(embedded: EmbeddedPostgres) -> None:
    while True:
        await asyncio.sleep(WATCH_SECONDS)
        with suppress(Unavailable):
            await asyncio.to_thread(embedded.ensure_running)


def _prepare(url: str) -> None:
    try:
        psycopg.conninfo.conninfo_to_dict(url)
    except psycopg.ProgrammingError:  # its message would repeat the password
        message = "DOCAGENT_DATABASE_URL must look like postgresql://user:password@host/database."
        raise Unavailable("bad_database_url", message) from None
    try:
        migrate(url)
    except psycopg.OperationalError as error:
        raise Unavailable("database_away", f"Postgres does not answer. Check DOCAGENT_DATABASE_URL. {error}") from error
