"""The original files, in a local folder or an object store."""

import asyncio
import os
from pathlib import Path
from uuid import UUID

import obstore
from obstore.exceptions import BaseError
from obstore.store import LocalStore, from_url

from services.errors import Away, NotFound
from services.settings import Settings


class Files:
    def __init__(self, settings: Settings) -> None:
        url = settings.storage_url or (settings.home / "files").as_uri()
        self._store = from_url(url, mkdir=True) if url.startswith("file:") else from_url(url)

    async def put(self, document_id: UUID, data: bytes) -> None:
        """Returns once the file would survive a power cut."""
        try:
            await asyncio.to_thread(self._put, str(document_id), data)
        except BaseError as error:
            raise _away() from error

    async def get(self, document_id: UUID) -> bytes:
        try:
            return await asyncio.to_thread(lambda: bytes(obstore.get(self._store, str(document_id)).bytes()))
        except FileNotFoundError as error:
            raise NotFound(
                "file_missing", "The document's file is not in storage. Give every process one DOCAGENT_STORAGE_URL."
            ) from error
        except BaseError as error:
            raise _away() from error

    async def delete(self, document_id: UUID) -> None:
        try:
            await asyncio.to_thread(obstore.delete, self._store, str(document_id))
        except FileNotFoundError:
            return
        except BaseError as error:
            raise _away() from error

    def _put(self, key: str, data: bytes) -> None:
        obstore.put(self._store, key, data)
        if isinstance(self._store, LocalStore) and (folder := self._store.prefix):
            _flush(folder / key)
            _flush(folder)


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _away() -> Away:
    return Away("storage_away", "The file storage does not answer. Check DOCAGENT_STORAGE_URL and its credentials.")
