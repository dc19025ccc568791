"""`docagent watch`."""

from contextlib import nullcontext, suppress
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from api.cli.command import ISO_DAY, Workspace, command, engine_for
from api.cli.serve import STOP_SIGNALS

FOLDER_SECONDS = 1
MAILBOX_SECONDS = 30


@command
async def watch(
    source: Annotated[str, typer.Argument(help="A folder, or a mailbox as imaps://USER@HOST/FOLDER.")],
    every: Annotated[
        float | None,
        typer.Option(min=0.05, help=f"Seconds between looks: {FOLDER_SECONDS}, or {MAILBOX_SECONDS} for a mailbox."),
    ] = None,
    quiet: Annotated[float, typer.Option(min=0, help="Seconds for which a file must not have changed.")] = 5,
    since: Annotated[datetime | None, typer.Option(formats=ISO_DAY, help="Leave older mail alone.")] = None,
    worker: Annotated[bool, typer.Option(help="Also work the queue.")] = True,
    workspace: Workspace = "default",
) -> None:
    """Take in what arrives in a folder or a mailbox. Runs until stopped, and changes nothing there."""
    async with engine_for(workspace, "submitter", service=True) as (engine, caller):
        import asyncio

        from graph.worker import working
        from services.inlets.folder import Folder
        from services.inlets.imap import Account
        from services.inlets.mailbox import Mailbox

        backend, is_mailbox = engine.backend, "://" in source
        inlet: Folder | Mailbox
        if is_mailbox:
            password = backend.settings.imap_password
            account = Account.parse(source, password.get_secret_value() if password else None)
            inlet = Mailbox(backend, caller, account, since.date() if since else None)
        else:
            inlet = Folder(backend, caller, Path(source), quiet)

        async def keep_watch() -> None:
            await inlet.recall()
            await inlet.look()  # a wrong name or password ends the command, while somebody is there to see it
            typer.echo(f"docagent is watching {inlet.name}", err=True)
            await inlet.keep_looking(every or (MAILBOX_SECONDS if is_mailbox else FOLDER_SECONDS))

        async with working(engine) if worker else nullcontext():
            watching = asyncio.create_task(keep_watch())
            for stop in STOP_SIGNALS:
                asyncio.get_running_loop().add_signal_handler(stop, watching.cancel)
            with suppress(asyncio.CancelledError):
                await watching
