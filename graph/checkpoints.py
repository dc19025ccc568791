"""Reads a thread's checkpoints."""

from langchain_core.runnables import RunnableConfig
from langgraph.types import StateSnapshot

from graph.engine import Engine
from services.runs.runs import DOCUMENT_ASSISTANT
from services.runs.threads import Thread


async def get_state(engine: Engine, thread: Thread, checkpoint_id: str | None = None) -> StateSnapshot:
    async with engine.backend.db.connection() as connection:
        graph = engine.assistants[thread.assistant or DOCUMENT_ASSISTANT].on(connection)
        return await graph.aget_state(_at(thread, checkpoint_id))


async def get_history(
    engine: Engine,
    thread: Thread,
    *,
    limit: int | None = None,
    before: str | None = None,
    metadata: dict[str, object] | None = None,
) -> list[StateSnapshot]:
    """Newest first."""
    async with engine.backend.db.connection() as connection:
        graph = engine.assistants[thread.assistant or DOCUMENT_ASSISTANT].on(connection)
        history = graph.aget_state_history(
            _at(thread, None), limit=limit, before=_at(thread, before) if before else None, filter=metadata
        )
        return [snapshot async for snapshot in history]


def _at(thread: Thread, checkpoint_id: str | None) -> RunnableConfig:
    return {"configurable": {"thread_id": str(thread.id)} | ({"checkpoint_id": checkpoint_id} if checkpoint_id else {})}
