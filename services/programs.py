"""Outside programs that the machine lacks: fetched once from conda-forge into the cache folder, without root."""

import asyncio
import os
import re
import subprocess
import sys
from pathlib import Path

import platformdirs
from filelock import FileLock

from services.errors import Unavailable


def cache_dir() -> Path:
    """Root uses the machine's cache folder: Postgres runs unprivileged, and could not reach a closed home."""
    locate = platformdirs.site_cache_path if os.geteuid() == 0 else platformdirs.user_cache_path
    return locate("docagent", ensure_exists=True)


def _prefix_of(spec: str) -> Path:
    """Where the package is or would be installed."""
    return cache_dir() / re.sub(r"\W+", "-", spec).strip("-")


def is_fetched(spec: str) -> bool:
    return (_prefix_of(spec) / ".complete").exists()


def fetch(spec: str) -> Path:
    """Install a package such as `postgresql=18` unless it is there, and return its prefix. Blocks."""
    prefix = _prefix_of(spec)
    with FileLock(f"{prefix}.lock"):
        if not is_fetched(spec):
            print(f"Fetching {spec} into {prefix} (once)...", file=sys.stderr, flush=True)
            try:
                asyncio.run(_install(spec, prefix))
            except Exception as error:
                raise Unavailable(
                    "fetch_failed",
                    f"{spec} could not be fetched ({error}). Install it with your system's package manager.",
                ) from error
            cache_dir().chmod(0o755)  # whatever the umask: these are public programs
            subprocess.run(["chmod", "-R", "a+rX", prefix], check=True)
            (prefix / ".complete").touch()
    return prefix


async def _install(spec: str, prefix: Path) -> None:
    import rattler

    packages = cache_dir() / "packages"
    records = await rattler.solve(
        ["conda-forge"],
        [spec],
        gateway=rattler.Gateway(cache_dir=packages),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=packages, show_progress=sys.stderr.isatty())
