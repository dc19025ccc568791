"""`docagent sign-in`, and the link that `serve` prints."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from api.cli.command import AsRole, Workspace, backend_for, command, local_caller
from api.desk.paths import sign_in_link

if TYPE_CHECKING:
    from services.backend import Backend


@command
async def sign_in(
    url: Annotated[str | None, typer.Option(help="Where the server is, if not at the policy's desk_url.")] = None,
    workspace: Workspace = "default",
    role: AsRole = "admin",
) -> None:
    """Print a link that signs one person in to the review desk, once."""
    from services.access.sessions import create_link
    from services.access.workspaces import get_policy

    async with backend_for(workspace, role) as (backend, caller):
        url = url or (await get_policy(backend.db, workspace)).desk_url or "http://127.0.0.1:8000"
        typer.echo(sign_in_link(url, await create_link(backend.db, caller)))


async def invite(backend: Backend, url: str) -> None:
    """The link is a secret, so it is shown on a terminal only: anything else may be a log."""
    from services.access.sessions import create_link

    url = url.replace("//0.0.0.0:", "//127.0.0.1:")
    if sys.stderr.isatty():
        secret = await create_link(backend.db, await local_caller(backend, "default", "admin"))
        typer.echo(f"Open the review desk (the link works once): {sign_in_link(url, secret)}", err=True)
    else:
        typer.echo(f"For a one-time link to the review desk, run: docagent sign-in --url {url}", err=True)
