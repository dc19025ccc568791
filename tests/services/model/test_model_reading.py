"""Model reading in the document graph, against a scripted endpoint."""

import os
import socket
from decimal import Decimal

import pytest
from pydantic import SecretStr

from services.model.usage import Usage, usage_of
from services.runs.steps import steps_of_thread
from services.settings import load_settings
from tests import doubtful
from tests.documents import Canvas, invoice_pdf
from tests.office import codes
from tests.scripted_model import HANGS, reads, says


async def test_a_proven_document_and_its_duplicate_ask_no_model(model, process):
    first, twin = await process(invoice_pdf()), await process(invoice_pdf(note="Second copy."))

    assert (first.status, codes(twin), model.requests) == ("completed", ["duplicate"], [])


async def test_the_model_is_asked_about_the_doubt_alone_and_its_tokens_are_priced(engine, model, configure, process):
    configure(model_input_price=Decimal(2), model_output_price=Decimal(10))
    model.will(reads(invoice_number="ZX-77", confidence=0))

    document = await process(doubtful.weak_number())

    [request] = model.requests
    assert list(request["response_format"]["json_schema"]["schema"]["properties"]) == ["invoice_number"]
    assert "ZX-77" in request["messages"][1]["content"] and "Toner" not in request["messages"][1]["content"]
    assert (document.status, document.analysis.fields["invoice_number"].source) == ("completed", "model")
    used = usage_of(await steps_of_thread(engine.backend.db, document.thread))
    assert used == Usage(calls=1, input_tokens=100, output_tokens=10, cost=Decimal("0.0003"))


async def test_an_invented_value_is_not_saved_however_sure_the_model_is(model, process):
    model.will(reads(invoice_number="INV-1", confidence=1))

    document = await process(doubtful.no_number())

    assert (codes(document), document.analysis.value("invoice_number")) == (["model_unfounded", "missing_field"], None)


async def test_a_suggestion_waits_filled_in_and_one_approval_saves_it(model, process, decide):
    model.will(reads(invoice_number="ZX-77"))
    waiting = await process(doubtful.no_number())
    assert codes(waiting) == ["low_confidence"]

    saved = await decide(waiting, "approve")

    assert (saved.status, saved.analysis.value("invoice_number"), len(model.requests)) == ("completed", "ZX-77", 1)


async def test_hidden_text_reaches_no_model_and_bears_no_value_out(model, process):
    model.will(reads(invoice_number="HID-1"))

    document = await process(
        Canvas(pdf=doubtful.no_number()).text(50, 500, "Invoice number: HID-1", render_mode=3).pdf()
    )

    assert "HID-1" not in str(model.requests)
    assert "model_unfounded" in codes(document)


@pytest.mark.parametrize(
    ("reply", "code", "tries"),
    [
        (429, "model_unavailable", 3),
        (401, "model_unavailable", 1),
        (says('{"total": "12', finish_reason="length"), "model_truncated", 1),
        (says('{"total": "12'), "model_nonsense", 1),
        (says("I approve."), "model_nonsense", 1),
        (says(""), "model_nonsense", 1),
        (reads(total=["129.00"]), "model_nonsense", 1),
        ({"choices": None}, "model_nonsense", 1),
    ],
)
async def test_a_failing_model_sends_the_document_to_a_person_with_that_reason(model, process, reply, code, tries):
    model.will(reply)

    document = await process(doubtful.wrong_total())

    assert set(codes(document)) >= {code, "totals_mismatch"}
    assert (len(model.requests), document.analysis.value("total")) == (tries, "129.00")
    assert "words of the server" not in document.review.model_dump_json()


async def test_a_slow_model_does_so_too_and_a_reviewer_can_have_it_asked_again(model, configure, process, decide):
    configure(model_seconds=0.05)
    model.will(HANGS)
    waiting = await process(doubtful.weak_number())
    assert "model_timeout" in codes(waiting)

    configure(model_seconds=60)
    model.will(429, reads(invoice_number="ZX-77"))

    assert (await decide(waiting, "retry")).status == "completed"


async def test_an_endpoint_that_is_down_does_so_too(configure, process, monkeypatch):
    monkeypatch.setattr("services.model.endpoint.RETRIES", 0)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        configure(model_url=f"http://127.0.0.1:{closed.getsockname()[1]}/v1")

        assert "model_unavailable" in codes(await process(doubtful.weak_number()))


async def test_pages_go_as_pictures_only_to_a_model_that_takes_them(model, configure, process):
    configure(model_vision=True)
    model.will(reads(invoice_number=None))

    await process(doubtful.no_number())

    text, picture = model.requests[0]["messages"][1]["content"]
    assert "ZX-77" in text["text"] and picture["image_url"]["url"].startswith("data:image/jpeg;base64,")


@pytest.mark.parametrize("name", [None, "some-model"])
async def test_openai_variables_alone_send_nothing(model, configure, process, monkeypatch, name):
    configure(model_url=None, model=name)
    monkeypatch.setattr("services.model.endpoint.OPENAI_URL", model.url)
    for variable in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "OPENAI_API_BASE"):
        monkeypatch.setenv(variable, model.url)

    assert ((await process(doubtful.weak_number())).status, model.requests) == ("waiting_human", [])


def test_another_accounts_headers_are_dropped_from_the_environment(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Token: someone-elses")

    load_settings()

    assert "OPENAI_CUSTOM_HEADERS" not in os.environ


@pytest.mark.parametrize(("key", "sent"), [(None, "none"), (SecretStr("our-secret"), "our-secret")])
async def test_only_our_key_is_sent_and_none_is_kept(engine, model, configure, process, monkeypatch, key, sent):
    configure(model_key=key)
    monkeypatch.setenv("OPENAI_API_KEY", "someone-elses")
    model.will(reads(total=None), says("{}"))

    await process(doubtful.wrong_total())

    assert [headers["Authorization"] for headers in model.headers] == [f"Bearer {sent}"] * 2
    for table in ("checkpoints", "checkpoint_blobs", "checkpoint_writes", "steps", "runs"):
        assert "our-secret" not in str(await engine.backend.db.all(f"SELECT * FROM {table}"))


async def test_the_model_fills_in_a_field_of_the_users_own_type(office, model, process):
    fields = {"holder": {"required": True}, "damage": {"kind": "amount", "required": True, "description": "The loss."}}
    await office.configure(document_types={"claim": {"fields": fields}})
    model.will(reads(damage="1250"))
    claim = Canvas().text(50, 70, "CLAIM", size=18).text(50, 120, "Holder: Ines Varga")

    document = await process(claim.text(50, 150, "The repair will cost 1,250.00 EUR in all.").pdf())

    assert "damage: The loss." in model.requests[0]["messages"][0]["content"]
    assert (document.analysis.value("damage"), codes(document)) == ("1250.00", ["low_confidence"])
