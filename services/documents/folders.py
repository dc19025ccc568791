"""Files on this machine, as a person names them."""

from collections.abc import Iterable
from pathlib import Path

from services.documents.intake import too_large
from services.domain.limits import MAX_FILE_BYTES
from services.errors import Refused

LITTER_NAMES = frozenset({"thumbs.db", "desktop.ini", "__macosx"})
LITTER_PREFIXES = (".", "~$")


def find_files(paths: Iterable[Path]) -> list[Path]:
    """Each named file, and those in each named folder, except what systems and office programs leave lying about."""
    found: list[Path] = []
    for path in paths:
        if path.is_dir():
            inside = (file for file in path.rglob("*") if file.is_file())
            found += sorted(file for file in inside if not any(map(_is_litter, file.relative_to(path).parts)))
        else:
            found.append(path)
    return list(dict.fromkeys(found))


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
