"""`docagent review`."""

import json
from typing import Annotated

import typer

from api.cli.command import AsJson, ThreadId, Workspace, backend_for, command, engine_for
from api.cli.runs import document_on, run_and_show
from services.errors import Conflict, Invalid

app = typer.Typer(help="List and decide what waits for a person.", no_args_is_help=True)

Comment = Annotated[str, typer.Option(help="Kept with the decision.")]
Interrupt = Annotated[str | None, typer.Option(help="The review's id. Needed for any but a thread's first review.")]


@app.command("list")
@command
async def list_reviews(as_json: AsJson = False, workspace: Workspace = "default") -> None:
    """List the open reviews, oldest first, with their reasons."""
    from api.cli import display
    from services.documents.search import Search, search_all
    from services.reviews.approvals import open_approvals

    async with backend_for(workspace) as (backend, caller):
        records = [record async for record in search_all(backend.db, caller, Search(status="waiting_human"))][::-1]
        calls = await open_approvals(backend.db, caller)
    if as_json:
        display.show_json([*records, *calls])
        return
    if records:
        display.show_outcome(records, workspace)
    for call in calls:
        display.say(f"Thread {call.thread_id}, interrupt {call.interrupt_id}: {call.reason.message}", "yellow")
    if not (records or calls):
        display.say("Nothing waits for a person.")


@app.command()
@command
async def approve(
    thread_id: ThreadId,
    corrections: Annotated[
        list[str] | None, typer.Option("--set", metavar="FIELD=VALUE", help="A correction. No value clears the field.")
    ] = None,
    skip_erp: Annotated[bool, typer.Option("--skip-erp", help="Complete what the ERP has refused, unsent.")] = False,
    comment: Comment = "",
    interrupt: Interrupt = None,
    as_json: AsJson = False,
    workspace: Workspace = "default",
) -> None:
    """Accept a document, with any corrections, and save it."""
    changes = dict(map(_correction, corrections or ()))
    decision = {"decision": "approve", "corrections": changes, "comment": comment, "skip_erp": skip_erp}
    await _decide(workspace, thread_id, interrupt, decision, as_json=as_json)


@app.command()
@command
async def reject(
    thread_id: ThreadId,
    comment: Comment = "",
    interrupt: Interrupt = None,
    as_json: AsJson = False,
    workspace: Workspace = "default",
) -> None:
    """Turn a document down. Nothing is saved."""
    await _decide(workspace, thread_id, interrupt, {"decision": "reject", "comment": comment}, as_json=as_json)


@app.command()
@command
async def retry(
    thread_id: ThreadId, interrupt: Interrupt = None, as_json: AsJson = False, workspace: Workspace = "default"
) -> None:
    """Have a document read again."""
    await _decide(workspace, thread_id, interrupt, {"decision": "retry"}, as_json=as_json)


@app.command()
@command
async def split(
    thread_id: ThreadId,
    first_pages: Annotated[list[int], typer.Argument(metavar="PAGE...", help="Where each document begins.")],
    as_json: AsJson = False,
    workspace: Workspace = "default",
) -> None:
    """Split a file that holds several documents, and read each."""
    from services.documents.splitting import split_by_hand

    async with engine_for(workspace, "reviewer") as (engine, caller):
        await split_by_hand(engine.backend, caller, await document_on(engine, caller, thread_id), first_pages)
        await run_and_show(engine, caller, thread_id, as_json=as_json)


def _correction(text: str) -> tuple[str, object]:
    name, equals, value = text.partition("=")
    if not equals:
        raise Invalid("invalid_correction", f"Write a correction as FIELD=VALUE, not as {text}.")
    if name.strip() != "line_items" or not value:
        return name.strip(), value or None
    try:
        return "line_items", json.loads(value)
    except ValueError as error:
        raise Invalid("invalid_correction", f"line_items takes a JSON list: {error}.") from error


async def _decide(workspace: str, thread_id: str, interrupt: str | None, decision: object, *, as_json: bool) -> None:
    from services.reviews.decisions import decide

    async with engine_for(workspace, "reviewer") as (engine, caller):
        try:
            await decide(engine.backend, caller, thread_id, {interrupt: decision} if interrupt else decision)
        except Conflict as error:
            if error.code == "interrupt_id_required":
                error.message += " Give it as --interrupt ID."
            raise
        await run_and_show(engine, caller, thread_id, as_json=as_json)
