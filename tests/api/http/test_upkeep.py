import httpx
from prometheus_client.parser import text_string_to_metric_families

from tests.documents import invoice_pdf


def samples(text):
    families = text_string_to_metric_families(text)
    return {(one.name, *sorted(one.labels.values())): one.value for family in families for one in family.samples}


def test_only_an_admin_of_the_workspace_deletes(server, admin, reviewer, workspace):
    record = admin.upload(invoice_pdf(total="191.00"), thread_id="t")
    path = f"/documents/{record['document_id']}"
    assert reviewer.http.delete(path).status_code == 403
    assert server.user("admin", f"{workspace}-other").http.delete(path).status_code == 404

    trace = admin.http.delete(path).raise_for_status().json()

    gone = [admin.http.get(place) for place in (path, f"{path}/file", f"{path}/steps", "/threads/t")]
    assert {answer.status_code for answer in (*gone, admin.resume("t", {"decision": "approve"}))} == {404}
    assert admin.http.get("/deletions").json() == {"items": [trace]}
    assert trace["actor"].startswith("admin (key")


def test_the_command_deletes_by_thread_or_by_document(server, admin, workspace):
    admin.upload(invoice_pdf(), thread_id="first")
    second = admin.upload(invoice_pdf(number="B-2"))

    server.installation.cli("delete", "first", second["document_id"], "--workspace", workspace, input="")

    assert admin.http.get("/documents").json()["items"] == []
    assert len(server.installation.cli_json("deletions", "--workspace", workspace)) == 2


def test_metrics_count_steps_and_outcomes_and_need_an_admin_key(server, admin, reviewer, workspace):
    before = samples(admin.http.get("/metrics").text)
    admin.upload(invoice_pdf())

    text = admin.http.get("/metrics").text

    grown = {name: value - before.get(name, 0) for name, value in samples(text).items()}
    assert grown["docagent_step_seconds_count", "ok", "save_analysis"] == 1
    assert grown["docagent_documents", "completed"] == 1
    assert ("docagent_queue_depth", "ocr") in grown
    assert workspace not in text
    assert (httpx.get(f"{server.url}/metrics").status_code, reviewer.http.get("/metrics").status_code) == (401, 403)
