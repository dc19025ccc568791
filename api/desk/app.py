"""Puts the desk together."""

from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import RedirectResponse
from fastapi.staticfiles import StaticFiles

from api.desk import inbox, learned, review, run, signing_in
from api.desk.guard import RequireSession
from api.desk.paths import DESK, INBOX
from api.desk.rendering import show_error
from api.http.errors import handle_errors
from graph.engine import Engine


def add_desk(service: FastAPI, desk: FastAPI, engine: Engine) -> None:
    """The desk is an application of its own, with its own way in and its own errors."""
    desk.state.engine = engine
    desk.add_middleware(RequireSession, db=engine.backend.db)
    handle_errors(desk, show_error)
    for router in (signing_in.router, inbox.router, review.router, run.router, learned.router):
        desk.include_router(router)
    desk.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    service.mount(DESK, desk)

    @service.get("/", include_in_schema=False)
    @service.get(DESK, include_in_schema=False)
    async def to_the_inbox() -> RedirectResponse:
        return RedirectResponse(INBOX)
