from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.documents import invoice_pdf

WRONG_TOTAL = invoice_pdf(total="130.00")
APPROVE = {"decision": "approve"}


def corrected(total):
    return APPROVE | {"corrections": {"total": total}}


@pytest.fixture
def waiting(reviewer):
    record = reviewer.upload(WRONG_TOTAL, thread_id="t")
    assert record["status"] == "waiting_human"
    return record


def test_a_paused_thread_outlives_a_killed_server(installation):
    with installation.serve() as server:
        user = server.user("reviewer")
        document_id = user.upload(WRONG_TOTAL, start="false")["document_id"]
        user.sdk.threads.create(thread_id="inv-17")
        paused = user.sdk.runs.wait("inv-17", "document", input={"document_id": document_id})
        server.process.kill()
    assert paused["status"] == "waiting_human"
    assert paused["review"]["interrupt_id"] == paused["__interrupt__"][0]["id"]
    assert paused["review"]["reasons"][0]["code"] == "totals_mismatch"

    with installation.serve() as server:
        sdk = server.user("reviewer").sdk
        assert sdk.threads.get("inv-17")["status"] == "interrupted"
        done = sdk.runs.wait("inv-17", "document", command={"resume": corrected("119.00")})
        history = sdk.threads.get_history("inv-17", limit=50)
        at_review = next(state for state in history if state["next"] == ["human_review"])
        again = sdk.threads.get_state("inv-17", checkpoint=at_review["checkpoint"])

    total = done["analysis"]["fields"]["total"]
    assert (done["status"], total["value"], total["source"]) == ("completed", "119.00", "human")
    path = [name for state in reversed(history) for name in state["next"]]
    assert path == ["__start__", "extract", "analyze", "validate", "request_review", "human_review", "validate", "save"]
    assert again["values"]["analysis"]["fields"]["total"]["value"] == "130.00"
    versions = installation.sql("SELECT saved_at IS NOT NULL AS is_saved FROM analyses ORDER BY version")
    assert [version["is_saved"] for version in versions] == [False, True]


def test_a_run_streams_each_node(reviewer):
    document_id = reviewer.upload(WRONG_TOTAL, start="false")["document_id"]

    def stream(**how):
        parts = list(reviewer.sdk.runs.stream("s", "document", stream_mode=["updates", "values"], **how))
        assert parts[0].event == "metadata"
        return [name for part in parts if part.event == "updates" for name in part.data], parts[-1].data["status"]

    before = ["extract", "analyze", "validate", "request_review", "__interrupt__"]
    assert stream(input={"document_id": document_id}, if_not_exists="create") == (before, "waiting_human")
    assert stream(command={"resume": APPROVE}) == (["human_review", "validate", "save"], "completed")


def test_runs_are_created_joined_and_found(submitter):
    sdk = submitter.sdk
    document_id = submitter.upload(invoice_pdf(), start="false")["document_id"]
    sdk.threads.create(thread_id="청구서 7?", metadata={"team": "ap"})
    sdk.threads.create()

    run = sdk.runs.create(
        "청구서 7?", "document", input={"document_id": document_id}, config={"configurable": {"k": "hush"}}
    )

    assert sdk.runs.join("청구서 7?", run["run_id"])["status"] == "completed"
    assert sdk.runs.get("청구서 7?", run["run_id"])["status"] == "success"
    [found] = sdk.threads.search(metadata={"team": "ap"})
    assert (found["status"], found["values"]["document_id"]) == ("idle", document_id)
    assert "hush" not in str(sdk.threads.get_history("청구서 7?"))


def test_a_second_binding_names_the_first(reviewer, waiting):
    other = reviewer.upload(invoice_pdf(number="B-2"), start="false")["document_id"]
    reviewer.sdk.threads.create(thread_id="u")

    def start(thread_id, document_id):
        body = {"assistant_id": "document", "input": {"document_id": document_id}}
        response = reviewer.http.post(f"/threads/{thread_id}/runs", json=body)
        assert response.status_code == 409
        return response.json()["error"]["message"]

    assert waiting["document_id"] in start("t", other)
    assert "thread t" in start("u", waiting["document_id"])
    assert "waits for a review" in start("t", waiting["document_id"])


@pytest.mark.parametrize(
    "body",
    [
        {"command": {"update": {"status": "completed"}}},
        {"command": {"goto": "save"}},
        {"input": {"document_id": "x", "status": "completed"}},
        {"command": {"resume": APPROVE}, "checkpoint": {"checkpoint_id": "1"}},
        {"command": {"resume": APPROVE}, "interrupt_before": ["save"]},
        {"command": {"resume": APPROVE}, "webhook": "/hook"},
        {"command": {"resume": "yes"}},
        {"command": {"resume": {"decision": "maybe"}}},
        {"command": {"resume": corrected("NaN")}},
        {"command": {"resume": corrected(True)}},
        {"command": {"resume": APPROVE | {"corrections": {"colour": "red"}}}},
        {"command": {"resume": APPROVE | {"corrections": {"issue_date": "2026-02-30"}}}},
        {"command": {"resume": APPROVE | {"comment": "a\0b"}}},
    ],
)
def test_what_is_malformed_or_skips_the_checks_leaves_the_review_open(reviewer, waiting, body):
    response = reviewer.http.post("/threads/t/runs/wait", json={"assistant_id": "document"} | body)

    assert response.status_code == 422
    assert reviewer.record(waiting["document_id"]) == waiting


def test_a_decision_needs_a_reviewer_a_thread_and_an_open_review(submitter, reviewer, waiting):
    assert submitter.resume("t", APPROVE).status_code == 403
    assert reviewer.resume("unknown", APPROVE).status_code == 404
    assert reviewer.resume("t", {"another-interrupt": APPROVE}).status_code == 409
    assert reviewer.http.post("/threads/t/state", json={"values": {}}).status_code == 422


def test_of_ten_racing_approvals_one_counts(reviewer, waiting):
    with ThreadPoolExecutor(10) as pool:
        statuses = sorted(pool.map(lambda _: reviewer.resume("t", APPROVE).status_code, range(10)))

    assert statuses == [200] + [409] * 9
    assert [step["tool"] for step in reviewer.steps(waiting["document_id"])].count("save_analysis") == 1


def test_a_correction_that_is_wrong_anew_asks_again_by_id(reviewer, waiting):
    second = reviewer.resume("t", corrected("140.00")).json()["review"]

    assert second["interrupt_id"] != waiting["review"]["interrupt_id"]
    assert reviewer.resume("t", APPROVE).status_code == 409
    assert reviewer.resume("t", {second["interrupt_id"]: corrected(119)}).json()["status"] == "completed"
    decisions = reviewer.http.get("/threads/t/report").json()["decisions"]
    assert decisions[0]["changes"] == [{"field": "total", "before": "130.00", "after": "140.00"}]
    assert decisions[0]["actor"].startswith("reviewer")


def test_retry_reads_again_from_extract(reviewer, waiting):
    assert reviewer.resume("t", {"decision": "retry"}).json()["status"] == "waiting_human"
    assert [step["tool"] for step in reviewer.steps(waiting["document_id"])].count("extract_document_content") == 2


@pytest.mark.parametrize("status", ["rejected", "cancelled"])
def test_a_reviewer_can_reopen_what_was_put_aside(submitter, reviewer, waiting, status):
    if status == "rejected":
        reviewer.resume("t", {"decision": "reject"})
    else:
        reviewer.sdk.runs.cancel("t", reviewer.sdk.runs.list("t")[0]["run_id"])
    assert reviewer.sdk.threads.get("t")["values"]["status"] == status
    assert reviewer.resume("t", APPROVE).status_code == 409
    assert submitter.http.post(f"/documents/{waiting['document_id']}/retry").status_code == 403

    reopened = reviewer.sdk.runs.wait("t", "document", input={"document_id": waiting["document_id"]})

    assert reviewer.resume("t", {reopened["review"]["interrupt_id"]: APPROVE}).json()["status"] == "completed"


def test_the_report_of_a_waiting_run_is_no_failure(reviewer, waiting):
    report = reviewer.http.get(f"/documents/{waiting['document_id']}/report").json()

    assert (report["status"], report["stopped_at"]) == ("waiting_human", "human_review")
    assert "130.00" in report["why"][0]
    assert "review approve t" in report["next_action"]
    assert all(step["status"] == "ok" for step in report["steps"])


def test_no_filter_of_a_search_is_ignored(reviewer, waiting):
    reviewer.upload(invoice_pdf(number="INV-2042"), thread_id="clean")
    reviewer.resume("t", {"decision": "reject"})

    assert [found["thread_id"] for found in reviewer.sdk.threads.search(values={"status": "rejected"})] == ["t"]
    assert reviewer.http.post("/threads/search", json={"values": {"colour": "red"}}).status_code == 422
    assert [run["status"] for run in reviewer.sdk.runs.list("t", status="interrupted")] == ["interrupted"]
    assert [len(reviewer.sdk.runs.list("t", **page)) for page in ({}, {"limit": 1}, {"offset": 2})] == [2, 1, 0]


@pytest.mark.parametrize("thread_id", ["송장 17?#%2F", "..", "한" * 254])
def test_any_legal_thread_id_survives_the_sdk(reviewer, thread_id):
    reviewer.upload(WRONG_TOTAL, thread_id=thread_id)

    result = reviewer.sdk.runs.wait(thread_id, "document", command={"resume": corrected("119.00")})

    assert (result["thread_id"], result["status"]) == (thread_id, "completed")


def test_the_report_of_a_second_review_gives_a_command_that_names_it(reviewer, waiting, workspace):
    second = reviewer.resume("t", {"decision": "retry"}).json()["review"]["interrupt_id"]

    advice = reviewer.http.get("/threads/t/report").json()["next_action"]

    assert f"`docagent review approve t --workspace {workspace} --interrupt {second}`" in advice


def test_history_is_paged_by_a_checkpoint_in_any_of_its_forms(reviewer, waiting):
    history = reviewer.sdk.threads.get_history("t")
    checkpoint = history[1]["checkpoint"]

    for before in (checkpoint, checkpoint["checkpoint_id"], {"configurable": checkpoint}):
        assert reviewer.sdk.threads.get_history("t", before=before) == history[2:]
    assert reviewer.sdk.threads.get_history("t", checkpoint=checkpoint) == [history[1]]
