"""`docagent chat`."""

from pathlib import Path
from typing import Annotated

import typer

from api.cli.command import AsRole, Workspace, command, engine_for


@command
async def chat(
    message: Annotated[str | None, typer.Argument(help="Say this and end. Without it, lines are read.")] = None,
    agent: Annotated[Path | None, typer.Option(help="An agent definition, in TOML.")] = None,
    mcp_config: Annotated[Path | None, typer.Option(help="A JSON file with `mcpServers`.")] = None,
    thread: Annotated[str | None, typer.Option(help="The thread to begin or go on with.")] = None,
    workspace: Workspace = "default",
    role: AsRole = "submitter",
) -> None:
    """Talk to the agent. /tools and /call need no model."""
    async with engine_for(workspace, role) as (engine, caller):
        from api.cli.conversation import open_conversation
        from graph.agent.definition import Source

        conversation = await open_conversation(engine, caller, thread, Source(definition=agent, mcp_config=mcp_config))
        if not await conversation.hold(message):
            raise typer.Exit(1)
