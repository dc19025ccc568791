"""`docagent mcp`, `tools` and `call`."""

import os
from typing import Annotated

import typer

from api.cli.command import AsJson, AsRole, Workspace, backend_for, command
from services.errors import Invalid


@command
async def mcp(workspace: Workspace = "default", role: AsRole = "submitter") -> None:
    """Serve the tools over stdio, for any MCP host."""
    from tools_server.transports import serve_stdio

    async with backend_for(workspace, role) as (backend, caller):
        await serve_stdio(backend, caller)


def tools(as_json: AsJson = False) -> None:
    """List the tools."""
    from api.cli.display import show_json, show_table
    from tools_server.tools import TOOLS

    described = [tool.describe() for tool in TOOLS.values()]
    if as_json:
        show_json(tool.model_dump(exclude_none=True) for tool in described)
        return
    show_table(
        ("Tool", "Kind", "Does"),
        (
            (
                tool.name,
                "read" if TOOLS[tool.name].annotations.readOnlyHint else "write",
                (tool.description or "").split("\n")[0],
            )
            for tool in described
        ),
    )


@command
async def call(
    tool: str,
    arguments: Annotated[str, typer.Argument(metavar="JSON")] = "{}",
    workspace: Workspace = "default",
    role: AsRole = "submitter",
) -> None:
    """Call one tool, with no model."""
    from pydantic_core import from_json, to_json

    from tools_server.protocol import error_of
    from tools_server.transports import connect_in_process

    try:
        parsed = dict(**from_json(os.fsencode(arguments)))
    except (ValueError, TypeError) as error:
        raise Invalid(
            "invalid_arguments", 'Give the arguments as a JSON object, such as \'{"query": "toner"}\'.'
        ) from error
    async with backend_for(workspace, role) as (backend, caller), connect_in_process(backend, caller) as session:
        result = await session.call_tool(tool, parsed)
    if result.isError:
        raise error_of(result)
    typer.echo(to_json(result.structuredContent, indent=2))
