"""Puts the service together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI
from mcp.server.fastmcp.server import StreamableHTTPASGIApp
from starlette.datastructures import Headers
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from api.desk.app import add_desk
from api.http import documents, export, learned, policy, splitting, upkeep
from api.http.auth import MCP_PATHS, RequireKey
from api.http.errors import ErrorBody, error_response, handle_errors
from api.http.threads import runs, threads
from graph.engine import Engine
from services.documents.intake import too_large
from services.domain.limits import MAX_FILE_BYTES
from tools_server.transports import http_sessions

MAX_BODY_BYTES = MAX_FILE_BYTES + 64 * 1024  # room for the form around the file
NO_TELEMETRY: Any = {"tracing": False, "metrics": False, "logs": False, "auto_configure": False}


class _Service(FastAPI):
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Starlette would turn away a body that declares itself too large without naming the limit."""
        if query := scope.get("query_string"):  # `?status=&limit=` asks for the defaults
            scope["query_string"] = b"&".join(pair for pair in query.split(b"&") if pair.partition(b"=")[2])
        declared = Headers(scope=scope).get("content-length", "") if scope["type"] == "http" else ""
        if declared.isdecimal() and int(declared) > MAX_BODY_BYTES:
            await error_response(too_large())(scope, receive, send)
        else:
            await super().__call__(scope, receive, send)

    def openapi(self) -> dict[str, Any]:
        description = super().openapi()
        description["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
        return description | {"security": [{"key": []}]}


def create_app(engine: Engine) -> FastAPI:
    mcp = http_sessions(engine.backend)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with mcp.run():
            yield

    app = _Service(
        title="docagent",
        version=version("docagent"),
        lifespan=lifespan,
        docs_url=None,  # both documentation pages load their scripts from a CDN
        redoc_url=None,
        telemetry=NO_TELEMETRY,
        max_body_size=MAX_BODY_BYTES,
        responses={"4XX": {"model": ErrorBody}, "503": {"model": ErrorBody}},
    )
    _equip(app, engine)
    for router in (
        documents.router,
        splitting.router,
        export.router,
        threads.router,
        runs.router,
        policy.router,
        learned.router,
        upkeep.router,
    ):
        app.include_router(router)
    app.router.routes += [Route(path, StreamableHTTPASGIApp(mcp)) for path in MCP_PATHS]
    add_desk(app, FastAPI(openapi_url=None, telemetry=NO_TELEMETRY), engine)
    return app


def create_worker_app(engine: Engine) -> FastAPI:
    """All that a worker serves: /health and /metrics."""
    app = FastAPI(openapi_url=None, telemetry=NO_TELEMETRY)
    _equip(app, engine)
    app.get("/metrics")(upkeep.metrics)
    return app


def _equip(app: FastAPI, engine: Engine) -> None:
    app.state.engine = engine
    app.add_middleware(RequireKey, db=engine.backend.db)
    handle_errors(app)

    @app.get("/health", openapi_extra={"security": []})
    async def health() -> dict[str, str]:
        await engine.backend.db.execute("SELECT")
        return {"status": "ok"}
