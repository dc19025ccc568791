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
        from rich.console import Console
        from rich.progress import MofNCompleteColumn, Progress

        from api.cli import display
        from graph.batch import process_files
        from services.documents.folders import find_files

        files, records, failed = find_files(paths), [], False
        if not files:
            typer.echo("There are no files there.", err=True)
        errors = Console(stderr=True)
        hidden = not errors.is_terminal or (as_json and display.console.is_terminal)
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        with Progress(*columns, console=errors, transient=True, redirect_stdout=False, disable=hidden) as progress:
            bar = progress.add_task("Reading", total=len(files))
            async for family in process_files(engine, caller, files):
                progress.advance(bar)
                failed = failed or any(record.status in ("refused", "failed") for record in family)
                if as_json:
                    display.show_json(family)
                else:
                    records += family
    if records:
        display.show_records(records)
        display.show_attention(records, workspace)
        display.say("")
        display.say(", ".join(f"{n} {status}" for status, n in Counter(r.status for r in records).most_common()))
    raise typer.Exit(int(failed))
