"""`docagent process`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from api.cli.command import AsJson, Workspace, command, engine_for


@command
async def process(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files and folders.", readable=False)],
    as_json: AsJson = False,
    workspace: Workspace = "default",
) -> None:
    """Read, check and save documents. Needs no server."""
    async with engine_for(workspace, "submitter") as (engine, caller):
        from api.cli import display
        from graph.batch import process_files
        from services.documents.folders import find_files

        files, records, failed = find_files(paths), [], False
        if not files:
            typer.echo("There are no files there.", err=True)
        with display.progress_bar("Reading", len(files), hidden=as_json and display.console.is_terminal) as advance:
            async for family in process_files(engine, caller, files):
                advance()
                failed = failed or any(record.status in ("refused", "failed") for record in family)
                if as_json:
                    display.show_json(family)
                else:
                    records += family
    if records:
        display.show_outcome(records, workspace)
        display.say("")
        display.say(", ".join(f"{n} {status}" for status, n in Counter(r.status for r in records).most_common()))
    raise typer.Exit(int(failed))
