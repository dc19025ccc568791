"""Files on this machine, as a person names them."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from services.documents.intake import too_large
from services.domain.limits import MAX_FILE_BYTES
from services.errors import Refused

LITTER_NAMES = frozenset({"thumbs.db", "desktop.ini", "lost+found", "__macosx"})
LITTER_PREFIXES = (".", "~$")


def find_files(paths: Iterable[Path]) -> list[Path]:
    """Each named file, and those in each named folder, except what systems and office programs leave lying about."""
    found: list[Path] = []
    for path in paths:
        found += sorted(_inside(path)) if path.is_dir() else [path]
    return list(dict.fromkeys(found))


def _inside(folder: Path) -> Iterator[Path]:
    """A folder that cannot be listed stands for its files, so that it is refused and not passed over."""
    try:
        with os.scandir(folder) as entries:
            listed = [entry for entry in entries if not _is_litter(entry.name)]
    except OSError:
        yield folder
        return
    for entry in listed:
        if entry.is_dir(follow_symlinks=False):
            yield from _inside(Path(entry))
        elif Path(entry).is_file():
            yield Path(entry)


def read_file(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise too_large()
        with path.open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)  # a pipe has no size
    except OSError as error:
        raise Refused("unreadable", f"The file cannot be opened: {error.strerror}.") from error


def _is_litter(name: str) -> bool:
    return name.startswith(LITTER_PREFIXES) or name.lower() in LITTER_NAMES
