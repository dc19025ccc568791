"""Hands a bundle's files from a child process to its parent through a file, which no crash can leave behind full."""

import pickle
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BufferedRandom
from pathlib import Path
from uuid import uuid4

from services import formats
from services.domain.pages import Attachment


@contextmanager
def opened(folder: Path) -> Iterator[tuple[Path, BufferedRandom]]:
    path = folder / f"unpacking-{uuid4()}"
    path.touch(mode=0o600)
    try:
        with path.open("r+b") as file:
            yield path, file
    finally:
        path.unlink(missing_ok=True)


def unpack_into(path: Path, data: bytes, media_type: str) -> int:
    return write(path, formats.unpack(data, media_type))


def write(path: Path, parts: Iterable[Attachment]) -> int:
    """The child's side. Returns the size of the largest file."""
    largest = 0
    with path.open("r+b") as file:
        path.unlink()
        for part in parts:
            pickle.dump(part, file, pickle.HIGHEST_PROTOCOL)
            largest = max(largest, len(part.data))
    return largest


def parts_in(file: BufferedRandom) -> Iterator[Attachment]:
    while file.peek(1):
        yield pickle.load(file)
