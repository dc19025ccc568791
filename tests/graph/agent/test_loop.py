"""The loop: tools, budgets, contracts and context."""

import pytest

from graph.agent.definition import Source, ToolPolicy
from graph.agent.transcript import FORGOTTEN
from services.errors import Invalid
from services.runs import control, runs
from tests.documents import invoice_pdf
from tests.scripted_model import HANGS, calls, says

COSTLY = {"usage": {"prompt_tokens": 25_000, "completion_tokens": 10, "total_tokens": 25_010}}


def searching(request):
    return calls("search_documents", {"query": str(len(request["messages"]))})


async def test_a_question_is_answered_from_pages_read_on_demand(talk, model, process):
    document = await process(invoice_pdf())
    page = calls("read_page", {"document_id": str(document.document_id)})
    model.will(calls("search_documents", {"query": "Harlow"}), page, says("119.00 EUR."))

    report = await talk.say("What do we owe Harlow?")

    assert report.done == ["model", "search_documents", "model", "read_page", "model"]
    assert str(document.document_id) in model.results_seen()[0] and "Toner cartridge" in model.results_seen()[1]
    assert (talk.values["output"], talk.values["instance"]["usage"]["input_tokens"]) == ({"text": "119.00 EUR."}, 300)


@pytest.mark.parametrize(
    ("limits", "reply", "code", "requests"),
    [
        ("steps = 4", searching, "step_budget", 2),
        ("tokens = 50000", lambda request: searching(request) | COSTLY, "token_budget", 2),
        ("seconds = 0.05", HANGS, "time_budget", None),
        ("", calls("search_documents"), "loop_detected", 4),
        ("", 429, "model_unavailable", 3),
        ("", says("It is 12", finish_reason="length"), "model_truncated", 1),
    ],
)
async def test_each_limit_ends_the_run_by_name_and_the_thread_lives_on(
    engine, talk, model, limits, reply, code, requests
):
    talk.define(f"[limits]\n{limits}")
    model.will(reply)

    report = await talk.say()

    assert (report.status, (await runs.latest_run(engine.backend.db, talk.thread.id)).error.code) == ("failed", code)
    assert requests is None or len(model.requests) == requests
    talk.define("")
    model.will(says("Here."))
    assert (await talk.say()).status == "completed"
    sent = model.requests[0]["messages"]
    assert sum(len(message.get("tool_calls", ())) for message in sent) == len(model.results_seen())


async def test_a_budget_holds_when_the_endpoint_reports_no_usage(talk, model):
    talk.define('[tools]\noffer = ["read_page"]\n[limits]\ntokens = 2000')
    model.will(lambda request: searching(request) | {"usage": None})

    assert "2000 tokens" in (await talk.say()).why[0]


async def test_a_failed_run_goes_on_from_its_checkpoint(engine, talk, model):
    model.will(calls("search_documents"), 401, says("None."))
    await talk.say()

    await control.retry(engine.backend, talk.thread.id)

    assert (await talk.run()).done == ["model", "search_documents", "model"]


async def test_mistakes_go_back_to_the_model_as_results(talk, model):
    talk.define('[tools]\ndeny = ["search_*"]')
    mistakes = calls(
        "read_page", "{broken", "read_page", '{"page": NaN}', "read_page", {}, "search_documents", {}, "rm", {}
    )
    model.will(mistakes, says("Sorry.\0"))

    report = await talk.say()

    assert [result[:6] for result in model.results_seen()] == ["Error:"] * 5
    assert [step.status for step in report.steps if step.tool != "model"] == ["error", "denied", "denied"]
    assert (talk.values["output"], "search_documents" in model.tools_offered()) == ({"text": "Sorry."}, False)


async def test_results_are_capped_and_old_ones_then_old_turns_are_dropped(talk, model, process):
    talk.define("[context]\nresult_characters = 300\nprompt_characters = 700")
    page = calls("read_page", {"document_id": str((await process(invoice_pdf())).document_id)})
    model.will(page, page, page, says("Read. " * 100))
    await talk.say("First goal.")
    *old, newest = model.results_seen()
    assert (old, newest.endswith("more characters were cut.]"), len(newest) < 350) == ([FORGOTTEN] * 2, True, True)

    await talk.say("Second goal.")

    assert [message["content"] for message in model.requests[-1]["messages"]] == ["Help.", "Second goal."]


async def test_an_answer_that_breaks_the_contract_gets_one_more_try(talk, model):
    talk.define('model = "other"\n[output]\nrequired = ["count"]\nproperties.count = { type = "integer" }')
    model.will(calls("answer", {"count": "many"}), says('{"count": 3}'))
    await talk.say()
    assert (talk.values["output"], model.requests[0]["model"]) == ({"count": 3}, "other")

    model.will(says("Three."))

    assert "broke the output contract" in (await talk.say()).why[0]


@pytest.mark.parametrize(
    ("lists", "harmless", "permission"),
    [
        ({}, True, "allow"),
        ({}, False, "approve"),
        ({"allow": ["a__*"]}, False, "allow"),
        ({"allow": ["*"], "approve": ["a__b"]}, True, "approve"),
        ({"allow": ["a__b"], "deny": ["*b"]}, True, "deny"),
        ({"allow": ["*"], "offer": ["c"]}, True, "deny"),
    ],
)
def test_the_strictest_rule_holds(lists, harmless, permission):
    assert ToolPolicy(**lists).permission("a__b", harmless=harmless) == permission


@pytest.mark.parametrize(
    ("toml", "named"),
    [("[tools]\nalow = []", "tools.alow"), ("= 1", "line 3"), ("[input]\nrequired = 1", "no JSON schema"),
     ("[servers.a]\nargs = []", "command or a url")],
)  # fmt: skip
def test_a_faulty_definition_names_its_fault(talk, toml, named):
    talk.define(toml)

    with pytest.raises(Invalid, match=named):
        talk.source.load()


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(Invalid, match=r"gone\.json: No such file"):
        Source(mcp_config=tmp_path / "gone.json").load()
