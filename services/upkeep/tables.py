"""Whole tables out of a database and into one, as COPY text, which every version of Postgres reads alike."""

from collections.abc import Iterable
from graphlib import TopologicalSorter
from typing import IO

from psycopg import sql

from services.db.pool import Connection, Queries

CHUNK_BYTES = 1024 * 1024
KEPT_BY_MIGRATIONS = ["alembic_version", "checkpoint_migrations"]


async def columns_by_table(db: Queries) -> dict[str, list[str]]:
    """Each table comes after those that it refers to."""
    rows = await db.all(
        """SELECT relname::text AS name,
                  ARRAY(SELECT attname::text FROM pg_attribute
                        WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
                        ORDER BY attnum) AS columns,
                  ARRAY(SELECT p.relname::text FROM pg_constraint k JOIN pg_class p ON p.oid = confrelid
                        WHERE conrelid = c.oid AND p.oid <> c.oid) AS parents
           FROM pg_class c
           WHERE relkind = 'r' AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
             AND relname <> ALL(%(skipped)s)
           ORDER BY relname""",
        skipped=KEPT_BY_MIGRATIONS,
    )
    columns = {row["name"]: row["columns"] for row in rows}
    order = TopologicalSorter({row["name"]: row["parents"] for row in rows}).static_order()
    return {name: columns[name] for name in order if name in columns}


async def sequence_values(db: Queries) -> dict[str, int]:
    rows = await db.all("SELECT * FROM pg_sequences WHERE schemaname = current_schema() AND last_value IS NOT NULL")
    return {row["sequencename"]: row["last_value"] for row in rows}


async def set_sequences(db: Queries, values: dict[str, int]) -> None:
    """Only ever forward, since a sequence is not rolled back with its transaction."""
    current = await sequence_values(db)
    for name, value in values.items():
        await db.execute(
            "SELECT setval(to_regclass(quote_ident(%(name)s)), %(value)s)",
            name=name,
            value=max(value, current.get(name, 0)),
        )


async def copy_out(connection: Connection, table: str, columns: list[str], target: IO[bytes]) -> None:
    statement = sql.SQL("COPY {} ({}) TO STDOUT").format(sql.Identifier(table), _listed(columns))
    async with connection.cursor().copy(statement) as copy:
        async for row in copy:
            target.write(row)


async def copy_in(connection: Connection, table: str, columns: list[str], source: IO[bytes]) -> None:
    """With triggers off, because the rows that they would write are in the backup too."""
    name = sql.Identifier(table)
    await connection.execute(sql.SQL("ALTER TABLE {} DISABLE TRIGGER USER").format(name))
    async with connection.cursor().copy(sql.SQL("COPY {} ({}) FROM STDIN").format(name, _listed(columns))) as copy:
        while chunk := source.read(CHUNK_BYTES):
            await copy.write(chunk)
    await connection.execute(sql.SQL("ALTER TABLE {} ENABLE TRIGGER USER").format(name))
    await connection.execute(sql.SQL("ANALYZE {}").format(name))


async def empty(connection: Connection, tables: Iterable[str]) -> None:
    await connection.execute(sql.SQL("TRUNCATE {}").format(_listed(tables)))


def _listed(names: Iterable[str]) -> sql.Composed:
    return sql.SQL(", ").join(map(sql.Identifier, names))
