"""A chat in a terminal. Each line is a run on one thread, so whatever is left open can be finished later."""

import asyncio
import signal
from dataclasses import dataclass, field, replace
from uuid import UUID, uuid4

from pydantic import TypeAdapter
from pydantic_core import to_json

from api.cli import display
from api.cli.command import json_object
from graph import checkpoints
from graph.agent import goals
from graph.agent.definition import Source
from graph.agent.state import Instance
from graph.agent.workbench import Agent, Workbench
from graph.engine import Engine
from graph.local import LocalRunner
from services.access.callers import Caller
from services.domain.text import Name
from services.errors import DocagentError
from services.model.messages import ToolCall
from services.model.usage import MODEL_STEP, Usage, usage_of
from services.reviews import approvals, decisions
from services.runs import runs, threads
from services.runs.report import report
from services.runs.steps import Step, steps_of_thread

HELP = "Ask a question, or type /tools, /call TOOL JSON, /report or /quit."
LOOK_SECONDS = 0.25
_DECISIONS = {"y": "approve", "yes": "approve", "n": "reject", "no": "reject"}


@dataclass
class Conversation:
    engine: Engine
    caller: Caller
    thread: threads.Thread
    source: Source
    agent: Agent
    _shown: set[UUID] = field(default_factory=set)
    _all_went_well: bool = True

    async def hold(self, only: str | None) -> bool:
        """Talk until the input ends or an approval is left open. Returns whether nothing failed."""
        self._shown = {step.id for step in await steps_of_thread(self.engine.backend.db, self.thread.id)}
        for warning in self.agent.toolbox.warnings:
            display.say(f"Warning: {warning}", "yellow")
        display.say(f"Thread {self.thread.thread_id}. {'' if only else HELP}".strip(), "dim")
        if self.thread.status in ("busy", "interrupted") and not await self._finish():
            return True
        for line in [only] if only else iter(lambda: _read("> "), "/quit"):
            try:
                if not await self._obey(line):
                    break
            except DocagentError as error:
                display.say(f"Error: {error.message} [{error.code}]", "red")
                self._all_went_well = False
        return self._all_went_well

    async def _obey(self, line: str) -> bool:
        match line.split(maxsplit=2):
            case []:
                pass
            case ["/tools"]:
                offers = self.agent.toolbox.offers.values()
                rows = ((spec.name, policy, spec.description.partition("\n")[0]) for spec, policy, *_ in offers)
                display.show_table(("Tool", "Policy", "Does"), rows)
            case ["/report"]:
                await self._show_report()
            case ["/call", tool, *arguments]:
                call = ToolCall(id=uuid4().hex, name=tool, args=json_object("".join(arguments) or "{}"))
                return await self._pursue(goals.instance_for(self.caller, self.source, line, call))
            case [word, *_] if word.startswith("/"):
                display.say(HELP)
            case _:
                goal = goals.goal_of(self.agent.definition, self._input_of(line))
                return await self._pursue(goals.instance_for(self.caller, self.source, goal))
        return True

    def _input_of(self, line: str) -> object:
        """Under an input contract a line is JSON, or else the value of the one property that is required."""
        if not (contract := self.agent.definition.input):
            return {"messages": [{"content": line}]}
        required = contract.get("required", ())
        return {required[0]: line} if len(required) == 1 and not line.startswith("{") else json_object(line)

    async def _pursue(self, instance: Instance) -> bool:
        await goals.start(self.engine.backend, self.caller, self.thread.thread_id, instance)
        return await self._finish()

    async def _finish(self) -> bool:
        """Run the thread to its end, asking about each call that needs approval. False if one is left open."""
        backend = self.engine.backend
        self.thread = await threads.get_thread(backend.db, self.caller, self.thread.thread_id)
        while True:
            await self._run()
            asked = [each for each in await approvals.approvals_on(backend.db, self.thread.id) if each.is_open]
            if not asked or not (decision := _ask(asked[0])):
                break
            reviewer = replace(self.caller, role="reviewer")  # as for `docagent review`: the terminal has the database
            answer = {asked[0].interrupt_id: {"decision": decision}}
            await decisions.decide(backend, reviewer, self.thread.thread_id, answer)
        status = (await runs.latest_run(backend.db, self.thread.id)).status
        self._all_went_well &= status != "error"
        await (show_output(self.engine, self.thread) if status == "success" else self._show_report())
        return not asked

    async def _run(self) -> None:
        running = asyncio.create_task(LocalRunner(self.engine).run(self.thread.id))
        try:
            ended = False
            while not ended:
                ended = bool((await asyncio.wait([running], timeout=LOOK_SECONDS))[0])
                for step in await steps_of_thread(self.engine.backend.db, self.thread.id):
                    if step.id not in self._shown:
                        self._shown.add(step.id)
                        display.say(f"  {_line_for(step)}", "dim")
            await running
        finally:
            running.cancel()

    async def _show_report(self) -> None:
        display.show_report(await report(self.engine.backend.db, self.caller, self.thread.thread_id))


async def open_conversation(engine: Engine, caller: Caller, thread_id: str | None, given: Source) -> Conversation:
    """A thread goes on with the agent that it had, unless another is named."""
    backend = engine.backend
    name = TypeAdapter(Name).validate_python(thread_id or f"chat-{uuid4().hex[:8]}")
    thread = await threads.create_thread(backend.db, caller, name, dict(approvals.IN_A_TERMINAL), may_exist=True)
    goals.require_no_document(thread)
    before = (await checkpoints.get_state(engine, thread)).values.get("instance")
    source = Instance(**before).source if before else goals.configured_source(backend.settings)
    source = source.model_copy(update=given.absolute().model_dump(exclude_none=True))
    bench = Workbench(backend, engine.tools, engine.servers, run_id=None)
    return Conversation(engine, caller, thread, source, await bench.agent(goals.instance_for(caller, source, "")))


async def show_output(engine: Engine, thread: threads.Thread) -> None:
    values = (await checkpoints.get_state(engine, thread)).values
    if (output := values.get("output")) is None:
        return
    text = output["text"] if output.keys() == {"text"} else to_json(output, indent=2).decode()
    for line in str(text).splitlines():
        display.say(line)
    if (usage := Instance(**values["instance"]).usage).calls:
        display.say(f"  In all: {_tokens(usage)}", "dim")


def _line_for(step: Step) -> str:
    outcome = step.error.code if step.error else f"{step.duration_ms:.0f} ms"
    what = _tokens(usage_of([step])) if step.tool == MODEL_STEP else to_json(step.input).decode()
    return f"{step.tool} {what}: {outcome}"


def _tokens(usage: Usage) -> str:
    cost = f", cost {usage.cost:.4f}" if usage.cost else ""
    return f"{usage.input_tokens} tokens in, {usage.output_tokens} out{cost}"


def _ask(approval: approvals.Approval) -> str | None:
    """Nothing but a plain yes approves. None: the input has ended."""
    display.say(approval.reason.message, "yellow")
    for answer in iter(lambda: _read("Approve? [y/n] ").lower(), "/quit"):
        if answer in _DECISIONS:
            return _DECISIONS[answer]
    return None


def _read(prompt: str) -> str:
    """Blocks the event loop, which has nothing to do meanwhile, and so must take Ctrl-C itself."""
    loops_handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return input(prompt).strip()
    except (EOFError, KeyboardInterrupt):
        display.say("")
        return "/quit"
    finally:
        signal.signal(signal.SIGINT, loops_handler)
