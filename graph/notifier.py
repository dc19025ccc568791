"""Sends the news that is due. It goes through `send_notification`, so each delivery is among a document's steps."""

import asyncio
from contextlib import suppress

from graph.engine import Engine
from graph.gateway import Gateway
from services.access.callers import Caller
from services.errors import DocagentError, NotFound
from services.notifications import outbox

TOOL = "send_notification"
AT_A_TIME = 32
TROUBLE_PAUSE_SECONDS = 15


async def send_news(engine: Engine) -> None:
    """A worker's duty."""
    try:
        while waiting := await outbox.due(engine.backend.db, AT_A_TIME):
            await _send_all(engine, waiting)
    except DocagentError:
        await asyncio.sleep(TROUBLE_PAUSE_SECONDS)
        raise


async def send_news_before_leaving(engine: Engine, workspace: str) -> None:
    """For a command that has no worker. It stops at trouble: the rest stays queued for a worker or a later command."""
    with suppress(DocagentError):
        while waiting := await outbox.due(engine.backend.db, AT_A_TIME, workspace):
            if not await _send_all(engine, waiting):
                return


async def _send_all(engine: Engine, waiting: list[outbox.Due]) -> bool:
    """Returns whether anything got through."""
    return any(await asyncio.gather(*(_send(engine, each) for each in waiting)))


async def _send(engine: Engine, due: outbox.Due) -> bool:
    gateway = Gateway(engine.backend, engine.tools, Caller(due.workspace, "worker", "notifier"), {TOOL})
    try:
        result = await gateway.call(TOOL, {"document_id": str(due.document_id)}, reason="The document has news.")
    except NotFound:  # deleted meanwhile
        return True
    return bool(result["sent"] or not result["failed"])
