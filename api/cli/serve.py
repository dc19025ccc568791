"""`docagent serve` and `docagent worker`."""

import signal
from contextlib import nullcontext
from typing import Annotated

import typer

from api.cli.command import command, settings

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


@command
async def serve(
    host: str = "127.0.0.1",
    port: int = 8000,
    worker: Annotated[bool, typer.Option(help="Also work the queue.")] = True,
) -> None:
    """Serve the API, the review pages and /mcp."""
    loaded = settings(service=True)
    import uvicorn

    from api.http.app import create_app
    from graph.engine import open_engine
    from graph.worker import working

    async with open_engine(loaded) as engine, working(engine) if worker else nullcontext():
        config = uvicorn.Config(
            create_app(engine),
            host=host,
            port=port,
            log_config=None,
            access_log=False,
            ws="none",
            timeout_keep_alive=75,
            timeout_graceful_shutdown=int(loaded.drain_seconds),
        )
        server = uvicorn.Server(config)
        for stop in STOP_SIGNALS:  # uvicorn raises the signal again when it is done, and we have yet to drain
            signal.signal(stop, server.handle_exit)
        listener = config.bind_socket()
        listener.listen()
        typer.echo(f"docagent is serving on http://{host}:{listener.getsockname()[1]}", err=True)
        await server.serve([listener])


@command
async def worker() -> None:
    """Work the queue until stopped. Start as many as you like."""
    loaded = settings(service=True)
    import asyncio

    from graph.engine import open_engine
    from graph.worker import working

    stopping = asyncio.Event()
    for stop in STOP_SIGNALS:
        asyncio.get_running_loop().add_signal_handler(stop, stopping.set)
    async with open_engine(loaded) as engine, working(engine):
        typer.echo("docagent is working the queue", err=True)
        await stopping.wait()
