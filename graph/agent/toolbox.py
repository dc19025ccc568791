"""The tools that one agent is offered, each with its permission and the gateway that carries its calls."""

import asyncio
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from langchain_core.tools import BaseTool

from graph.agent.definition import Definition, Permission
from graph.agent.outside import OutsideGateway
from graph.agent.servers import OutsideServers
from graph.gateway import Gateway
from graph.sessions import ToolSession
from services.access.callers import Caller
from services.backend import Backend
from services.errors import Away
from services.model.messages import ToolSpec

LONGEST_NAME = 64
LONGEST_DESCRIPTION = 1000
_UNFIT_FOR_A_NAME = re.compile(r"[^A-Za-z0-9_-]")


class Offer(NamedTuple):
    spec: ToolSpec
    permission: Permission
    gateway: Gateway
    bound: Mapping[str, str]


@dataclass
class Toolbox:
    closed: Gateway
    """Allows nothing: it refuses and audits a call to any tool that is not offered."""
    bound: Mapping[str, str]
    """Arguments that we fill in and the model never sees, such as the one document that it may read."""
    offers: dict[str, Offer] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def needs_approval(self, tool: str) -> bool:
        return tool in self.offers and self.offers[tool].permission == "approve"

    async def call(self, tool: str, arguments: dict[str, Any], *, reason: str) -> dict[str, Any]:
        offer = self.offers.get(tool)
        gateway, bound = (offer.gateway, offer.bound) if offer else (self.closed, self.bound)
        return await gateway.call(tool, {**arguments, **bound}, reason=reason)

    def add(self, name: str, tool: BaseTool, permission: Permission, gateway: Gateway) -> None:
        schema = dict(tool.args_schema) if isinstance(tool.args_schema, dict) else {}
        bound = {key: value for key, value in self.bound.items() if key in schema.get("properties", ())}
        spec = ToolSpec(name=name, description=tool.description[:LONGEST_DESCRIPTION], parameters=_lean(schema, bound))
        self.offers[name] = Offer(spec, permission, gateway, bound)


async def open_toolbox(
    backend: Backend,
    ours: ToolSession,
    servers: OutsideServers,
    caller: Caller,
    definition: Definition,
    bound: Mapping[str, str],
) -> Toolbox:
    """Only our own server is believed when it says that a tool merely reads."""
    toolbox = Toolbox(Gateway(backend, ours, caller, ()), bound)
    gateway = Gateway(backend, ours, caller, toolbox.offers)
    for name, tool in (await ours.tools()).items():
        permission = definition.tools.permission(name, harmless=bool((tool.metadata or {}).get("readOnlyHint")))
        if permission != "deny":
            toolbox.add(name, tool, permission, gateway)

    sessions = [servers.session(name, server) for name, server in definition.servers.items()]
    listings = await asyncio.gather(*(session.tools() for session in sessions), return_exceptions=True)
    for session, tools in zip(sessions, listings, strict=True):
        if isinstance(tools, Away) and definition.servers[session.name].optional:
            toolbox.warnings.append(f"The MCP server {session.name} does not answer, so its tools are left out.")
        elif isinstance(tools, BaseException):
            raise tools
        else:
            _add_outside(toolbox, definition, OutsideGateway(backend, session, caller, {}), tools)
    return toolbox


def _add_outside(toolbox: Toolbox, definition: Definition, gateway: OutsideGateway, tools: dict[str, BaseTool]) -> None:
    for own_name, tool in tools.items():
        name = _UNFIT_FOR_A_NAME.sub("_", f"{gateway.session.name}__{own_name}")[:LONGEST_NAME]
        permission = definition.tools.permission(name, harmless=False)
        if name in toolbox.offers:
            toolbox.warnings.append(f"Two tools would be called {name}, so the second is left out.")
        elif permission != "deny":
            gateway.allowed[name] = own_name
            toolbox.add(name, tool, permission, gateway)


def _lean(schema: dict[str, Any], bound: Mapping[str, str]) -> dict[str, Any]:
    """Without bound arguments, and without titles, which only repeat the names at the price of tokens."""
    properties = {
        name: {key: value for key, value in spec.items() if key != "title"} if isinstance(spec, dict) else spec
        for name, spec in schema.get("properties", {}).items()
        if name not in bound
    }
    required = [name for name in schema.get("required", ()) if name not in bound]
    untitled = {key: value for key, value in schema.items() if key != "title"}
    return untitled | {"type": "object", "properties": properties, "required": required}
