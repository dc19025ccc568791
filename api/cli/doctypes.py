"""`docagent types`."""

from pathlib import Path
from typing import Annotated

import typer

from api.cli.command import Workspace, backend_for, command

app = typer.Typer(help="Add, list and remove your own document types.", no_args_is_help=True)


@app.command()
@command
async def add(
    file: Annotated[Path, typer.Argument(help="A schema, in TOML.")], workspace: Workspace = "default"
) -> None:
    """Add a type, or replace the one of the same name."""
    from services.access.workspaces import change_policy
    from services.doctypes.files import read_schema

    schema = read_schema(file)
    async with backend_for(workspace) as (backend, caller):
        await change_policy(
            backend.db, caller, f"document_types.{schema.name}", [schema.model_dump_json(exclude={"name"})]
        )
    typer.echo(f"Added {schema.name}.")


@app.command("list")
@command
async def list_types(workspace: Workspace = "default") -> None:
    """List the workspace's own types. A star marks a required field."""
    from api.cli.display import show_table
    from services.access.workspaces import get_policy

    async with backend_for(workspace) as (backend, _):
        types = (await get_policy(backend.db, workspace)).document_types
    show_table(
        ("Type", "Fields", "Rules"),
        (
            (
                name,
                ", ".join(field + "*" * (field in schema.required) for field in schema.fields),
                "; ".join(rule.check for rule in schema.rules),
            )
            for name, schema in types.items()
        ),
    )


@app.command()
@command
async def remove(name: str, workspace: Workspace = "default") -> None:
    """Remove a type. Documents that were saved under it stay as they are."""
    from services.access.workspaces import change_policy

    async with backend_for(workspace) as (backend, caller):
        await change_policy(backend.db, caller, f"document_types.{name}", [])
    typer.echo(f"Removed {name}.")
