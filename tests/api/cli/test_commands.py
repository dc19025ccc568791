from decimal import Decimal

import httpx

from tests.documents import invoice_pdf
from tests.documents.vendors import VENDORS
from tests.manual import DOCS

EXAMPLES = DOCS.parent / "examples"


def test_the_examples_complete_but_for_one_which_a_person_corrects(installation):
    shown = installation.cli("process", EXAMPLES).stdout
    assert "4 completed, 1 waiting_human" in shown
    [waiting] = installation.cli_json("review", "list")
    thread, fields = waiting["thread_id"], waiting["analysis"]["fields"]
    assert f"docagent review approve {thread}" in shown

    total = Decimal(fields["subtotal"]["value"]) + Decimal(fields["tax_total"]["value"])
    [record] = installation.cli_json("review", "approve", thread, "--set", f"total={total:.2f}", "--comment", "Typo")

    assert record["status"] == "completed"
    assert "already_decided" in installation.cli("review", "reject", thread, code=1).stderr
    assert f"total: {fields['total']['value']} -> {total:.2f}" in installation.cli("runs", "show", thread).stdout
    assert "human_review" in installation.cli("runs", "history", thread).stdout
    assert len(installation.cli_json("runs", "list", "--status", "completed")) == 5


def test_a_bad_file_stops_no_other(installation, tmp_path):
    (tmp_path / "a [red]empty.pdf").touch()
    (tmp_path / "b.pdf").write_bytes(invoice_pdf())
    (tmp_path / ".DS_Store").touch()

    records = installation.cli_json("process", tmp_path, tmp_path / "missing.pdf", code=1)

    expected = [("a [red]empty.pdf", "refused"), ("b.pdf", "completed"), ("missing.pdf", "refused")]
    assert [(record["filename"], record["status"]) for record in records] == expected
    assert installation.sql("SELECT * FROM procrastinate_jobs") == []
    assert installation.sql("SELECT filename FROM documents") == [{"filename": "b.pdf"}]


def test_a_key_is_stored_hashed_and_works_until_revoked(server, workspace):
    installation = server.installation
    [key] = installation.cli("keys", "create", "--role", "reviewer", "--workspace", workspace).stdout.splitlines()

    def status():
        return httpx.get(f"{server.url}/documents", headers={"x-api-key": key}).status_code

    assert status() == 200
    assert key[-20:] not in str(installation.sql("SELECT * FROM api_keys"))
    installation.cli("keys", "revoke", key.split("_")[1])
    assert status() == 401


async def test_a_queued_run_can_be_taken_up_without_a_worker(office, cli_json):
    document = await office.receive()
    await office.call("request_human_review", document)

    [record] = cli_json("runs", "retry", document.thread_id)

    assert [reason["code"] for reason in record["review"]["reasons"]] == ["review_requested"]


async def test_what_the_erp_refuses_is_completed_unsent_with_skip_erp(office, receiver, cli_json):
    await office.configure(erp=receiver.erp)
    receiver.script.append((422, {"message": "The period is closed"}))
    refused = await office.approve(await office.receive())

    [done] = cli_json("review", "approve", refused.thread_id, "--interrupt", refused.review.interrupt_id, "--skip-erp")

    assert (done["status"], done["erp"]["status"], len(receiver.calls)) == ("completed", "refused", 1)


def test_what_was_learned_is_listed_and_forgotten_by_name(server, reviewer, workspace):
    vendor, cli = VENDORS[0], server.installation.cli
    record = reviewer.upload(vendor.invoice(0)[0])
    reviewer.resume(record["thread_id"], {"decision": "approve", "corrections": {"vendor_name": vendor.name}})

    assert vendor.name in cli("learned", "list", "--workspace", workspace).stdout
    cli("learned", "forget", vendor.name.upper(), "--workspace", workspace)
    assert reviewer.http.get("/learned").json()["items"] == []


def test_a_type_is_listed_until_it_is_removed(server, admin, workspace):
    fields = {"ticket": {"labels": ["Ticket"]}, "fine": {"kind": "amount", "labels": ["Fine"], "required": True}}
    admin.http.put("/policy", json={"document_types": {"notice": {"titles": ["Notice"], "fields": fields}}})

    def types(*args, code=0):
        return server.installation.cli("types", *args, "--workspace", workspace, code=code)

    assert set(types("list").stdout.splitlines()[-1].replace(",", "").split()) == {"notice", "ticket", "fine*"}
    assert "has no type notice.rules" in types("remove", "notice.rules", code=1).stderr
    types("remove", "notice")
    assert admin.http.get("/policy").json()["document_types"] == {}
