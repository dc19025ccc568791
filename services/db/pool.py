"""Connections, and the few ways in which we query them."""

import select
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from functools import cached_property
from typing import Any

import psycopg
import pydantic_core
from psycopg.abc import Params
from psycopg.pq import ExecStatus
from psycopg.rows import DictRow, dict_row
from psycopg.types.json import set_json_dumps, set_json_loads
from psycopg_pool import AsyncConnectionPool

CONNECT_SECONDS = 15


class Connection(psycopg.AsyncConnection[DictRow]):
    """Keeps a cursor for each statement: psycopg reuses its adapters only for the same string on the same cursor."""

    @cached_property
    def _cursors(self) -> dict[str, tuple[str, psycopg.AsyncCursor[DictRow]]]:
        return {}

    async def run(self, query: str, params: Params) -> tuple[int, list[DictRow]]:
        """How many rows it touched, and those that it returned."""
        query, cursor = self._cursors.pop(query) if query in self._cursors else (query, self.cursor())
        await cursor.execute(query, params)
        assert cursor.pgresult
        outcome = cursor.rowcount, await cursor.fetchall() if cursor.pgresult.status == ExecStatus.TUPLES_OK else []
        cursor.pgresult.clear()
        self._cursors[query] = query, cursor
        return outcome


Pool = AsyncConnectionPool[Connection]


async def _configure(connection: Connection) -> None:
    await connection.set_autocommit(True)
    connection.row_factory = dict_row
    connection.prepare_threshold = 1
    set_json_dumps(pydantic_core.to_json, connection)  # so that Jsonb() takes models too
    set_json_loads(pydantic_core.from_json, connection)
    # A process that freezes in a transaction must not keep its row locks from the one that takes over.
    await connection.execute("SET idle_in_transaction_session_timeout = '8s'")


def new_pool(url: str, max_size: int) -> Pool:
    async def check(connection: Connection) -> None:
        """An idle connection has nothing to read unless the server hung up, so this costs no round trip."""
        poll = select.poll()
        poll.register(connection, select.POLLIN)
        if poll.poll(0):
            await connection.close()
            await pool.drain()  # its siblings are as dead, and the pool would pause after each
            raise psycopg.OperationalError("the server closed the connection")

    pool: Pool = AsyncConnectionPool(
        url,
        connection_class=Connection,
        min_size=1,
        max_size=max_size,
        open=False,
        configure=_configure,
        check=check,
        timeout=CONNECT_SECONDS,
        reconnect_timeout=4,  # its backoff doubles without bound; the next caller starts it afresh
    )
    return pool


class Queries:
    """Statements with named parameters, on one connection or on any from a pool."""

    def __init__(self, source: Connection | Pool) -> None:
        self._source = source

    def connection(self) -> AbstractAsyncContextManager[Connection]:
        return self._source.connection() if isinstance(self._source, AsyncConnectionPool) else nullcontext(self._source)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator["Queries"]:
        try:
            async with self.connection() as connection, connection.transaction():
                yield Queries(connection)
        except psycopg.errors.IdleInTransactionSessionTimeout as error:  # Postgres files it under internal errors
            raise psycopg.OperationalError("the process stood still, and lost its transaction") from error

    async def execute(self, query: str, /, **params: object) -> int:
        """Returns the number of rows touched."""
        count, _ = await self._run(query, params)
        return count

    async def all(self, query: str, /, **params: object) -> list[dict[str, Any]]:
        _, rows = await self._run(query, params)
        return rows

    async def first(self, query: str, /, **params: object) -> dict[str, Any] | None:
        return next(iter(await self.all(query, **params)), None)

    async def one(self, query: str, /, **params: object) -> dict[str, Any]:
        [row] = await self.all(query, **params)
        return row

    async def _run(self, query: str, params: Params) -> tuple[int, list[DictRow]]:
        """A lone statement commits itself, so it is spared the pool's context managers."""
        if isinstance(self._source, Connection):
            return await self._source.run(query, params)
        connection = await self._source.getconn()
        try:
            return await connection.run(query, params)
        finally:
            await self._source.putconn(connection)
