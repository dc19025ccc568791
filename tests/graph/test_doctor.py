import socket

import pytest

from graph.doctor import examine
from services.access.callers import Caller
from services.backend import open_backend
from services.documents import intake
from tests.documents import invoice_pdf
from tests.installation import Installation


async def complaints(settings):
    return {(found.subject, found.level): found.message async for found in examine(settings) if found.level != "ok"}


@pytest.fixture
def closed_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


def test_a_sound_installation_passes(installation):
    findings = installation.cli_json("doctor")

    assert {found["subject"] for found in findings if found["level"] == "ok"} >= {"Database", "Storage", "Tools"}


async def test_each_fault_is_named_with_its_remedy(installation, tmp_path, closed_port):
    async with open_backend(installation.settings()) as backend:
        await intake.submit(backend, Caller("default", "admin", "tester"), "a.pdf", invoice_pdf())

    found = await complaints(
        installation.settings(storage_url=str(tmp_path), tools_url=f"http://127.0.0.1:{closed_port}/mcp")
    )

    assert "one DOCAGENT_STORAGE_URL" in found["Storage", "fault"]
    assert "Check its address and key" in found["Tools", "fault"]
    assert "Start `docagent serve`" in found["Queue", "warning"]


@pytest.mark.parametrize("address", ["postgresql://u:hunter2@127.0.0.1:{port}/db", "hunter2"])
async def test_a_database_that_is_away_is_named_without_its_password(tmp_path, closed_port, address):
    [message] = (await complaints(Installation(tmp_path, address.format(port=closed_port)).settings())).values()

    assert "DOCAGENT_DATABASE_URL" in message
    assert "hunter2" not in message
