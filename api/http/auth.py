"""Every request needs a key unless its path is listed here or is the desk's. The check precedes the body."""

from dataclasses import dataclass
from typing import Annotated

import psycopg
from fastapi import Depends, Request
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from api.desk.paths import is_desk
from api.http.errors import error_response
from graph.engine import Engine
from services.access.callers import Caller
from services.access.keys import authenticate
from services.backend import Backend
from services.db.pool import Queries
from services.errors import DocagentError, Forbidden

OPEN_PATHS = frozenset({"/health", "/openapi.json"})
MCP_PATHS = ("/mcp", "/mcp/")


@dataclass
class RequireKey:
    app: ASGIApp
    db: Queries

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["path"] not in OPEN_PATHS and not is_desk(scope["path"]):
            try:
                scope.setdefault("state", {})["caller"] = await self._caller(scope)
            except (DocagentError, psycopg.OperationalError) as error:
                await error_response(error)(scope, receive, send)
                return
        await self.app(scope, receive, send)

    async def _caller(self, scope: Scope) -> Caller:
        headers = Headers(scope=scope)
        scheme, _, token = headers.get("authorization", "").partition(" ")
        caller = await authenticate(
            self.db, token.strip() if scheme.lower() == "bearer" else headers.get("x-api-key", "")
        )
        if caller.role == "worker" and scope["path"] not in MCP_PATHS:
            raise Forbidden("forbidden", "A worker key is for /mcp only.")
        return caller


@dataclass(frozen=True)
class Visit:
    """What a route works with."""

    engine: Engine
    caller: Caller

    @property
    def backend(self) -> Backend:
        return self.engine.backend

    @property
    def db(self) -> Queries:
        return self.engine.backend.db


async def _visit(request: Request) -> Visit:
    return Visit(request.app.state.engine, request.state.caller)


CurrentVisit = Annotated[Visit, Depends(_visit)]
