"""What every command shares: options, the event loop, the backend, and errors as a sentence and an exit code."""

from __future__ import annotations

import functools
import gc
import getpass
import logging
import signal
import sys
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Annotated, Any, Literal, ParamSpec

import typer

from services.errors import DocagentError, Invalid, describe

if TYPE_CHECKING:
    from graph.engine import Engine
    from services.access.callers import Caller, Role
    from services.backend import Backend
    from services.settings import Settings

Params = ParamSpec("Params")

YOUNG_OBJECTS = 20_000
"""Between garbage collections. At Python's 700, they take a good part of both start-up and a run."""

ISO_DAY = ["%Y-%m-%d"]

Workspace = Annotated[str, typer.Option(help="The workspace to act in.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, one value a line.")]
AsRole = Annotated[Literal["submitter", "reviewer", "admin"], typer.Option(help="The role to act with.")]
ThreadId = Annotated[str, typer.Argument(metavar="THREAD_ID")]


def command(body: Callable[Params, Coroutine[Any, Any, None]]) -> Callable[Params, None]:
    @functools.wraps(body)
    def run(*args: Params.args, **kwargs: Params.kwargs) -> None:
        gc.set_threshold(YOUNG_OBJECTS)
        _leave_as_on_ctrl_c()
        import psycopg
        import uvloop
        from pydantic import ValidationError

        try:
            uvloop.run(body(*args, **kwargs))
        except DocagentError as error:
            sys.exit(f"Error: {error.message} [{error.code}]")
        except ValidationError as error:
            sys.exit(f"Error: {describe(error.errors())} [invalid_value]")
        except psycopg.OperationalError:
            sys.exit("Error: Postgres does not answer. Run the command again once it does. [database_away]")
        except BrokenPipeError:
            raise
        except OSError as error:
            sys.exit(f"Error: {error.filename}: {error.strerror}." if error.filename else f"Error: {error}")

    return run


def _leave_as_on_ctrl_c() -> None:
    """A command that is terminated, or loses its terminal, would otherwise leave the embedded Postgres running."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for stop in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(stop) == signal.SIG_DFL:  # nohup has its way
            signal.signal(stop, lambda *_: signal.raise_signal(signal.SIGINT))


def json_object(typed: str) -> dict[str, object]:
    from pydantic_core import from_json

    try:
        return dict(**from_json(typed.encode(errors="surrogateescape"), allow_inf_nan=False))
    except (ValueError, TypeError) as error:
        raise Invalid("invalid_arguments", 'Give a JSON object, such as {"query": "toner"}.') from error


def settings(*, service: bool = False) -> Settings:
    """A service logs what it does. Other commands log only what goes wrong, unless DOCAGENT_LOG_LEVEL says more."""
    from services.logs import configure_logs
    from services.settings import load_settings

    loaded = load_settings()
    is_quiet = not service and "log_level" not in loaded.model_fields_set
    configure_logs("warning" if is_quiet else loaded.log_level)
    if is_quiet:  # it would list each connection that Ctrl-C cuts
        logging.getLogger("psycopg").setLevel(logging.ERROR)
    return loaded


@asynccontextmanager
async def backend_for(workspace: str, role: Role = "admin") -> AsyncIterator[tuple[Backend, Caller]]:
    from services.backend import open_backend

    async with open_backend(settings()) as backend:
        yield backend, await local_caller(backend, workspace, role)


@asynccontextmanager
async def engine_for(
    workspace: str, role: Role = "admin", *, service: bool = False
) -> AsyncIterator[tuple[Engine, Caller]]:
    loaded = settings(service=service)
    from graph.engine import open_engine

    async with open_engine(loaded) as engine:
        yield engine, await local_caller(engine.backend, workspace, role)


async def local_caller(backend: Backend, workspace: str, role: Role) -> Caller:
    """Whoever can open the database needs no key."""
    from services.access.callers import Caller
    from services.access.workspaces import ensure_workspace

    if await ensure_workspace(backend.db, workspace) and workspace != "default":
        typer.echo(f"There was no workspace {workspace}, so it is new and empty.", err=True)
    try:
        user = getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        user = "someone"
    return Caller(workspace, role, actor=f"{user} (command line)")
