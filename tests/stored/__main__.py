"""`python -m tests.stored` writes this release's stored installation anew. Earlier releases' stay as they are."""

import asyncio
import tempfile
from importlib.metadata import version
from pathlib import Path

from graph.engine import open_engine
from graph.local import LocalRunner
from services.access.callers import DEFAULT_WORKSPACE, Caller
from services.documents import intake
from services.upkeep.backup import write_backup
from tests.documents import invoice_pdf
from tests.installation import Installation

FILES = {
    "completed": invoice_pdf(number="S-1", date="2026-01-13"),
    "waiting": invoice_pdf(number="S-2", date="2026-02-13", total="191.00"),
    "queued": invoice_pdf(number="S-3", date="2026-03-13"),
}


async def write(path):
    caller = Caller(DEFAULT_WORKSPACE, "admin", "tester")
    with tempfile.TemporaryDirectory() as home:
        async with open_engine(Installation(Path(home)).settings()) as engine:
            for name, data in FILES.items():
                submitted = await intake.submit(engine.backend, caller, f"{name}.pdf", data, thread_id=name)
                if name != "queued":
                    await LocalRunner(engine).run(submitted.thread)
            path.unlink(missing_ok=True)
            await write_backup(engine.backend, path)
    print(f"Wrote {path}")


if __name__ == "__main__":
    asyncio.run(write(Path(__file__).with_name(f"docagent-{version('docagent')}.zip")))
