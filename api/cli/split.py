"""`docagent review split`."""

from typing import Annotated

import typer

from api.cli.command import AsJson, ThreadId, Workspace, command, engine_for
from services.errors import Conflict


@command
async def split(
    thread_id: ThreadId,
    first_pages: Annotated[list[int], typer.Argument(metavar="PAGE...", help="Where each document begins.")],
    as_json: AsJson = False,
    workspace: Workspace = "default",
) -> None:
    """Split a file that holds several documents, and read each."""
    async with engine_for(workspace, "reviewer") as (engine, caller):
        from api.cli import display
        from graph.batch import finish_family
        from services.documents.splitting import split_by_hand
        from services.runs.threads import get_thread

        document_id = (await get_thread(engine.backend.db, caller, thread_id)).document_id
        if document_id is None:
            raise Conflict("no_document", f"Thread {thread_id} has no document.")
        await split_by_hand(engine.backend, caller, document_id, first_pages)
        records = await finish_family(engine, caller, document_id)
    display.show_outcome(records, workspace, as_json=as_json)
