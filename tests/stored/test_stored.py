"""Every later release must open what an earlier one stored. If this fails after a release, add a migration."""

import hashlib
from pathlib import Path

import pytest

from graph.checkpoints import get_history
from graph.engine import open_engine
from graph.local import LocalRunner
from services.access.callers import DEFAULT_WORKSPACE, Caller
from services.documents import store
from services.reviews.decisions import decide
from services.runs.threads import get_thread
from services.upkeep.restore import restore

CALLER = Caller(DEFAULT_WORKSPACE, "reviewer", "tester")


@pytest.mark.parametrize("release", ["0.1.0"])
async def test_a_stored_database_is_migrated_and_its_paused_thread_resumed(new_installation, release):
    installation = new_installation("template0")

    restored = await restore(installation.settings(), Path(__file__).with_name(f"docagent-{release}.zip"))

    async with open_engine(installation.settings()) as engine:
        db = engine.backend.db
        waiting, queued = await get_thread(db, CALLER, "waiting"), await get_thread(db, CALLER, "queued")
        assert (await get_history(engine, waiting))[0].next == ("human_review",)
        assert (await store.load(db, CALLER, waiting.document_id)).review.reasons[0].code == "totals_mismatch"
        await decide(engine.backend, CALLER, "waiting", {"decision": "approve", "corrections": {"total": "119.00"}})
        for thread in (waiting, queued):
            await LocalRunner(engine).run(thread.id)
        for row in await db.all("SELECT id, sha256 FROM documents"):
            assert hashlib.sha256(await engine.backend.files.get(row["id"])).digest() == row["sha256"]
    saved = installation.sql("SELECT invoice_number, total::text FROM saved_documents ORDER BY 1")
    assert [tuple(row.values()) for row in saved] == [("S-1", "119.00"), ("S-2", "119.00"), ("S-3", "119.00")]
    assert restored.left_out == []
