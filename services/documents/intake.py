"""The door. A file is checked and stored; then its row, thread, run and job are committed together."""

import hashlib
import re
from typing import NamedTuple
from uuid import UUID, uuid4

from psycopg import IntegrityError
from psycopg.types.json import Jsonb

from services import formats
from services.access.callers import Caller
from services.backend import Backend
from services.db.pool import Queries
from services.documents import store
from services.documents.terms import index_terms
from services.domain.limits import MAX_FILE_BYTES
from services.domain.record import Problem
from services.errors import DocagentError, Refused, TooLarge
from services.formats.characters import clean
from services.runs import control

LONGEST_FILENAME = 255


class Submitted(NamedTuple):
    document_id: UUID
    thread: UUID | None
    is_new: bool


def too_large() -> TooLarge:
    return TooLarge("file_too_large", f"The file is over the limit of {MAX_FILE_BYTES >> 20} MB. Split or compress it.")


def clean_filename(name: str) -> str:
    printable = "".join(c if c.isprintable() else " " for c in re.split(r"[/\\]", clean(name))[-1])
    return printable.strip()[-LONGEST_FILENAME:] or "document"


async def submit(
    backend: Backend,
    caller: Caller,
    filename: str,
    data: bytes,
    *,
    thread_id: str | None = None,
    start: bool = True,
    parent_id: UUID | None = None,
) -> Submitted:
    """Take a file in, or raise Refused. The same bytes again give the document that has them."""
    filename = clean_filename(filename)
    media_type = await _admit(backend, data, filename)
    new_id, digest = uuid4(), hashlib.sha256(data).digest()
    await backend.files.put(new_id, data)
    try:
        async with backend.db.transaction() as transaction:
            row = _Row(new_id, caller.workspace, digest, filename, len(data), parent_id, media_type)
            document_id = await _insert(transaction, row)
            document = await store.load(transaction, caller, document_id)  # which the insert has locked
            thread = document.thread
            if start and (thread is None or thread_id not in (None, document.thread_id)):
                thread = (await control.bind(backend, transaction, caller, document, thread_id)).thread
    except (DocagentError, IntegrityError):  # the second if its bundle was deleted meanwhile
        await backend.files.delete(new_id)
        raise
    if document_id != new_id:
        await backend.files.delete(new_id)
    return Submitted(document_id, thread, is_new=document_id == new_id)


async def submit_unattended(
    backend: Backend, caller: Caller, filename: str, data: bytes, *, parent_id: UUID | None = None
) -> Submitted:
    """Take a file in where nobody would see a refusal: it is kept as a record instead."""
    try:
        return await submit(backend, caller, filename, data, parent_id=parent_id)
    except Refused as refusal:
        return await keep_refusal(backend.db, caller, filename, data, refusal, parent_id)


async def keep_refusal(
    db: Queries, caller: Caller, filename: str, data: bytes, refusal: Refused, parent_id: UUID | None = None
) -> Submitted:
    """`data` is the file or, if that could not be had, whatever tells it from others of its name."""
    filename = clean_filename(filename)
    # With the name in the digest, two empty files are two refusals, and a later release may still admit the bytes.
    digest = hashlib.sha256(f"refused {filename} {parent_id}".encode() + data).digest()
    row = _Row(uuid4(), caller.workspace, digest, filename, len(data), parent_id, error=Jsonb(Problem.of(refusal)))
    document_id = await _insert(db, row)
    return Submitted(document_id, None, is_new=document_id == row.id)


async def _admit(backend: Backend, data: bytes, filename: str) -> str:
    if len(data) > MAX_FILE_BYTES:
        raise too_large()
    try:
        return await backend.parsers.run(backend.settings.parse_seconds, formats.admit, data, filename)
    except Refused:
        raise
    except DocagentError as error:
        raise Refused("unreadable", error.message) from error


class _Row(NamedTuple):
    id: UUID
    workspace: str
    sha256: bytes
    filename: str
    size: int
    parent_id: UUID | None
    media_type: str | None = None
    error: Jsonb | None = None


async def _insert(db: Queries, row: _Row) -> UUID:
    """Returns the id of the document with these bytes, be it new or old."""
    inserted = await db.one(
        """WITH document AS (
               INSERT INTO documents (id, workspace, sha256, filename, size, parent_id, media_type, error, status)
               VALUES (%(id)s, %(workspace)s, %(sha256)s, %(filename)s, %(size)s, %(parent_id)s, %(media_type)s,
                       %(error)s, %(status)s)
               ON CONFLICT (workspace, sha256) DO UPDATE SET size = excluded.size RETURNING id, seq
           ), indexed AS (
               INSERT INTO search_terms (document_id, workspace, seq, terms)
               SELECT id, %(workspace)s, seq, array_to_tsvector(string_to_array(%(terms)s, ' ')) FROM document
               ON CONFLICT DO NOTHING
           )
           SELECT id FROM document""",
        **row._asdict(),
        status="refused" if row.error else "queued",
        terms=" ".join(index_terms([row.filename])),
    )
    document_id: UUID = inserted["id"]
    return document_id
