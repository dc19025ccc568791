"""The command line where a terminal is narrow, a locale is poor or a port is taken."""

import os
import subprocess
from uuid import uuid4

import pytest

from api.cli import display
from services.documents import intake
from services.domain.record import Problem, Record
from services.runs import control
from tests.documents import invoice_pdf
from tests.documents.korean import tax_invoice_pdf
from tests.documents.office import zip_file
from tests.installation import DOCAGENT, PATIENCE, Installation


@pytest.fixture
def narrow(monkeypatch):
    monkeypatch.setattr(display.console, "_width", 80)


async def test_at_80_columns_a_document_takes_one_line(process, narrow, capsys):
    display.show_records([await process(invoice_pdf(total="130.00"), "march-invoice.pdf")])

    *_, row = capsys.readouterr().out.splitlines()
    assert all(cell in row for cell in ("march-invoice.pdf", "waiting_human", "INV-2041", "130.00 EUR"))


def test_a_thread_id_stays_whole_for_copying(narrow, capsys):
    thread_id = str(uuid4())
    display.show_table(("Thread", "Status", "File"), [(thread_id, "waiting_human", "long name " * 9)])

    assert f"{thread_id}  waiting_human" in capsys.readouterr().out


def test_the_same_bytes_under_two_names_are_said_to_be_one_document(capsys):
    first = Record(document_id=uuid4(), filename="a.pdf", status="failed", error=Problem(code="x", message="It broke."))
    display.show_attention([first, first.model_copy(update={"filename": "b.pdf"})], "default")

    shown = capsys.readouterr().out
    assert shown.count("It broke.") == 1
    assert "b.pdf is the same file as a.pdf" in shown


def test_a_name_that_is_not_text_keeps_a_mark_for_each_lost_byte():
    assert intake.clean_filename(os.fsdecode(b"\xbc\xdb.pdf")) == "\ufffd\ufffd.pdf"


def test_a_locale_without_hangul_stops_nothing(installation):
    installation.variables = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    (installation.home / "tax.pdf").write_bytes(tax_invoice_pdf())

    done = installation.cli("process", "tax.pdf", "--workspace", "seoul")

    assert "1 completed" in done.stdout
    assert "There was no workspace seoul" in done.stderr


async def test_a_reopened_bundle_has_its_children_run_without_a_server(engine, caller, cli_json):
    bundle = await intake.submit(engine.backend, caller, "a.zip", zip_file({"a.pdf": invoice_pdf()}), thread_id="zip")
    await control.cancel(engine.backend, caller, bundle.thread)

    records = cli_json("runs", "reopen", "zip")

    assert [(each["filename"], each["status"]) for each in records] == [("a.zip", "completed"), ("a.pdf", "completed")]


def test_a_taken_port_is_named(server):
    port = server.url.rpartition(":")[2]

    said = server.installation.cli("serve", "--no-worker", "--port", port, code=1).stderr

    assert all(words in said for words in ("already in use", port, "Choose another port"))


def test_a_terminated_command_leaves_no_postgres_behind(tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([DOCAGENT, "mcp"], env=Installation(tmp_path).env, **pipes) as host:
        host.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
        host.stdin.flush()
        assert b'"result"' in host.stdout.readline()

        host.terminate()
        host.wait(PATIENCE)

    assert not (tmp_path / "postgres/postmaster.pid").exists()
