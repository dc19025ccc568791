"""The three ways to the one server: in process, over stdio and over streamable HTTP."""

import os
from contextlib import AbstractAsyncContextManager

import anyio
from mcp import ClientSession
from mcp.server.stdio import stdio_server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.shared.memory import create_connected_server_and_client_session

from services.access.callers import Caller
from services.backend import Backend
from tools_server.server import build_server


def connect_in_process(backend: Backend, caller: Caller) -> AbstractAsyncContextManager[ClientSession]:
    return create_connected_server_and_client_session(build_server(backend, caller))


class _Interruptible(anyio.AsyncFile[str]):
    """The SDK's own reader holds up a stop until the host writes its next line."""

    async def readline(self) -> str:
        return await anyio.to_thread.run_sync(self.wrapped.readline, abandon_on_cancel=True)


async def serve_stdio(backend: Backend, caller: Caller) -> None:
    server = build_server(backend, caller)
    stdin = _Interruptible(os.fdopen(0, encoding="utf-8", errors="replace", closefd=False))
    async with stdio_server(stdin) as (reader, writer):
        await server.run(reader, writer, server.create_initialization_options())


def http_sessions(backend: Backend) -> StreamableHTTPSessionManager:
    """Stateless, so any replica can answer. Whoever mounts it puts the request's Caller in `state.caller`."""
    return StreamableHTTPSessionManager(build_server(backend), stateless=True, json_response=True)
