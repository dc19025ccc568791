import asyncio
from dataclasses import replace

import psycopg
import pytest

from graph import runner
from services.documents import intake, store
from services.errors import Away, NotFound
from services.runs import runs
from services.runs.steps import StepTimer
from services.upkeep import tables
from services.upkeep.deletion import delete_document, finish_deletions, list_deletions
from tests.documents import invoice_pdf
from tests.documents.office import zip_file

WORD = "Zanzibar"


def secret_invoice(**changes):
    return invoice_pdf(vendor=f"{WORD} Lanterns Ltd", **changes)


@pytest.fixture
def remains(engine):
    """The tables that still name the document or quote it, in text or in bytes, and its file if that is left."""

    async def find(document):
        db, found = engine.backend.db, set()
        traces = [WORD, WORD.encode().hex(), str(document.thread), str(document.document_id)]
        for table in await tables.columns_by_table(db):
            wanted = traces[:2] if table in ("steps", "deletions", "procrastinate_jobs") else traces
            query = f"SELECT FROM {table} t WHERE t::text ILIKE ANY(%(patterns)s)"
            if await db.execute(query, patterns=[f"%{trace}%" for trace in wanted]):
                found.add(table)
        if (engine.backend.settings.home / "files" / str(document.document_id)).exists():
            found.add("file")
        return found

    return find


async def test_nothing_is_left_but_a_trace_of_who_deleted(engine, caller, process, decide, remains):
    waiting = await process(secret_invoice(total="191.00"), f"{WORD}.pdf")
    other = await process(invoice_pdf(number="B-2", date="2026-04-01"))
    document = await decide(waiting, total="119.00", vendor_name=f"{WORD} Lamps Ltd")
    assert await remains(document) >= {"file", "analyses", "checkpoint_blobs", "decisions", "runs", "steps"}

    trace = await delete_document(engine.backend, caller, document.document_id)

    assert await remains(document) == set()
    assert await list_deletions(engine.backend.db, caller) == [trace]
    assert (trace.actor, trace.file_removed) == ("tester", True)
    assert await store.load(engine.backend.db, caller, other.document_id) == other


@pytest.mark.parametrize("tool", ["extract_document_content", "analyze_document", "save_analysis"])
async def test_a_run_under_way_brings_nothing_back(engine, caller, remains, monkeypatch, tool):
    submitted = await intake.submit(engine.backend, caller, "a.pdf", secret_invoice())
    record = StepTimer.record

    async def delete_first(step, *args, **kwargs):
        if step.tool == tool and not await list_deletions(engine.backend.db, caller):
            await delete_document(engine.backend, caller, submitted.document_id)
        await record(step, *args, **kwargs)

    monkeypatch.setattr(StepTimer, "record", delete_first)
    run = await runs.latest_run(engine.backend.db, submitted.thread)
    with pytest.raises(psycopg.OperationalError):
        await runner.execute(engine, run.id, submitted.thread, may_be_slow=False)

    assert await runner.execute(engine, run.id, submitted.thread, may_be_slow=False) == "rested"
    assert await remains(submitted) == set()


async def test_of_racing_deletions_one_succeeds(engine, caller, process):
    document = await process(invoice_pdf())

    racing = [delete_document(engine.backend, caller, document.document_id) for _ in range(4)]
    outcomes = await asyncio.gather(*racing, return_exceptions=True)

    assert sorted(type(outcome).__name__ for outcome in outcomes) == ["Deletion", "NotFound", "NotFound", "NotFound"]
    assert (await process(invoice_pdf())).status == "completed"


async def test_a_file_is_removed_later_if_the_storage_is_away(engine, caller, process, remains, monkeypatch):
    document = await process(secret_invoice())

    async def away(_):
        raise Away("storage_away", "The file storage does not answer.")

    with monkeypatch.context() as patch:
        patch.setattr(engine.backend.files, "delete", away)
        assert not (await delete_document(engine.backend, caller, document.document_id)).file_removed
    assert await remains(document) == {"file"}

    await finish_deletions(engine.backend)

    assert await remains(document) == set()


async def test_a_bundle_and_its_children_are_deleted_one_by_one(engine, caller, process):
    bundle = await process(zip_file({"a.pdf": invoice_pdf(), "b.pdf": invoice_pdf(number="B-2")}), "both.zip")
    first, second = bundle.children

    await delete_document(engine.backend, caller, first)
    assert (await store.load(engine.backend.db, caller, bundle.document_id)).children == [second]
    await delete_document(engine.backend, caller, bundle.document_id)

    assert (await store.load(engine.backend.db, caller, second)).parent_id is None


async def test_a_bundle_that_is_deleted_while_it_is_unpacked_leaves_no_file(engine, caller, process):
    bundle = await process(zip_file({"a.pdf": invoice_pdf()}), "one.zip")
    await delete_document(engine.backend, caller, bundle.document_id)
    before = set((engine.backend.settings.home / "files").iterdir())

    with pytest.raises(psycopg.IntegrityError):
        await intake.submit(engine.backend, caller, "b.pdf", secret_invoice(), parent_id=bundle.document_id)

    assert set((engine.backend.settings.home / "files").iterdir()) == before


async def test_another_workspace_cannot_delete(engine, caller, process):
    document = await process(invoice_pdf())

    with pytest.raises(NotFound):
        await delete_document(engine.backend, replace(caller, workspace="default"), document.document_id)
