import stat
from pathlib import Path
from zipfile import ZipFile

import pytest

from graph.engine import open_engine
from services.access.callers import Caller
from services.documents import intake
from services.errors import Conflict, Invalid
from services.upkeep import tables
from services.upkeep.backup import MANIFEST, TABLES, write_backup
from services.upkeep.deletion import delete_document, finish_deletions
from services.upkeep.restore import restore
from tests.documents import invoice_pdf
from tests.installation import Installation

SOUND_BACKUP = Path(__file__).parents[2] / "stored/docagent-0.1.0.zip"


@pytest.fixture
async def own_engine(installation, workspace):
    installation.key("admin", workspace)
    async with open_engine(installation.settings()) as opened:
        yield opened


def contents(installation, names):
    return {name: sorted(map(str, installation.sql(f"SELECT * FROM {name}"))) for name in names}


def test_an_embedded_installation_round_trips_with_its_waiting_review(tmp_path):
    old, new = Installation(tmp_path / "old"), Installation(tmp_path / "new")
    for installation in (old, new):
        installation.home.mkdir()
    (old.home / "a.pdf").write_bytes(invoice_pdf(total="191.00"))
    [waiting] = old.cli_json("process", "a.pdf")

    old.cli("backup", tmp_path / "docagent.zip")
    assert "Documents: 1, waiting for a review: 1" in new.cli("restore", tmp_path / "docagent.zip").stdout

    [approved] = new.cli_json("review", "approve", waiting["thread_id"], "--set", "total=119.00")
    assert approved["status"] == "completed"
    assert (new.home / "files" / approved["document_id"]).read_bytes() == (old.home / "a.pdf").read_bytes()
    assert stat.S_IMODE((tmp_path / "docagent.zip").stat().st_mode) == 0o600


async def test_a_backup_is_of_one_moment_whatever_happens_while_it_is_written(
    own_engine, installation, new_installation, caller, process, run_thread, tmp_path, monkeypatch
):
    backend, copy_out = own_engine.backend, tables.copy_out
    doomed = await process(invoice_pdf(), "청구서\\t.pdf", on=own_engine)
    queued = await intake.submit(backend, caller, "b.pdf", invoice_pdf(number="B-2"))
    names = await tables.columns_by_table(backend.db)
    before = contents(installation, names)

    async def work_meanwhile(*args):
        monkeypatch.undo()
        await delete_document(backend, caller, doomed.document_id)
        await run_thread(queued.document_id, own_engine)
        await copy_out(*args)

    monkeypatch.setattr(tables, "copy_out", work_meanwhile)
    await write_backup(backend, tmp_path / "backup.zip")
    target = new_installation("template0")
    await restore(target.settings(), tmp_path / "backup.zip")

    assert contents(target, names) == before
    async with open_engine(target.settings()) as restored:
        assert await restored.backend.files.get(doomed.document_id) == invoice_pdf()
        assert (await run_thread(queued.document_id, restored)).status == "completed"
        assert (await process(invoice_pdf(number="C-3"), on=restored)).status == "completed"
    await finish_deletions(backend)
    assert [file.name for file in (installation.home / "files").iterdir()] == [str(queued.document_id)]


async def test_nothing_is_overwritten_unasked(installation, tmp_path):
    path, settings, caller = tmp_path / "backup.zip", installation.settings(), Caller("default", "admin", "tester")
    async with open_engine(settings) as engine:
        kept = await intake.submit(engine.backend, caller, "a.pdf", invoice_pdf())
        await write_backup(engine.backend, path)
        await intake.submit(engine.backend, caller, "b.pdf", invoice_pdf(number="B-2"))
        with pytest.raises(Conflict, match="exists already"):
            await write_backup(engine.backend, path)
        with pytest.raises(Conflict, match="Stop every server"):
            await restore(settings, path, replace=True)
    with pytest.raises(Conflict, match="2 documents"):
        await restore(settings, path)

    await restore(settings, path, replace=True)

    assert installation.sql("SELECT id FROM documents") == [{"id": kept.document_id}]
    assert [file.name for file in (installation.home / "files").iterdir()] == [str(kept.document_id)]


async def test_a_missing_file_is_named_and_the_rest_is_saved(own_engine, process, tmp_path):
    document = await process(invoice_pdf(), on=own_engine)
    await own_engine.backend.files.delete(document.document_id)

    written = await write_backup(own_engine.backend, tmp_path / "backup.zip")

    assert (written.documents, written.missing_files) == (1, [document.document_id])
    with ZipFile(tmp_path / "backup.zip") as archive:
        assert str(document.document_id).encode() in archive.read(f"{TABLES}documents")


@pytest.mark.parametrize("harm", ["cut short", "a flipped byte", "another archive", "a later format"])
async def test_a_bad_backup_is_refused_before_anything_is_touched(tmp_path, harm):
    path, target = tmp_path / "backup.zip", Installation(tmp_path / "target")
    whole = SOUND_BACKUP.read_bytes()
    if harm in ("cut short", "a flipped byte"):
        path.write_bytes(whole[:-100] if harm == "cut short" else whole.replace(b"%PDF", b"%PDX"))
    else:
        with ZipFile(path, "w") as archive:
            archive.writestr(MANIFEST if harm == "a later format" else "notes.txt", '{"format": 2}')

    with pytest.raises(Invalid, match="newer docagent" if harm == "a later format" else "damaged"):
        await restore(target.settings(), path)
    assert not target.home.exists()
