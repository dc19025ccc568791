"""The loop's nodes. Each takes one step, so a run that is taken over repeats at most that one."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from langgraph.runtime import Runtime
from langgraph.types import interrupt
from pydantic_core import to_json

from graph.agent import answers, transcript
from graph.agent.definition import ContextStrategy, Limits
from graph.agent.state import FORMAT_VERSION, AgentState, Instance, as_json, messages_of, spent
from graph.agent.workbench import Agent, Workbench
from services.domain.decision import Decision
from services.errors import Away, DocagentError
from services.model import client
from services.model.messages import Message, Request, ToolCall, estimate_tokens
from services.model.usage import Usage
from services.reviews import approvals

LONGEST_REASON = 300
NOT_MADE = "Error: the run ended before this call had a result."


async def begin(state: AgentState) -> AgentState:
    """The goal before may have failed or been cancelled halfway, and endpoints refuse a call that has no result."""
    instance, messages = Instance(**state["instance"]), messages_of(state)
    messages += [transcript.result_of(call, NOT_MADE, ContextStrategy()) for call in transcript.unanswered(messages)]
    messages.append(Message(role="user", content=instance.goal))
    if instance.call:
        messages.append(Message(role="assistant", tool_calls=[instance.call]))
    return {
        "format_version": FORMAT_VERSION,
        "status": "running",
        "messages": as_json(messages),
        "approval": None,
        "output": None,
        "action": "ACT" if instance.call else "THINK",
    }


async def think(state: AgentState, runtime: Runtime[Workbench]) -> AgentState:
    bench, instance = runtime.context, Instance(**state["instance"])
    definition, toolbox, caller = await bench.agent(instance)
    messages = transcript.compacted(messages_of(state), definition.context)
    request = Request(
        messages=[Message(role="system", content=definition.instructions.strip()), *messages],
        tools=[*(offer.spec for offer in toolbox.offers.values()), *answers.tools_for(definition.output)],
        model=definition.model,
    )
    instance.require_budget(definition.limits, estimate_tokens(request))
    async with _step(instance, definition.limits):
        why = f"The agent {definition.name} chooses its next step."
        reply = await client.ask(bench.backend, caller, request, reason=why, document_id=bench.document_id)
    instance.usage += reply.usage or Usage()
    messages.append(answers.as_contracted(reply, definition.output))
    update = _progress(instance, messages) | {"warnings": toolbox.warnings}
    return update | {"action": "ACT"} if messages[-1].tool_calls else update | _done({"text": reply.content})


async def act(state: AgentState, runtime: Runtime[Workbench]) -> AgentState:
    bench, instance, messages = runtime.context, Instance(**state["instance"]), messages_of(state)
    agent = await bench.agent(instance)
    call, *later = transcript.unanswered(messages)
    contract, output = agent.definition.output, None
    if contract and call.name == answers.ANSWER and not instance.call:
        text, output = answers.receive(call, contract, instance)
    elif call.args is None:
        text = "Error: the arguments are not a JSON object."
    else:
        instance.require_budget(agent.definition.limits)
        if agent.toolbox.needs_approval(call.name) and not state["approval"]:
            asked = await approvals.request(bench.backend.db, agent.caller, call.name, call.args)
            return {"approval": asked.model_dump(mode="json"), "status": "waiting_human", "action": "ASK"}
        refusal = state["approval"] and await approvals.use(bench.backend.db, state["approval"]["id"])
        text = f"Error: {refusal}" if refusal else await _dispatch(agent, instance, call, _reason(instance, messages))
    messages.append(transcript.result_of(call, text, agent.definition.context))
    update = _progress(instance, transcript.compacted(messages, agent.definition.context)) | {"approval": None}
    if instance.call:
        return update | _done({"text": messages[-1].content})
    return update | {"action": "ACT" if later else "THINK"} if output is None else update | _done(output)


async def ask_a_person(state: AgentState) -> AgentState:
    """The answer only wakes the thread. `act` goes by the decision that was recorded."""
    interrupt(state["approval"], response_schema=Decision)
    return {"status": "running"}


async def _dispatch(agent: Agent, instance: Instance, call: ToolCall, reason: str) -> str:
    """A tool's error is news for the model, which may find another way. A loop or an outage ends the run."""
    async with _step(instance, agent.definition.limits):
        try:
            result = await agent.toolbox.call(call.name, call.args or {}, reason=reason)
        except DocagentError as error:
            if isinstance(error, Away) or error.code == "loop_detected":
                raise
            return f"Error: {error.message} [{error.code}]"
    told = {name: value for name, value in result.items() if value is not None}
    return told["result"] if told.keys() == {"result"} and isinstance(told["result"], str) else to_json(told).decode()


@asynccontextmanager
async def _step(instance: Instance, limits: Limits) -> AsyncIterator[None]:
    started = time.monotonic()
    try:
        async with asyncio.timeout(limits.seconds - instance.seconds):
            yield
    except TimeoutError:
        raise spent("second", limits.seconds) from None
    instance.steps += 1
    instance.seconds += time.monotonic() - started


def _reason(instance: Instance, messages: list[Message]) -> str:
    if instance.call:
        return "Asked for directly."
    said = next(message.content for message in reversed(messages) if message.role == "assistant").strip()
    return f"The model said: {said[:LONGEST_REASON]}" if said else "The model chose it."


def _progress(instance: Instance, messages: list[Message]) -> AgentState:
    return {"instance": instance.model_dump(mode="json"), "messages": as_json(messages)}


def _done(output: dict[str, object]) -> AgentState:
    return {"status": "completed", "action": "DONE", "output": output}
