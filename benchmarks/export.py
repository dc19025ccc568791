"""Export at two sizes, against reading the same analyses and doing nothing: `python -m benchmarks.export [COUNT]`."""

import asyncio
import resource
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.seeding import seed
from services.access.callers import Caller
from services.backend import Backend, open_backend
from services.export.selection import Wanted, open_export
from services.export.writers import WRITERS
from services.settings import Settings

DOCUMENTS = 100_000


async def _only_read(backend: Backend, workspace: str) -> None:
    query = "SELECT analysis FROM saved_documents WHERE workspace = %s"
    async with backend.db.connection() as connection:
        async for _ in connection.cursor().stream(query, [workspace]):
            pass


async def _measure(backend: Backend, count: int) -> None:
    caller = Caller(f"of-{count}", "admin", "benchmark")
    await asyncio.to_thread(seed, backend.database_url, count, caller.workspace)
    began = time.process_time()
    await _only_read(backend, caller.workspace)
    floor = time.process_time() - began
    for name in WRITERS:
        began, clock = time.process_time(), time.monotonic()
        async with open_export(backend.db, caller, Wanted.model_validate({"format": name})) as export:
            size = sum([len(chunk) async for chunk in export.chunks()])
        cpu, peak = time.process_time() - began, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
        print(
            f"{export.count:>7} documents as {name:<5} {export.count / cpu:>6.0f} a CPU-second, {cpu / floor:.1f} "
            f"times a bare read, {time.monotonic() - clock:.1f} s, {size >> 10} KB, peak memory {peak} MB"
        )


async def _run(count: int) -> None:
    with tempfile.TemporaryDirectory() as home:
        async with open_backend(Settings.model_construct(data_dir=Path(home))) as backend:
            for size in (count // 10, count):
                await _measure(backend, size)


def main() -> None:
    asyncio.run(_run(int(sys.argv[1]) if sys.argv[1:] else DOCUMENTS))


if __name__ == "__main__":
    main()
