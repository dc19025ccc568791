"""Outside MCP servers, as the usual `mcpServers` JSON describes them."""

import os
import re
import sys
from contextlib import AsyncExitStack
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AliasChoices, BaseModel, Field, StringConstraints, model_validator

from graph.sessions import ToolSession, connect_remote

ServerName = Annotated[str, StringConstraints(min_length=1, max_length=40)]
PATIENCE = timedelta(hours=1)
"""Of the transport. The gateway keeps the real deadlines."""

_VARIABLE = re.compile(r"\$\{(\w+)\}")


class Server(BaseModel):
    """Keys that other hosts add, such as `autoApprove`, are ignored."""

    command: str | None = None
    args: list[str] = Field(default=[], repr=False)
    env: dict[str, str] = Field(default={}, repr=False)
    cwd: Path = Path()
    url: str | None = Field(default=None, repr=False)
    headers: dict[str, str] = Field(default={}, repr=False)
    type: Literal["stdio", "http", "streamable-http", "streamable_http", "streamableHttp", "sse"] | None = Field(
        default=None, validation_alias=AliasChoices("type", "transport")
    )
    optional: bool = True
    disabled: bool = False

    @model_validator(mode="after")
    def _has_one_address(self) -> Self:
        if (self.command is None) == (self.url is None):
            raise ValueError("give either a command or a url")
        return self

    def connection(self) -> Any:
        """A command inherits only the few variables that any program needs, and none of our keys."""
        if self.command:
            env = {name: _expanded(value) for name, value in self.env.items()}
            command, *args = map(_expanded, (self.command, *self.args))
            return {"transport": "stdio", "command": command, "args": args, "env": env, "cwd": self.cwd}
        transport = {"transport": "sse", "sse_read_timeout": PATIENCE.total_seconds()}
        if self.type != "sse":
            transport = {"transport": "streamable_http", "sse_read_timeout": PATIENCE}
        headers = {name: _expanded(value) for name, value in self.headers.items()}
        return transport | {"url": _expanded(self.url or ""), "headers": headers}


class ServerFile(BaseModel):
    servers: dict[ServerName, Server] = Field(validation_alias=AliasChoices("mcpServers", "servers"))


class OutsideServers(AsyncExitStack):
    """One lasting session for each server that an agent of this process has used."""

    def __init__(self) -> None:
        super().__init__()
        self._sessions: dict[tuple[str, str], ToolSession] = {}

    def session(self, name: str, server: Server) -> ToolSession:
        key = (name, server.model_dump_json())
        if key not in self._sessions:
            self._sessions[key] = ToolSession(name, lambda: connect_remote(server.connection()))
            self.push_async_exit(self._sessions[key])
        return self._sessions[key]


def _expanded(text: str) -> str:
    variables = {"DOCAGENT_PYTHON": sys.executable} | dict(os.environ)
    return _VARIABLE.sub(lambda match: variables.get(match[1], match[0]), text)
