import pytest

from graph.agent import goals
from graph.agent.definition import Source
from graph.checkpoints import get_state
from graph.local import LocalRunner
from services.reviews import decisions
from services.runs.report import report
from services.runs.threads import get_thread


class Talk:
    """One thread with the assistant. Each turn gives the report, and leaves the thread's `values`."""

    def __init__(self, engine, caller, folder):
        self.engine, self.caller, self.folder, self.source = engine, caller, folder, Source()

    def define(self, toml):
        self.source = Source(definition=self.folder / "agent.toml")
        self.source.definition.write_text(f'name = "tester"\ninstructions = "Help."\n{toml}')

    async def say(self, goal="Go.", call=None):
        await goals.start(
            self.engine.backend, self.caller, "t", goals.instance_for(self.caller, self.source, goal, call)
        )
        return await self.run()

    async def decide(self, resume, caller=None):
        await decisions.decide(self.engine.backend, caller or self.caller, "t", resume)
        return await self.run()

    async def run(self):
        self.thread = await get_thread(self.engine.backend.db, self.caller, "t")
        await LocalRunner(self.engine).run(self.thread.id)
        state = await get_state(self.engine, self.thread)
        self.values, self.interrupt_id = state.values, state.interrupts and state.interrupts[0].id
        return await report(self.engine.backend.db, self.caller, "t")


@pytest.fixture
def talk(engine, caller, tmp_path):
    return Talk(engine, caller, tmp_path)
