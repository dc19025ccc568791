"""A document's run: its steps, checkpoints and decisions in order, and the path that it took through the graph."""

from datetime import datetime
from typing import Literal, NamedTuple

from fastapi import APIRouter, Request, Response
from langgraph.graph import END, START
from langgraph.types import StateSnapshot

from api.desk.diagram import draw
from api.desk.rendering import page
from api.http.auth import CurrentVisit
from api.http.documents import CurrentDocument
from graph.checkpoints import get_history
from services.runs.report import Report, report
from services.runs.runs import DOCUMENT_ASSISTANT
from services.runs.threads import get_thread

router = APIRouter()


class Event(NamedTuple):
    at: datetime
    kind: Literal["checkpoint", "step", "decision"]
    subject: object


@router.get("/documents/{document_id}/run")
async def run_page(request: Request, visit: CurrentVisit, document: CurrentDocument) -> Response:
    document.require_thread()
    account = await report(visit.db, visit.caller, document.thread_id or "")
    thread = await get_thread(visit.db, visit.caller, account.thread_id)
    checkpoints = (await get_history(visit.engine, thread))[::-1]
    path = [node for checkpoint in checkpoints for node in checkpoint.next or (END,)]
    graph = visit.engine.assistants[DOCUMENT_ASSISTANT].graph.get_graph()
    names = [START, *(name for name in graph.nodes if name not in (START, END)), END]
    return page(
        request,
        "run.html",
        document=document,
        report=account,
        events=_events(account, checkpoints),
        path=path,
        diagram=draw(names, ((edge.source, edge.target) for edge in graph.edges), path),
    )


def _events(account: Report, checkpoints: list[StateSnapshot]) -> list[Event]:
    events = [Event(step.started_at, "step", step) for step in account.steps]
    events += [Event(decision.decided_at, "decision", decision) for decision in account.decisions]
    events += [Event(datetime.fromisoformat(at), "checkpoint", each) for each in checkpoints if (at := each.created_at)]
    return sorted(events, key=lambda event: event.at)
