"""`docagent config`."""

from typing import Annotated

import typer

from api.cli.command import Workspace, backend_for, command

app = typer.Typer(help="Show and set a workspace's policy.", no_args_is_help=True)
Key = Annotated[str, typer.Argument(help="Such as review_threshold or company.names.")]


@app.command()
@command
async def show(workspace: Workspace = "default") -> None:
    """Print the policy as JSON."""
    from services.access.workspaces import get_policy

    async with backend_for(workspace) as (backend, _):
        typer.echo((await get_policy(backend.db, workspace)).model_dump_json(indent=2))


@app.command("set")
@command
async def set_value(
    key: Key,
    values: Annotated[list[str], typer.Argument(metavar="VALUE...", help="Several make a list. JSON works too.")],
    workspace: Workspace = "default",
) -> None:
    """Set one part of the policy."""
    from services.access.workspaces import change_policy

    async with backend_for(workspace) as (backend, caller):
        await change_policy(backend.db, caller, key, values)
    typer.echo(f"Set {key}.")


@app.command()
@command
async def unset(key: Key, workspace: Workspace = "default") -> None:
    """Put one part of the policy back to its default."""
    from services.access.workspaces import change_policy

    async with backend_for(workspace) as (backend, caller):
        await change_policy(backend.db, caller, key, [])
    typer.echo(f"Unset {key}.")
