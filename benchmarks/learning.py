"""How many of a vendor's later invoices are right and touchless after one correction, against none.

    python -m benchmarks.learning

Twenty generated vendors share one workspace and one buyer, and their invoices go through the real graph. A scripted
reviewer corrects each first invoice; where the reader was sure and wrong, it asks for the review first. A vendor
whose first invoice needs no correction is left out, and named.
"""

import asyncio
import json
from pathlib import Path
from tempfile import TemporaryDirectory

from graph.batch import finish_family
from graph.engine import Engine, open_engine
from services.access.callers import Caller
from services.access.workspaces import ensure_workspace
from services.documents import intake
from services.domain.record import Record
from services.logs import configure_logs
from services.reviews import decisions, requests
from services.settings import Settings
from tests.documents.vendors import VENDORS, Vendor, errors_in

LATER_INVOICES = range(1, 10)


async def submit(engine: Engine, caller: Caller, pdf: bytes) -> Record:
    submitted = await intake.submit(engine.backend, caller, "invoice.pdf", pdf)
    return (await finish_family(engine, caller, submitted.document_id))[0]


async def correct_the_first(engine: Engine, caller: Caller, vendor: Vendor) -> bool:
    """Whether there was anything to correct."""
    pdf, truth = vendor.invoice(0)
    record = await submit(engine, caller, pdf)
    corrections, document_id = errors_in(record.analysis, truth), record.document_id
    if not corrections or not document_id:
        return False
    await requests.hold_for_review(engine.backend, caller, document_id, "A value is wrong.")
    while review := (record := (await finish_family(engine, caller, document_id))[0]).review:
        answer = {review.interrupt_id: {"decision": "approve", "corrections": corrections}}
        await decisions.decide(engine.backend, caller, str(record.thread_id), answer)
    return True


async def later_invoices(engine: Engine, caller: Caller, vendors: list[Vendor]) -> dict[str, float]:
    right = wrong = 0
    for index in LATER_INVOICES:
        invoices = [vendor.invoice(index) for vendor in vendors]
        records = await asyncio.gather(*(submit(engine, caller, pdf) for pdf, _ in invoices))
        for record, (_, truth) in zip(records, invoices, strict=True):
            if record.status == "completed":
                errors = errors_in(record.analysis, truth)
                right, wrong = right + (not errors), wrong + bool(errors)
    count = len(vendors) * len(LATER_INVOICES)
    return {"invoices": count, "right_and_touchless": round(right / count, 3), "wrong_saves": wrong}


async def run() -> dict[str, object]:
    taught, untaught = (Caller(name, "reviewer", "benchmark") for name in ("taught", "untaught"))
    with TemporaryDirectory() as home:
        async with open_engine(Settings.model_construct(data_dir=Path(home))) as engine:
            for caller in (taught, untaught):
                await ensure_workspace(engine.backend.db, caller.workspace)
            vendors = [vendor for vendor in VENDORS if await correct_the_first(engine, taught, vendor)]
            return {
                "vendors": len(vendors),
                "needed_no_correction": [vendor.habit for vendor in VENDORS if vendor not in vendors],
                "after_one_correction": await later_invoices(engine, taught, vendors),
                "without": await later_invoices(engine, untaught, vendors),
            }


def main() -> None:
    configure_logs("warning")
    print(json.dumps(asyncio.run(run())))


if __name__ == "__main__":
    main()
