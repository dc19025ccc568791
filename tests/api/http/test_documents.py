from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from services.domain.limits import MAX_FILE_BYTES
from tests.documents import invoice_pdf, scan
from tests.documents.office import zip_file


def test_a_clean_invoice_is_read_saved_and_accounted_for(server, submitter):
    record = submitter.upload(invoice_pdf(), "march.pdf", thread_id="inv-17")

    assert (record["status"], record["thread_id"], record["filename"]) == ("completed", "inv-17", "march.pdf")
    total = record["analysis"]["fields"]["total"]
    assert (total["value"], total["evidence"]["page"]) == ("119.00", 1)
    assert "policy" not in record
    steps = submitter.steps(record["document_id"])
    tools = ["extract_document_content", "analyze_document", "validate_analysis", "save_analysis"]
    assert [step["tool"] for step in steps] == tools
    assert [step["next"] for step in steps] == [*tools[1:], None]
    assert all(step["reason"] and step["status"] == "ok" and step["duration_ms"] > 0 for step in steps)
    [saved] = server.installation.sql("SELECT * FROM saved_documents WHERE document_id = %s", record["document_id"])
    assert (saved["invoice_number"], str(saved["total"])) == ("INV-2041", "119.00")


def test_a_scan_answers_no_text_found_and_goes_to_ocr(submitter):
    record = submitter.upload(scan(invoice_pdf()))

    extract, ocr, *_ = submitter.steps(record["document_id"])
    assert (extract["output"]["reason"], ocr["tool"]) == ("NO_TEXT_FOUND", "run_ocr")
    assert record["analysis"]["fields"]["total"]["value"] == "119.00"


def test_the_same_bytes_give_one_record_even_in_a_race(submitter):
    data = invoice_pdf()
    with ThreadPoolExecutor(6) as pool:
        records = list(pool.map(lambda n: submitter.upload(data, f"{n}.pdf"), range(6)))

    assert {(record["document_id"], record["status"]) for record in records} == {
        (records[0]["document_id"], "completed")
    }


def test_the_original_comes_back_as_a_download(submitter):
    data = invoice_pdf()
    record = submitter.upload(data, "../세금 계산서;.pdf", start="false")

    response = submitter.http.get(f"/documents/{record['document_id']}/file")
    assert (record["thread_id"], record["filename"], response.content) == (None, "세금 계산서;.pdf", data)
    assert response.headers["content-disposition"].startswith("attachment; filename*=UTF-8''%EC%84%B8")


@pytest.mark.parametrize(
    ("data", "status", "words"),
    [
        (lambda: b"", 422, "empty"),
        (lambda: b"%PDF-1.7 and then nothing", 422, "damaged"),
        (lambda: bytes(MAX_FILE_BYTES + 1), 413, "50 MB"),
        (lambda: bytes(2 * MAX_FILE_BYTES), 413, "50 MB"),
    ],
    ids=["empty", "damaged", "a byte too large", "declared too large"],
)
def test_a_bad_file_is_refused_with_its_cause(submitter, data, status, words):
    response = submitter.post_file(data())

    assert (response.status_code, response.json()["status"]) == (status, "refused")
    assert words in response.json()["error"]["message"]


def test_an_archive_completes_as_a_bundle_of_documents_and_refusals(submitter):
    record = submitter.upload(
        zip_file({"a.pdf": invoice_pdf(), "broken.pdf": b"%PDF-1.7 and then nothing"}), "post.zip"
    )

    assert (record["status"], record["analysis"]["document_type"]) == ("completed", "bundle")
    good, broken = map(submitter.record, record["children"])
    assert (good["parent_id"], broken["status"]) == (record["document_id"], "refused")
    assert submitter.upload(invoice_pdf())["document_id"] == good["document_id"]


def test_documents_are_searched_and_paged(submitter):
    submitter.upload(invoice_pdf(number="A-100", vendor="Björk Möbel AB"), "거래명세서.pdf")
    submitter.upload(invoice_pdf(number="B-200", items=[("Lathe", "1", "1000.00")]))
    submitter.upload(invoice_pdf(number="C-300", total="130.00"))

    def numbers(**params):
        page = submitter.http.get("/documents", params=params).json()
        return [item["analysis"]["fields"]["invoice_number"]["value"] for item in page["items"]], page["next_cursor"]

    first, cursor = numbers(limit=2)
    assert (first, numbers(limit=2, cursor=cursor)) == (["C-300", "B-200"], (["A-100"], None))
    assert numbers(status="waiting_human")[0] == ["C-300"]
    for query, found in {"bjork mob": ["A-100"], "명세": ["A-100"], "1.190,00": ["B-200"], "' | !%": []}.items():
        assert numbers(q=query)[0] == found


def test_only_health_and_the_description_are_open(server):
    def status(path, **headers):
        return httpx.get(server.url + path, headers=headers).status_code

    assert [status(path) for path in ("/health", "/openapi.json", "/documents", "/mcp")] == [200, 200, 401, 401]
    assert status("/documents", authorization="Bearer wrong") == 401
    assert status("/documents", **{"x-api-key": server.installation.key("worker")}) == 403


def test_another_workspace_sees_nothing(server, submitter):
    record = submitter.upload(invoice_pdf(), thread_id="ours")
    stranger = server.user("admin", "elsewhere")

    document = f"/documents/{record['document_id']}"
    for path in (document, f"{document}/file", f"{document}/steps", "/threads/ours", "/threads/ours/state"):
        assert stranger.http.get(path).status_code == 404


def test_only_an_admin_sets_policy_and_runs_follow_it(reviewer, admin):
    policy = {"company": {"names": ["Someone Else Entirely GmbH"]}}

    assert reviewer.http.put("/policy", json=policy).status_code == 403
    assert admin.http.put("/policy", json=policy).status_code == 200
    assert reviewer.upload(invoice_pdf())["status"] == "waiting_human"


def test_a_blank_parameter_means_its_default(submitter):
    submitter.upload(invoice_pdf(), "a=.pdf", wait="", start="false")

    assert len(submitter.http.get("/documents?status=&q=&limit=&cursor=").json()["items"]) == 1
    assert submitter.http.get("/documents?status=&q=zeppelin=").json()["items"] == []


def test_of_two_files_in_one_request_none_is_lost_in_silence(submitter):
    files = [("file", (f"{number}.pdf", invoice_pdf(number=number))) for number in ("A-1", "A-2")]

    assert submitter.http.post("/documents", files=files).json()["error"]["code"] == "several_files"
    assert submitter.http.get("/documents").json()["items"] == []


@pytest.mark.parametrize(
    ("method", "path", "body", "words"),
    [
        ("POST", "/threads", {"json": {"thread_id": "a/b"}}, "1 to 254 characters, with no /"),
        ("POST", "/threads", {"data": {"{}": ""}}, "Content-Type: application/json"),
        ("POST", "/threads", {"json": {"supersteps": [1]}}, "supersteps: is not supported"),
        ("GET", "/documents?cursor=x", {}, "the next_cursor of the answer before"),
    ],
)
def test_a_malformed_request_is_told_the_rule_in_words(submitter, method, path, body, words):
    response = submitter.http.request(method, path, **body)

    assert response.status_code == 422
    assert words in response.json()["error"]["message"]
