"""The tokens that the cascade sends, against asking a model about every document.

    python -m benchmarks.cascade FOLDER

The documents go through the real graph. A stand-in answers for the model and is of no help, so nothing is settled
early: it finds no value, and in an investigation it reads the first page before it gives up.
"""

import asyncio
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from graph.batch import process_files
from graph.engine import Engine, open_engine
from services.access.callers import DEFAULT_WORKSPACE, Caller
from services.documents.contents import load_content
from services.domain.analysis import REQUIRED_FIELDS, Analysis
from services.domain.policy import Policy
from services.domain.record import Record
from services.logs import configure_logs
from services.model import client, question
from services.model.doubts import SUMS, TYPE
from services.model.usage import MODEL_STEP, Usage, usage_of
from services.runs.steps import steps_of_document
from services.settings import Settings
from tests.scripted_model import calls, reads, scripted_model

CALLER = Caller(DEFAULT_WORKSPACE, "admin", "benchmark")
EVERY_FIELD = question.explain(
    (TYPE, *REQUIRED_FIELDS["invoice"], *SUMS), Analysis(document_type="invoice", confidence=0), Policy()
)


def unhelpful(request: dict[str, Any]) -> Any:
    """It reports no usage, so both sides are counted by the product's estimate from bytes."""
    if "response_format" in request:
        reply = reads(**dict.fromkeys(request["response_format"]["json_schema"]["schema"]["properties"]))
    else:
        reply = calls("answer") if request["messages"][-1]["role"] == "tool" else calls("read_page", {"page": 1})
    return reply | {"usage": None}


async def asking_about(engine: Engine, record: Record) -> Usage:
    """One request with the same prompt, for the header fields alone, and with no more than the first pages."""
    if record.document_id is None or record.analysis is None or record.children:
        return Usage()
    pages = (await load_content(engine.backend.db, record.document_id)).packed.unpack().pages
    request = question.request_for(EVERY_FIELD, pages[: question.MOST_PAGES])
    return (await client.ask(engine.backend, CALLER, request, reason="For comparison.")).usage or Usage()


async def measure(engine: Engine, files: list[Path]) -> dict[str, float]:
    records = [record async for family in process_files(engine, CALLER, files) for record in family]
    ids = {record.document_id for record in records if record.document_id}
    steps = [step for each in ids for step in await steps_of_document(engine.backend.db, CALLER.workspace, each)]
    cascade = usage_of(steps)
    always = sum([await asking_about(engine, record) for record in records], Usage())
    return {
        "documents": len(records),
        "asked_about": len({step.document_id for step in steps if step.tool == MODEL_STEP}),
        "investigated": len({step.document_id for step in steps if step.actor == "investigator"}),
        "cascade_tokens": cascade.input_tokens,
        "every_document_tokens": always.input_tokens,
        "ratio": round(cascade.input_tokens / max(1, always.input_tokens), 3),
    }


async def run(folder: Path) -> dict[str, float]:
    with scripted_model() as model, TemporaryDirectory() as home:
        model.will(unhelpful)
        settings = Settings.model_construct(data_dir=Path(home), model_url=model.url)  # none from the environment
        async with open_engine(settings) as engine:
            return await measure(engine, sorted(file for file in folder.iterdir() if file.is_file()))


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    configure_logs("warning")
    print(json.dumps(asyncio.run(run(Path(sys.argv[1])))))


if __name__ == "__main__":
    main()
