"""Every page needs a session, and every change that session's token. Both are checked before the body is read."""

from dataclasses import dataclass
from secrets import compare_digest

import psycopg
from fastapi import Request
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from api.desk.paths import SIGN_IN, STATIC
from api.desk.rendering import show_error
from services.access import sessions
from services.db.pool import Queries
from services.errors import DocagentError, Forbidden

COOKIE = "docagent_session"
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


@dataclass
class RequireSession:
    app: ASGIApp
    db: Queries

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_static = scope["path"].startswith(STATIC)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in (HEADERS | {"Cache-Control": "no-cache" if is_static else "no-store"}).items():
                    headers.setdefault(name, value)
            await send(message)

        request, answer = Request(scope), self.app
        try:
            if not is_static and scope["path"] != SIGN_IN:
                await self._admit(request)
        except (DocagentError, psycopg.OperationalError) as error:
            answer = show_error(request, error)
        await answer(scope, receive, send_with_headers)

    async def _admit(self, request: Request) -> None:
        secret = request.cookies.get(COOKIE, "")
        request.state.caller = await sessions.resume(self.db, secret)
        request.state.csrf = token = sessions.csrf_token(secret)
        sent = request.headers.get("x-csrf-token", "")
        if request.method not in ("GET", "HEAD") and not compare_digest(sent.encode(), token.encode()):
            raise Forbidden("stale_page", "This page belongs to another sign-in. Load it again.")
