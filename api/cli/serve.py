"""`docagent serve` and `docagent worker`."""

import signal
import socket
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from api.cli.command import command, settings
from api.cli.sign_in import invite
from services.errors import Unavailable

if TYPE_CHECKING:
    from fastapi import FastAPI

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
LAST_PORT = 65535


@command
async def serve(
    host: str = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=LAST_PORT, help="With 0, any that is free.")] = 8000,
    worker: Annotated[bool, typer.Option(help="Also work the queue.")] = True,
) -> None:
    """Serve the API, the review pages and /mcp."""
    loaded = settings(service=True)
    from api.http.app import create_app
    from graph.engine import open_engine
    from graph.worker import working

    async with open_engine(loaded) as engine, working(engine) if worker else nullcontext():
        await _listen(
            create_app(engine), host, port, loaded.drain_seconds, "docagent is", partial(invite, engine.backend)
        )


@command
async def worker(
    metrics_port: Annotated[int | None, typer.Option(min=0, max=LAST_PORT, help="Serve /metrics and /health.")] = None,
    metrics_host: str = "127.0.0.1",
) -> None:
    """Work the queue until stopped. Start as many as you like."""
    loaded = settings(service=True)
    import asyncio

    from graph.engine import open_engine
    from graph.worker import working

    stopping = asyncio.Event()
    for stop in STOP_SIGNALS:
        asyncio.get_running_loop().add_signal_handler(stop, stopping.set)
    async with open_engine(loaded) as engine, working(engine):
        if metrics_port is None:
            typer.echo("docagent is working the queue", err=True)
            await stopping.wait()
        elif not stopping.is_set():
            from api.http.app import create_worker_app

            app = create_worker_app(engine)
            await _listen(app, metrics_host, metrics_port, loaded.drain_seconds, "docagent is working the queue, and")


async def _listen(
    app: "FastAPI",
    host: str,
    port: int,
    drain_seconds: float,
    greeting: str,
    when_listening: Callable[[str], Awaitable[None]] | None = None,
) -> None:
    """Returns after a stop signal, once the requests under way are answered."""
    import uvicorn

    config = uvicorn.Config(
        app,
        host=host,
        port=port,
        log_config=None,
        access_log=False,
        ws="none",
        timeout_keep_alive=75,
        timeout_graceful_shutdown=int(drain_seconds),
    )
    server = uvicorn.Server(config)
    for stop in STOP_SIGNALS:  # uvicorn raises the signal again when it is done, and we have yet to drain
        signal.signal(stop, server.handle_exit)
    family, shown = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        message = f"{error.strerror}. Choose another port or host, or stop what listens there."
        raise Unavailable("cannot_listen", message) from error
    url = f"http://{shown}:{listener.getsockname()[1]}"
    typer.echo(f"{greeting} serving on {url}", err=True)
    if when_listening:
        await when_listening(url)
    await server.serve([listener])
