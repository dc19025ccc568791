"""`docagent export`."""

from __future__ import annotations

import os
import sys
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from api.cli.command import ISO_DAY, Workspace, backend_for, command
from services.errors import Conflict, Invalid, NotFound

if TYPE_CHECKING:
    from services.export.selection import Export

SUFFIXES = {".csv": "csv", ".xlsx": "xlsx", ".jsonl": "jsonl"}


@command
async def export(
    file: Annotated[Path | None, typer.Argument(help="A .csv, .xlsx or .jsonl file. Without one: stdout.")] = None,
    format: Annotated[Literal["csv", "xlsx", "jsonl"] | None, typer.Option(help="If the name does not say.")] = None,
    lines: Annotated[bool, typer.Option("--lines", help="A row for each line item. A workbook has both.")] = False,
    new: Annotated[bool, typer.Option("--new", help="Only what no earlier --new has given.")] = False,
    batch: Annotated[int | None, typer.Option(help="What an earlier --new gave, again.")] = None,
    date_from: Annotated[datetime | None, typer.Option("--from", formats=ISO_DAY, help="By issue date.")] = None,
    date_to: Annotated[datetime | None, typer.Option("--to", formats=ISO_DAY)] = None,
    vendor: Annotated[str, typer.Option(help="Words of the vendor's name, or its tax number.")] = "",
    query: Annotated[str, typer.Option(help="Only documents with these words.")] = "",
    types: Annotated[list[str] | None, typer.Option("--type", help="In place of the payable types.")] = None,
    status: Annotated[str, typer.Option(help="In place of completed. Such values are not checked.")] = "completed",
    decimal_comma: Annotated[bool, typer.Option("--decimal-comma", help="CSV with 1,50 and semicolons.")] = False,
    workspace: Workspace = "default",
) -> None:
    """Write completed payable documents as CSV, XLSX or JSON Lines."""
    from services.export.selection import Wanted, open_export

    chosen = format or (SUFFIXES.get(file.suffix.lower()) if file else "csv")
    if chosen is None:
        raise Invalid("invalid_export", f"End the file's name with one of {', '.join(SUFFIXES)}, or give --format.")
    if file and not file.parent.is_dir():
        raise NotFound("folder_not_found", f"There is no folder {file.parent}.")
    if new and file and file.exists():
        raise Conflict("file_exists", f"{file} exists, and may hold documents that --new will not give again.")
    wanted = Wanted.model_validate(
        {"format": chosen, "rows": "lines" if lines else "documents", "decimal_comma": decimal_comma}
        | {"new": new, "batch": batch, "status": status, "q": query, "vendor": vendor}
        | {"date_from": date_from, "date_to": date_to}
        | ({"type": types} if types else {})
    )
    async with backend_for(workspace) as (backend, caller), open_export(backend.db, caller, wanted) as opened:
        await (_save(opened, file) if file else _print(opened))
        await opened.delivered()
    as_batch = f" as batch {opened.batch}" if opened.batch else ""
    typer.echo(f"Exported {opened.count} document{'' if opened.count == 1 else 's'}{as_batch}.", err=True)
    if opened.amended:
        typer.echo(f"{opened.amended} of them amend an earlier batch: see the column `amendment`.", err=True)


async def _print(opened: Export) -> None:
    async for chunk in opened.chunks():
        sys.stdout.buffer.write(chunk)
    sys.stdout.buffer.flush()


async def _save(opened: Export, file: Path) -> None:
    """The file appears whole or not at all."""
    partial = file.with_name(f".{file.name}.{os.getpid()}.part")
    try:
        with partial.open("wb") as output:
            async for chunk in opened.chunks():
                output.write(chunk)
            output.flush()
            os.fsync(output.fileno())
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)
