"""Our threads, runs and checkpoints in the shapes that `langgraph-sdk` expects."""

from collections.abc import Iterable
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.types import Interrupt, StateSnapshot

from api.http.auth import Visit
from graph import checkpoints
from services.documents import store
from services.runs.report import STATUS_OF_RUN
from services.runs.runs import Run, latest_run
from services.runs.threads import Thread

Json = dict[str, Any]

SDK_RUN_STATUS = {"blocked": "pending", "cancelled": "interrupted"}


def run_json(run: Run, thread: Thread) -> Json:
    return {
        "run_id": run.id,
        "thread_id": thread.thread_id,
        "assistant_id": run.assistant,
        "status": SDK_RUN_STATUS.get(run.status, run.status),
        "cancel_reason": "cancelled" if run.status == "cancelled" else None,
        "metadata": run.metadata,
        "multitask_strategy": "reject",
        "created_at": run.created_at,
        "updated_at": run.updated_at,
    }


def state_json(snapshot: StateSnapshot, thread: Thread) -> Json:
    interrupts = _interrupts(snapshot.interrupts)
    values = dict(snapshot.values)
    if thread.document_id and values:
        values = {
            "thread_id": thread.thread_id,
            "status": "running",
            "analysis": None,
            "review": None,
            "error": None,
        } | values
        if values["review"] and interrupts:
            values["review"] = values["review"] | {"interrupt_id": interrupts[0]["id"]}
    tasks = [
        {
            "id": task.id,
            "name": task.name,
            "error": None if task.error is None else str(task.error),
            "interrupts": _interrupts(task.interrupts),
            "checkpoint": None,
            "state": None,
            "result": task.result,
        }
        for task in snapshot.tasks
    ]
    return {
        "values": values,
        "next": list(snapshot.next),
        "checkpoint": _checkpoint(snapshot.config, thread),
        "parent_checkpoint": snapshot.parent_config and _checkpoint(snapshot.parent_config, thread),
        "metadata": snapshot.metadata or {},
        "created_at": snapshot.created_at,
        "tasks": tasks,
        "interrupts": interrupts,
    }


async def current_state(visit: Visit, thread: Thread) -> Json:
    """The last checkpoint, under the record, which also knows of failures, cancellations and pruned checkpoints."""
    state = state_json(await checkpoints.get_state(visit.engine, thread), thread)
    if thread.document_id:
        record = (await store.load(visit.db, visit.caller, thread.document_id)).record()
        state["values"] |= record.model_dump(mode="json")
    elif thread.assistant:
        run = await latest_run(visit.db, thread.id)
        state["values"] |= {"status": STATUS_OF_RUN[run.status], "error": run.error and run.error.model_dump()}
    if state["values"].get("status") == "cancelled":
        state |= {"next": [], "tasks": [], "interrupts": []}
    return state


async def thread_json(visit: Visit, thread: Thread) -> Json:
    state = await current_state(visit, thread)
    return thread.model_dump(include={"thread_id", "metadata", "status", "created_at", "updated_at"}) | {
        "values": state["values"],
        "interrupts": {task["id"]: task["interrupts"] for task in state["tasks"] if task["interrupts"]},
    }


async def result_json(visit: Visit, thread: Thread, run: Run) -> Json:
    """What `runs.wait` and `runs.join` answer."""
    state = await current_state(visit, thread)
    result: Json = state["values"]
    if state["interrupts"]:
        result["__interrupt__"] = state["interrupts"]
    if run.status == "error" and run.error:
        result["__error__"] = {"error": run.error.code, "message": run.error.message}
    return result


def _interrupts(interrupts: Iterable[Interrupt]) -> list[Json]:
    return [{"id": interrupt.id, "value": interrupt.value} for interrupt in interrupts]


def _checkpoint(config: RunnableConfig, thread: Thread) -> Json:
    checkpoint_id = config["configurable"].get("checkpoint_id")
    return {"thread_id": thread.thread_id, "checkpoint_ns": "", "checkpoint_id": checkpoint_id, "checkpoint_map": None}
