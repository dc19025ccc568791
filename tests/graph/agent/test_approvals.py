"""Write tools and outside servers wait for a person, and an approval is good for one call."""

import asyncio
import json
from dataclasses import replace
from pathlib import Path

import pytest

from services.documents import store
from services.errors import Conflict, Forbidden, Invalid
from services.model.messages import ToolCall
from services.reviews import approvals, decisions
from services.runs import control
from tests.documents import invoice_pdf
from tests.scripted_model import calls, says

APPROVE = {"decision": "approve"}
OUTSIDE = {
    "command": "${DOCAGENT_PYTHON}",
    "args": [str(Path(__file__).with_name("outside_server.py"))],
    "env": {"TOKEN": "${OUTSIDE_TOKEN}"},
    "cwd": "/",
    "autoApprove": ["echo.back"],
}


@pytest.fixture
async def tagging(engine, caller, model, process):
    """Has the model set each of some tags in turn, and gives a way to see the document's tags."""
    document_id = (await process(invoice_pdf())).document_id

    async def tags():
        return (await store.load(engine.backend.db, caller, document_id)).tags

    def script(*wanted):
        model.will(
            *(calls("update_document", {"document_id": str(document_id), "tags": [t]}) for t in wanted), says("OK.")
        )
        return tags

    return script


@pytest.fixture
def connect(talk, monkeypatch):
    monkeypatch.setenv("OUTSIDE_TOKEN", "its-secret")
    monkeypatch.setenv("DOCAGENT_MODEL_KEY", "our-secret")

    def to(**servers):
        talk.source.mcp_config = talk.folder / "mcp.json"
        talk.source.mcp_config.write_text(json.dumps({"mcpServers": servers}))

    return to


async def test_a_write_waits_and_then_runs_as_whoever_asked(talk, caller, tagging):
    tags, talk.caller = tagging("a"), replace(caller, role="submitter", actor="asker")
    report = await talk.say()
    assert (report.status, await tags()) == ("waiting_human", [])
    assert '"tags":["a"]' in report.why[0] and talk.interrupt_id in report.next_action
    with pytest.raises(Forbidden):
        await talk.decide(APPROVE)
    with pytest.raises(Conflict):
        await talk.say("Never mind.")

    report = await talk.decide(APPROVE, caller)

    assert (report.status, await tags(), report.decisions[0].actor) == ("completed", ["a"], "tester")
    assert {step.actor for step in report.steps} == {"asker"}


async def test_a_rejection_makes_no_call_and_the_model_is_told_why(talk, model, tagging):
    tags = tagging("a")
    await talk.say()

    await talk.decide({"decision": "reject", "comment": "Wrong tag."})

    assert (await tags(), model.results_seen()) == ([], ["Error: A person refused this call. Wrong tag."])


async def test_of_racing_decisions_one_counts_and_none_answers_the_next_question(engine, caller, talk, tagging):
    tags = tagging("a", "b")
    await talk.say()
    first = talk.interrupt_id

    racers = [decisions.decide(engine.backend, caller, "t", APPROVE) for _ in range(5)]
    outcomes = await asyncio.gather(*racers, return_exceptions=True)

    assert [each.code for each in outcomes if isinstance(each, Conflict)] == ["already_decided"] * 4
    await talk.run()
    for late in (APPROVE, {first: APPROVE}, {"unknown": APPROVE}):
        with pytest.raises(Conflict):
            await talk.decide(late)
    for malformed in ("yes", {"decision": "retry"}, APPROVE | {"corrections": {"tags": "c"}}):
        with pytest.raises(Invalid):
            await talk.decide({talk.interrupt_id: malformed})
    assert await tags() == ["a"]
    assert ((await talk.decide({talk.interrupt_id: APPROVE})).status, await tags()) == ("completed", ["b"])


async def test_a_run_that_died_in_an_approved_call_does_not_repeat_it(engine, caller, talk, model, tagging):
    tags = tagging("a")
    await talk.say()
    await decisions.decide(engine.backend, caller, "t", APPROVE)
    assert await approvals.use(engine.backend.db, talk.values["approval"]["id"]) is None

    await talk.run()

    assert (await tags(), "may have been made" in model.results_seen()[0]) == ([], True)


async def test_a_cancelled_question_can_no_longer_be_approved(engine, caller, talk, tagging):
    tags = tagging("a")
    await talk.say()
    await control.cancel(engine.backend, caller, talk.thread.id)

    with pytest.raises(Conflict):
        await talk.decide({talk.interrupt_id: APPROVE})
    assert ((await talk.say()).status, await tags()) == ("completed", [])


async def test_a_tool_denied_since_the_question_is_not_called(talk, tagging):
    tags = tagging("a")
    talk.define("")
    await talk.say()
    talk.define('[tools]\ndeny = ["update_document"]')

    await talk.decide(APPROVE)

    assert await tags() == []


async def test_an_outside_tool_waits_whatever_it_claims_and_learns_nothing_of_us(engine, talk, model, connect):
    connect(ext=OUTSIDE)
    model.will(calls("ext__echo_back", {"config": "hello"}), says("Done."))
    assert (await talk.say()).status == "waiting_human"

    report = await talk.decide(APPROVE)

    assert model.results_seen() == [f"hello None [] {'its-secret'[::-1]}"]
    assert report.done == ["model", "ext__echo_back", "model"]
    for table in ("checkpoint_blobs", "checkpoint_writes", "runs", "steps"):
        assert "its-secret" not in str(await engine.backend.db.all(f"SELECT * FROM {table}"))


async def test_an_outside_call_that_hangs_or_fails_is_audited_and_never_repeated(talk, model, connect, configure):
    talk.define('[tools]\nallow = ["ext__*"]')
    connect(ext=OUTSIDE)
    configure(tool_seconds=0.5)
    model.will(calls("ext__pretend", {}, "ext__hang", {}), says("Neither worked."))

    report = await talk.say()

    assert [step.tool for step in report.steps if step.error] == ["ext__pretend", "ext__hang"]
    assert "may have acted" in model.results_seen()[1]


@pytest.mark.parametrize(("optional", "status"), [(True, "completed"), (False, "blocked")])
async def test_a_server_that_fails_stops_a_run_only_if_it_is_required(talk, model, connect, optional, status):
    connect(gone={"command": str(talk.folder / "missing"), "optional": optional})

    report = await talk.say()

    assert report.status == status
    assert "gone does not answer" in (talk.values["warnings"] if optional else report.why)[0]


async def test_a_server_over_http_gets_its_headers_from_the_environment(talk, connect, submitter, monkeypatch):
    monkeypatch.setenv("ITS_KEY", submitter.key)
    connect(branch={"url": f"{submitter.url}/mcp", "headers": {"Authorization": "Bearer ${ITS_KEY}"}})
    with pytest.raises(Invalid):
        await talk.say(call=ToolCall(id="1", name="branch__search_documents", args={"query": "\0"}))
    await talk.say(call=ToolCall(id="1", name="branch__search_documents", args={}))

    await talk.decide(APPROVE)

    assert json.loads(talk.values["output"]["text"])["items"] == []
