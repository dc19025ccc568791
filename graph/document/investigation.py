"""The `investigate` node: the agent loop, confined to reading one document, after its sums have failed a check."""

import asyncio
from contextvars import Context
from functools import cache
from uuid import UUID

from langgraph.runtime import Runtime

from graph.agent.builder import MOST_GRAPH_STEPS, build_agent_graph
from graph.agent.definition import SHIPPED, Source
from graph.agent.servers import OutsideServers
from graph.agent.state import AgentState, Instance
from graph.agent.workbench import Workbench
from graph.document.state import DocumentState
from graph.gateway import Gateway
from services.domain.analysis import Reason
from services.errors import Stopped
from services.model import question
from services.model.failures import ModelFailure

INVESTIGATOR = Source(definition=SHIPPED / "investigator.toml")
_loop = cache(build_agent_graph)


async def investigate(state: DocumentState, runtime: Runtime[Gateway]) -> DocumentState:
    try:
        proposal = await _look(state, runtime.context)
    except ModelFailure as failure:
        return _give_up(state, Reason(code=failure.code, message=failure.message))
    except Stopped as stop:
        return _give_up(state, Reason(code="model_gave_up", message=f"The model found no cause. {stop.message}"))
    if not any(proposal.values()):
        return _give_up(state)
    arguments = {"document_id": state["document_id"], "proposal": proposal}
    await runtime.context.call("analyze_document", arguments, reason="A proposal is weighed against the page.")
    return {"investigated": True, "review": None, "action": "VALIDATE", "why": "A proposal passes the same checks."}


async def _look(state: DocumentState, gateway: Gateway) -> dict[str, str | None]:
    """It reads text that anyone may have written, so it has the lowest role, no lease, and no tool that writes."""
    fields, run = state["open_fields"], gateway.caller
    definition = INVESTIGATOR.load()
    definition.output = question.answer_schema(fields) | {"required": []}
    failed = "\n".join(reason["message"] for reason in (state["review"] or {})["reasons"] if reason["field"])
    goal = f"{state['analysis']['summary']}\nWhat failed:\n{failed}\nYou may propose:\n{question.describe(fields)}"
    instance = Instance(goal=goal, workspace=run.workspace, role="submitter", actor=definition.name)
    bench = Workbench(
        gateway.backend, gateway.session, OutsideServers(), run.run_id, definition, UUID(state["document_id"])
    )
    start: AgentState = {"instance": instance.model_dump(mode="json")}
    looking = _loop().ainvoke(start, {"recursion_limit": MOST_GRAPH_STEPS}, context=bench)
    # In a context of its own, or LangGraph would run it as a subgraph, under this graph's checkpointing.
    return dict((await asyncio.create_task(looking, context=Context()))["output"])


def _give_up(state: DocumentState, *causes: Reason) -> DocumentState:
    reasons = [*(state["review"] or {})["reasons"], *(cause.model_dump() for cause in causes)]
    return {"investigated": True, "review": {"reasons": reasons}, "action": "REVIEW"}
