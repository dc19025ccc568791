"""The protocol against a real server. Opt in with TEST_MODEL_URL, as docs/models.md says. It measures no accuracy."""

import os

import pytest

from graph.agent import goals
from graph.agent.definition import Source
from graph.local import LocalRunner
from services.model.doubts import MODEL_FAULTS
from services.model.usage import usage_of
from services.runs.steps import steps_of_thread
from tests import doubtful

pytestmark = pytest.mark.skipif("TEST_MODEL_URL" not in os.environ, reason="needs a running model server")

AGENT = """
name = "finder"
instructions = "You find documents. Always call the search_documents tool."
tools.offer = ["search_documents"]
limits.steps = 2
"""


@pytest.fixture(autouse=True)
def real_model(configure):
    configure(model_url=os.environ["TEST_MODEL_URL"], model_temperature=0, model_output_tokens=200)


async def test_structured_reading_gets_an_answer_in_the_schema(engine, process):
    document = await process(doubtful.no_number())

    used = usage_of(await steps_of_thread(engine.backend.db, document.thread))
    assert (used.calls, used.output_tokens > 0) == (1, True)
    assert not {reason.code for reason in document.review.reasons} & set(MODEL_FAULTS)


async def test_the_models_tool_call_is_dispatched(engine, caller, tmp_path):
    (file := tmp_path / "agent.toml").write_text(AGENT)
    instance = goals.instance_for(caller, Source(definition=file), "Search for toner.")
    run = await goals.start(engine.backend, caller, "real", instance)

    await LocalRunner(engine).run(run.thread)

    steps = await steps_of_thread(engine.backend.db, run.thread)
    assert [(step.tool, step.status) for step in steps] == [("model", "ok"), ("search_documents", "ok")]
