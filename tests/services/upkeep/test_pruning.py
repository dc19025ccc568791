import pytest

from services.documents import intake, store
from services.runs import control, leases
from services.runs.steps import steps_of_thread
from services.upkeep.pruning import prune
from tests.documents import invoice_pdf


@pytest.fixture
def checkpoints_of(engine):
    """The number of rows that a thread has in the checkpointer's tables."""

    async def count(thread):
        tables = ("checkpoints", "checkpoint_blobs", "checkpoint_writes")
        query = " UNION ALL ".join(f"SELECT FROM {table} WHERE thread_id = %(id)s" for table in tables)
        return await engine.backend.db.execute(query, id=str(thread))

    return count


@pytest.fixture
def prune_after(engine):
    async def run(days, *documents):
        await engine.backend.db.execute(
            "UPDATE runs SET updated_at = updated_at - %(days)s * interval '1 day' WHERE thread = ANY(%(threads)s)",
            days=days,
            threads=[document.thread for document in documents],
        )
        return await prune(engine.backend.db, engine.backend.settings.checkpoint_days)

    return run


async def test_checkpoints_go_after_thirty_days_and_the_result_and_audit_stay(
    engine, caller, process, prune_after, checkpoints_of
):
    done = await process(invoice_pdf())
    steps = await steps_of_thread(engine.backend.db, done.thread)

    assert (await prune_after(29, done), await prune_after(2, done), await prune_after(1, done)) == (0, 1, 0)

    assert await checkpoints_of(done.thread) == 0
    assert await store.load(engine.backend.db, caller, done.document_id) == done
    assert await steps_of_thread(engine.backend.db, done.thread) == steps


async def test_a_thread_that_can_go_on_is_never_pruned(office, process, prune_after, decide, receiver):
    waiting = await process(invoice_pdf(total="191.00"))
    lost = await intake.submit(office.backend, office.caller, "lost.pdf", invoice_pdf(number="B-2"))
    await office.backend.files.delete(lost.document_id)
    failed = await office.run(lost)
    await office.configure(erp=receiver.erp)
    receiver.script.append((503, {}))
    blocked = await decide(await process(invoice_pdf(number="C-3")))
    await office.configure(erp={})
    assert [waiting.status, failed.status, blocked.status] == ["waiting_human", "failed", "blocked"]

    assert await prune_after(1000, waiting, failed, blocked) == 0

    assert (await decide(waiting, total="119.00")).status == "completed"


@pytest.mark.parametrize("end", ["rejected", "cancelled"])
async def test_a_pruned_thread_can_be_reopened_and_is_then_spared(
    engine, caller, process, run_thread, prune_after, decide, end
):
    document = await process(invoice_pdf(total="191.00"))
    if end == "rejected":
        await decide(document, "reject")
    else:
        await control.cancel(engine.backend, caller, document.thread)
    assert await prune_after(31, document) == 1

    await control.start(engine.backend, caller, document.thread_id, document.document_id)
    reopened = await run_thread(document.document_id)

    assert await prune_after(31, document) == 0
    assert (await decide(reopened, total="119.00")).status == "completed"


def test_a_pruned_thread_still_answers_with_its_record(server, submitter):
    record = submitter.upload(invoice_pdf(), thread_id="old")
    server.installation.sql(
        """UPDATE runs SET updated_at = now() - interval '8 days'
           WHERE thread = (SELECT thread FROM documents WHERE id = %s)""",
        record["document_id"],
    )

    assert server.installation.cli("prune", "--days", 7).stdout == "Threads pruned: 1.\n"

    assert submitter.sdk.threads.get_history("old") == []
    assert submitter.sdk.threads.get("old")["values"]["analysis"] == record["analysis"]


async def test_a_thread_that_a_worker_holds_is_left_for_later(engine, process, prune_after):
    done = await process(invoice_pdf())

    async with engine.backend.db.transaction() as worker:
        await worker.execute("SELECT pg_advisory_xact_lock(%(key)s)", key=leases.lock_key(done.thread))
        assert await prune_after(31, done) == 0
    assert await prune_after(0, done) == 1
