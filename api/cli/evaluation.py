"""`docagent eval`."""

from __future__ import annotations

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from api.cli.command import AsJson, Workspace, command, settings
from services.errors import Invalid

if TYPE_CHECKING:
    from services.evaluation.figures import Figures
    from services.evaluation.scoring import Miss

SHARES = ("field_accuracy", "line_item_f1", "touchless")


@command
async def evaluate(
    folder: Annotated[
        Path | None,
        typer.Argument(help="Holds files/ and labels.jsonl. Without it: the workspace's reviewed documents."),
    ] = None,
    config: Annotated[Path | None, typer.Option(help="A TOML file that changes settings and policy.")] = None,
    against: Annotated[Path | None, typer.Option(help="Another such file, to compare with.")] = None,
    limit: Annotated[int, typer.Option(min=1, help="How many reviewed documents to take, newest first.")] = 200,
    misses: Annotated[bool, typer.Option("--misses", help="List each value that is wrong or missing.")] = False,
    as_json: AsJson = False,
    workspace: Workspace = "default",
) -> None:
    """Measure accuracy, touchless rate and cost. Writes nothing into live data."""
    current = settings()
    from api.cli import display
    from graph import evaluation
    from services.evaluation.cases import labelled_cases
    from services.evaluation.configurations import configure
    from services.evaluation.live import look_at_live

    with TemporaryDirectory(prefix="docagent-eval-") as copies:
        live = await look_at_live(current, workspace, 0 if folder else limit, Path(copies))
        cases = labelled_cases(folder) if folder else live.reviewed
        if not cases:
            raise Invalid("nothing_reviewed", f"No document in {workspace} has been approved. Name a labelled folder.")
        files = [config, against] if against else [config]
        configurations = [configure(current, live.policy, file) for file in files]
        with display.progress_bar("Evaluating", len(cases) * len(files)) as advance:
            results = [await evaluation.evaluate(cases, each, advance) for each in configurations]
    if as_json:
        display.show_json(results)
    else:
        _show(results, misses=misses)


def _show(results: list[Figures], *, misses: bool) -> None:
    from api.cli.display import say, show_table

    rows = [
        (field.title or name.replace("_", " ").capitalize(), *(_figure(name, getattr(each, name)) for each in results))
        for name, field in type(results[0]).model_fields.items()
        if name not in ("configuration", "misses")
    ]
    show_table(("", *(each.configuration for each in results)), rows)
    for each in results if misses else ():
        say(f"Misses under {each.configuration}", "bold")
        show_table(("File", "Field", "Expected", "Found", "Unattended"), map(_miss_row, each.misses))


def _miss_row(miss: Miss) -> tuple[object, ...]:
    expected = " or ".join(miss.expected) if isinstance(miss.expected, list) else miss.expected
    return miss.file, miss.field, expected, miss.found, "yes" * miss.saved


def _figure(name: str, value: object) -> object:
    return "–" if value is None else f"{value:.1%}" if name in SHARES else value
