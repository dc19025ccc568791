"""The account of a thread: what is done, where and why it stopped, what must not happen yet, and what to do."""

import shlex

from pydantic import BaseModel

from services.access.callers import Caller
from services.db.pool import Queries
from services.documents import store
from services.domain.record import Record, Status
from services.reviews.approvals import Approval, approvals_on
from services.reviews.decisions import DecisionRecord, decisions_on
from services.runs import runs, threads
from services.runs.steps import Step, steps_of_thread

STATUS_OF_RUN: dict[runs.RunStatus, Status] = {
    "pending": "queued",
    "running": "running",
    "blocked": "blocked",
    "success": "completed",
    "interrupted": "waiting_human",
    "error": "failed",
    "cancelled": "cancelled",
}
NEXT_ACTIONS: dict[Status, str] = {
    "queued": "None: a worker will take it. If none runs, start `docagent serve` or `docagent worker`.",
    "running": "None: it is under way.",
    "waiting_human": "A reviewer decides: `docagent review approve {thread}` or `docagent review reject {thread}`.",
    "blocked": "None: it tries again by itself. To try now: `docagent runs retry {thread}`.",
    "completed": "None.",
    "rejected": "None. A reviewer can reopen it: `docagent runs reopen {thread}`.",
    "cancelled": "None. A reviewer can reopen it: `docagent runs reopen {thread}`.",
    "failed": "Mend the cause, then go on from the last checkpoint: `docagent runs retry {thread}`.",
}
NOT_YET: dict[Status, str] = {
    "waiting_human": "Nothing more may be saved, registered or paid until a person decides.",
    "blocked": "Do not do the remaining step by hand: the run would do it a second time.",
    "rejected": "The document must not be registered or paid.",
}


class Report(BaseModel):
    thread_id: str
    status: Status
    done: list[str]
    stopped_at: str | None
    why: list[str]
    not_yet: str | None
    next_action: str
    record: Record | None
    steps: list[Step]
    decisions: list[DecisionRecord]


async def report(db: Queries, caller: Caller, thread_id: str) -> Report:
    thread = await threads.get_thread(db, caller, thread_id)
    run = await runs.latest_run(db, thread.id)
    steps = await steps_of_thread(db, thread.id)
    record = (await store.load(db, caller, thread.document_id)).record() if thread.document_id else None
    decisions = await decisions_on(db, thread.document_id) if thread.document_id else []
    asked = [] if record else await approvals_on(db, thread.id)
    decisions += [_decision_on(approval) for approval in asked if approval.decision]
    status = record.status if record else STATUS_OF_RUN[run.status]

    why = [run.error.message] if run.error else []
    if record and record.review:
        why += [reason.message for reason in record.review.reasons]
    named = thread_arguments(thread_id, caller.workspace)
    if record and record.review and decisions:
        named += f" --interrupt {record.review.interrupt_id}"
    for approval in asked:
        if approval.is_open:
            why.append(approval.reason.message)
            named += f" --interrupt {approval.interrupt_id}"
    if record and record.erp and record.erp.warning not in (None, record.erp.remark):
        why.append(str(record.erp.warning))
    if status == "rejected":
        why += [f"Rejected by {last.actor}. {last.comment}".strip() for last in decisions[-1:]]
    stopped = status not in ("queued", "running", "completed")
    last_tool = steps[-1].tool if steps else "start"
    unfinished = None if status == "completed" else "The result is not final, so nothing may be paid on it."
    not_yet = NOT_YET.get(status, unfinished)
    if not record:
        not_yet = next((f"{each.tool} is not called until a person approves." for each in asked if each.is_open), None)
    next_action = NEXT_ACTIONS["completed" if status == "cancelled" and not record else status]
    return Report(
        thread_id=thread_id,
        status=status,
        done=[step.tool for step in steps if step.status == "ok"],
        stopped_at=("human_review" if status in ("waiting_human", "rejected") else last_tool) if stopped else None,
        why=why,
        not_yet=not_yet,
        next_action=next_action.format(thread=named),
        record=record,
        steps=steps,
        decisions=decisions,
    )


def thread_arguments(thread_id: str, workspace: str) -> str:
    """How a command names the thread."""
    return shlex.join([thread_id] if workspace == "default" else [thread_id, "--workspace", workspace])


def _decision_on(approval: Approval) -> DecisionRecord:
    return DecisionRecord(**approval.model_dump(), reasons=[approval.reason], changes=[], version=None)
