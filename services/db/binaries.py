"""Where Postgres' programs are: installed on the machine, or fetched."""

import os
import re
import shutil
import stat
import subprocess
from collections.abc import Iterator
from pathlib import Path

from services import programs

OLDEST_MAJOR = 14
FETCHED_MAJOR = 18
INSTALL_PATTERNS = ("usr/lib/postgresql/*/bin", "usr/pgsql-*/bin", "opt/homebrew/opt/postgresql*/bin")


def find_binaries(major: int | None) -> Path:
    """The folder with the programs of that major version or, for a new database, of any that we support."""
    spec = f"postgresql={major or FETCHED_MAJOR}"
    if not programs.is_fetched(spec):
        for folder in _installed():
            found = _major_of(folder)
            if found == major or (major is None and found >= OLDEST_MAJOR):
                return folder
    return programs.fetch(spec) / "bin"


def _installed() -> Iterator[Path]:
    folders = [Path(on_path).resolve().parent] if (on_path := shutil.which("postgres")) else []
    for pattern in INSTALL_PATTERNS:
        folders += sorted(Path("/").glob(pattern), reverse=True)
    for folder in folders:
        if (folder / "initdb").exists() and (os.geteuid() != 0 or _is_open_to_all(folder)):
            yield folder


def _is_open_to_all(folder: Path) -> bool:
    return all(part.stat().st_mode & stat.S_IXOTH for part in (folder, *folder.parents))


def _major_of(folder: Path) -> int:
    answer = subprocess.run([folder / "postgres", "--version"], capture_output=True, text=True, check=False).stdout
    return int(match[0]) if (match := re.search(r"\d+", answer)) else 0
