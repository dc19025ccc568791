"""A watched folder. It is polled, because a network share tells nobody of a change."""

import asyncio
import hashlib
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from services.access.callers import Caller
from services.backend import Backend
from services.documents import intake
from services.documents.folders import find_files, read_file
from services.errors import Refused
from services.inlets.inlet import Inlet, InletAway

UNFINISHED_SUFFIXES = (".tmp", ".part", ".partial", ".filepart", ".crdownload", ".download", ".lock")
PATIENCE = 24
"""A file that looks cut off or cannot be read gets this many times the usual wait, in case its writer only paused."""
LAST_BYTES = {b"%PDF": b"%%EOF", b"\xff\xd8\xff": b"\xff\xd9", b"\x89PNG": b"IEND"}
TAIL = 1024


class State(NamedTuple):
    size: int
    written: int
    changed: int
    """Also moves with the file's owner and permissions, and cannot be set back."""


class Folder(Inlet):
    def __init__(self, backend: Backend, caller: Caller, path: Path, quiet_seconds: float) -> None:
        self._path, self._quiet_seconds = path.resolve(), quiet_seconds
        self._still_since: dict[tuple[Path, State], float] = {}
        super().__init__(backend, caller, str(self._path))

    async def look(self) -> None:
        """Stillness is timed by our own clock: a scanner's may be wrong, and a copy keeps an old date."""
        found, now = await asyncio.to_thread(self._new_files), monotonic()
        before = self._still_since
        self._still_since = {each: before.get(each, now) for each in found}
        for each in found:
            if each in before and (still := now - before[each]) >= self._quiet_seconds:
                await self._take(*each, last_chance=still >= self._quiet_seconds * PATIENCE)

    def _new_files(self) -> list[tuple[Path, State]]:
        try:
            next(self._path.iterdir(), None)
            files = [file for file in find_files([self._path]) if file.suffix.lower() not in UNFINISHED_SUFFIXES]
        except OSError as error:
            raise InletAway("folder_away", f"The folder {self._path} cannot be read: {error.strerror}.") from error
        return [(file, state) for file in files if (state := _state(file)) and not self.has_taken(_item(file, *state))]

    async def _take(self, file: Path, state: State, *, last_chance: bool) -> None:
        try:
            data = await asyncio.to_thread(read_file, file)
            if _state(file) != state or (_is_cut_off(data) and not last_chance):
                return
            written = _item(file, state.written, hashlib.sha256(data).hexdigest())  # the same after a mere chmod
            if not self.has_taken(written):
                await intake.submit(self.backend, self.caller, file.name, data)
            await self.note_taken(_item(file, *state), written)
        except Refused as refusal:
            if last_chance and _state(file) == state:
                await self.refuse(file.name, refusal, _item(file, state.written, refusal.code))
                await self.note_taken(_item(file, *state))


def _item(file: Path, *facts: object) -> str:
    return f"{file} {facts}"


def _state(file: Path) -> State | None:
    with suppress(OSError):
        status = file.stat()
        return State(status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return None


def _is_cut_off(data: bytes) -> bool:
    """The readers would repair such a file, and so take half a scan for a whole one."""
    return any(data.startswith(start) and end not in data[-TAIL:] for start, end in LAST_BYTES.items())
