"""Loads a backup: all of it or nothing, at the schema it was written with, and then migrated."""

import asyncio
import zlib
from pathlib import Path
from typing import IO, NamedTuple
from uuid import UUID
from zipfile import BadZipFile, ZipFile

import psycopg
from pydantic import ValidationError

from services.backend import open_database
from services.db.migrate import migrate, migrate_to
from services.db.pool import Connection, Queries
from services.errors import Conflict, Invalid
from services.files import Files
from services.settings import Settings
from services.upkeep import tables
from services.upkeep.backup import FILES, MANIFEST, TABLES, Manifest, patient_connection, stored_documents

LEAVING_SECONDS = 1


class Restored(NamedTuple):
    manifest: Manifest
    left_out: list[str]
    """Tables that someone else had put into the database."""


async def restore(settings: Settings, path: Path, *, replace: bool = False) -> Restored:
    with path.open("rb") as file:
        archive, manifest = _open(file)
        async with open_database(settings) as (url, _), patient_connection(url) as connection:
            db, files = Queries(connection), Files(settings)
            await _prepare(db, url, manifest, replace=replace)
            before = await stored_documents(db)
            for name in archive.namelist():
                if name.startswith(FILES):
                    await files.put(UUID(name.removeprefix(FILES)), archive.read(name))
            left_out = await _load(connection, archive, manifest)
            for document_id in set(before) - set(await stored_documents(db)):
                await files.delete(document_id)
            await asyncio.to_thread(migrate, url)
    return Restored(manifest, left_out)


def _open(file: IO[bytes]) -> tuple[ZipFile, Manifest]:
    """Reads it all once, so that a damaged backup is refused before anything changes."""
    try:
        archive = ZipFile(file)
        manifest = Manifest.model_validate_json(archive.read(MANIFEST))
        if archive.testzip() is None and {TABLES + table for table in manifest.columns} <= set(archive.namelist()):
            return archive, manifest
    except ValidationError:
        raise Invalid("backup_too_new", "The backup was written by a newer docagent. Upgrade docagent.") from None
    except (BadZipFile, KeyError, EOFError, zlib.error):
        pass
    raise Invalid("bad_backup", "The file is damaged, or was not written by `docagent backup`.")


async def _prepare(db: Queries, url: str, manifest: Manifest, *, replace: bool) -> None:
    """Leaves the database at the backup's revision, or refuses."""
    if not await db.execute("SELECT WHERE to_regclass('alembic_version') IS NOT NULL"):
        await asyncio.to_thread(migrate_to, url, manifest.revision)
    found = await db.one(
        """SELECT version_num AS revision, (SELECT count(*) FROM documents) AS documents,
                  EXISTS (SELECT FROM threads) OR EXISTS (SELECT FROM api_keys)
                  OR EXISTS (SELECT FROM workspaces WHERE policy <> '{}') AS is_set_up
           FROM alembic_version"""
    )
    elsewhere = "restore into a new DOCAGENT_DATA_DIR or an empty database"
    if found["revision"] != manifest.revision:
        raise Conflict("other_release", f"The backup and this database are of different releases: {elsewhere}.")
    if (found["documents"] or found["is_set_up"]) and not replace:
        held = f"This installation is not empty: it has {found['documents']} documents, and its keys and policy."
        raise Conflict("not_empty", f"{held} Pass --replace to give them up, or {elsewhere}.")
    if await _is_in_use(db):
        await asyncio.sleep(LEAVING_SECONDS)  # a connection that has closed stays listed for a moment
        if await _is_in_use(db):
            raise Conflict("in_use", "Another process is using the database. Stop every server and worker first.")


async def _is_in_use(db: Queries) -> bool:
    query = """SELECT FROM pg_stat_activity
               WHERE datname = current_database() AND pid <> pg_backend_pid() AND backend_type = 'client backend'"""
    return bool(await db.execute(query))


async def _load(connection: Connection, archive: ZipFile, manifest: Manifest) -> list[str]:
    db = Queries(connection)
    known = [table for table in await tables.columns_by_table(db) if table in manifest.columns]
    try:
        async with connection.transaction():
            await tables.empty(connection, known)
            for table in known:
                with archive.open(TABLES + table) as source:
                    await tables.copy_in(connection, table, manifest.columns[table], source)
            await tables.set_sequences(db, manifest.sequences)
    except psycopg.DatabaseError as error:
        cause = error.diag.message_primary or "the connection was lost"
        raise Invalid("restore_failed", f"The backup could not be loaded, and no row has changed: {cause}.") from error
    return sorted(set(manifest.columns) - set(known))
