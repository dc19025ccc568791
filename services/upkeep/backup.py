"""Writes an installation into one ZIP file: every table as of one moment, and the files of that moment's documents."""

import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal
from uuid import UUID
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from psycopg.rows import dict_row
from pydantic import BaseModel

from services.backend import Backend
from services.db.pool import Connection, Queries
from services.errors import Conflict, NotFound
from services.files import flush
from services.upkeep import tables
from services.upkeep.deletion import FILES_LOCK

MANIFEST = "docagent-backup.json"
TABLES, FILES = "tables/", "files/"


class Manifest(BaseModel):
    format: Literal[1] = 1
    created_at: datetime
    revision: str
    """The last migration that the database had seen."""
    columns: dict[str, list[str]]
    sequences: dict[str, int]
    documents: int
    waiting: int
    missing_files: list[UUID] = []


async def write_backup(backend: Backend, path: Path) -> Manifest:
    """The file appears only when it is whole, and only its owner can read it."""
    if path.exists():
        raise Conflict("backup_exists", f"{path} exists already. Choose another name.")
    if not path.parent.is_dir():
        raise NotFound("folder_not_found", f"There is no folder {path.parent}.")
    with tempfile.TemporaryDirectory(prefix=f".{path.name}.", dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.touch(mode=0o600)
        with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            manifest = await _fill(backend, archive)
        flush(draft)
        draft.rename(path)
    flush(path.parent)
    return manifest


@asynccontextmanager
async def patient_connection(url: str) -> AsyncIterator[Connection]:
    """Without deadlines, and with text written the same way whatever the server's settings."""
    async with await Connection.connect(url, autocommit=True, row_factory=dict_row, client_encoding="UTF8") as opened:
        await opened.execute(
            """SET statement_timeout = 0; SET idle_in_transaction_session_timeout = 0; SET idle_session_timeout = 0;
               SET datestyle = ISO; SET intervalstyle = postgres; SET timezone = UTC"""
        )
        yield opened


async def stored_documents(db: Queries) -> list[UUID]:
    """Those that have a file: a refused one has none."""
    return [row["id"] for row in await db.all("SELECT id FROM documents WHERE media_type IS NOT NULL")]


async def _fill(backend: Backend, archive: ZipFile) -> Manifest:
    async with patient_connection(backend.database_url) as connection:
        db = Queries(connection)
        await db.execute(f"SELECT pg_advisory_lock({FILES_LOCK})")
        async with connection.transaction():
            await db.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            manifest, documents = await _describe(db), await stored_documents(db)
            for table, columns in manifest.columns.items():
                with archive.open(TABLES + table, "w", force_zip64=True) as target:
                    await tables.copy_out(connection, table, columns, target)
        for document_id in documents:
            try:
                archive.writestr(f"{FILES}{document_id}", await backend.files.get(document_id), ZIP_STORED)
            except NotFound:
                manifest.missing_files.append(document_id)
    archive.writestr(MANIFEST, manifest.model_dump_json(indent=2))
    return manifest


async def _describe(db: Queries) -> Manifest:
    row = await db.one(
        """SELECT (SELECT version_num FROM alembic_version) AS revision, count(*) AS documents,
                  count(*) FILTER (WHERE status = 'waiting_human') AS waiting
           FROM documents"""
    )
    columns, sequences = await tables.columns_by_table(db), await tables.sequence_values(db)
    return Manifest(created_at=datetime.now(UTC), columns=columns, sequences=sequences, **row)
