"""One lasting MCP session for each server, with its tools as the adapters make them. Only this module imports those."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from contextvars import Context, ContextVar
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import anyio
import structlog
from langchain_core.tools import BaseTool, StructuredTool
from langchain_mcp_adapters.interceptors import MCPToolCallRequest, MCPToolCallResult
from langchain_mcp_adapters.sessions import Connection, create_session
from langchain_mcp_adapters.tools import load_mcp_tools
from mcp import ClientSession, McpError, types

from services.errors import Away, DocagentError
from tools_server.protocol import error_of

Connect = Callable[[], AbstractAsyncContextManager[ClientSession]]
CONNECT_SECONDS = 30
SESSION_LOST = (types.CONNECTION_CLOSED, 32600)  # the second is how the HTTP client reports a forgotten session

log = structlog.get_logger()
_sending: ContextVar[tuple[dict[str, Any], dict[str, Any]]] = ContextVar("sending")
"""Arguments and `_meta` go around the adapter, which would drop an argument named `config` or `runtime`."""


@asynccontextmanager
async def connect_remote(connection: Connection) -> AsyncIterator[ClientSession]:
    async with create_session(connection) as session:
        await session.initialize()
        yield session


class ToolAnswer(NamedTuple):
    text: str
    structured: dict[str, Any]


@dataclass
class _Link:
    """One attempt to be connected."""

    tools: dict[str, BaseTool] | None = None
    settled: asyncio.Event = field(default_factory=asyncio.Event)
    calls: set[anyio.CancelScope] = field(default_factory=set)


class ToolSession:
    """Connects on first use, and again after a break. A session per call would cost more than the tools do."""

    def __init__(self, name: str, connect: Connect) -> None:
        self.name = name
        self._connect = connect
        self._link = _Link()
        self._holder: asyncio.Task[None] | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._holder:
            self._holder.cancel()
            await asyncio.wait([self._holder])

    async def tools(self) -> dict[str, BaseTool]:
        if self._holder is None or self._holder.done():
            self._link = _Link()
            self._holder = asyncio.create_task(self._hold(self._link), context=Context())
        link = self._link
        with anyio.move_on_after(CONNECT_SECONDS):
            await link.settled.wait()
        if link.tools is None:
            self._holder.cancel()
            raise self._away()
        return link.tools

    async def invoke(self, name: str, arguments: dict[str, Any], meta: dict[str, Any]) -> ToolAnswer:
        """Raises the tool's error, or Away if the session breaks."""
        tool, link = (await self.tools())[name], self._link
        _sending.set((arguments, meta))
        with anyio.CancelScope() as call:
            link.calls.add(call)
            try:
                return await _call(tool)
            except (anyio.BrokenResourceError, anyio.ClosedResourceError):
                self._drop(link)
            except McpError as error:
                if error.error.code not in SESSION_LOST:
                    raise DocagentError("tool_error", error.error.message) from error
                self._drop(link)
            finally:
                link.calls.discard(call)
        raise self._away()

    async def _hold(self, link: _Link) -> None:
        try:
            async with self._connect() as session:
                tools = await load_mcp_tools(session, tool_interceptors=[_Sender(session)], handle_tool_errors=False)
                link.tools = {tool.name: tool for tool in tools}
                link.settled.set()
                await anyio.sleep_forever()
        except Exception:
            log.warning("MCP session ended", server=self.name, exc_info=True)
        finally:
            link.tools = None
            link.settled.set()
            for call in link.calls:
                call.cancel()

    def _drop(self, link: _Link) -> None:
        if self._holder and link is self._link:
            self._holder.cancel()

    def _away(self) -> Away:
        return Away("tools_away", f"The MCP server {self.name} does not answer. Check its address and key.")


async def _call(tool: BaseTool) -> ToolAnswer:
    """Awaits the adapter's own function. `ainvoke` would double the cost, with callbacks and reflection."""
    assert isinstance(tool, StructuredTool) and tool.coroutine
    blocks, artifact = await tool.coroutine()
    text = "".join(block["text"] for block in blocks if block["type"] == "text")
    return ToolAnswer(text, artifact["structured_content"] if artifact else {})


@dataclass
class _Sender:
    """The innermost interceptor. It adds `_meta`, and spares each result the client's slow JSON schema check."""

    session: ClientSession

    async def __call__(
        self, request: MCPToolCallRequest, handler: Callable[[MCPToolCallRequest], Awaitable[MCPToolCallResult]]
    ) -> MCPToolCallResult:
        arguments, ours = _sending.get()
        meta = types.RequestParams.Meta(**ours) if ours else None
        params = types.CallToolRequestParams(name=request.name, arguments=arguments, _meta=meta)
        call = types.ClientRequest.model_construct(types.CallToolRequest(params=params))
        result = await self.session.send_request(call, types.CallToolResult)
        if result.isError:
            raise error_of(result)
        return result
