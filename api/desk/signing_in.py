"""Signing in and out."""

from urllib.parse import urlsplit

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from api.desk.guard import COOKIE
from api.desk.paths import DESK, INBOX
from api.desk.rendering import page
from api.http.auth import CurrentVisit
from services.access import sessions
from services.domain.record import Problem
from services.errors import Forbidden, Unauthenticated

LONGEST_FORM_FIELD = 4096

router = APIRouter()


@router.get("/sign-in")
async def sign_in_page(request: Request, next: str = INBOX) -> Response:
    return page(request, "sign_in.html", next=next, problem=None)


@router.post("/sign-in")
async def sign_in(request: Request) -> Response:
    _require_own_form(request)
    form = await request.form(max_files=0, max_fields=3, max_part_size=LONGEST_FORM_FIELD)
    key, link, wanted = (str(form.get(name, "")).strip() for name in ("key", "link", "next"))
    db = request.app.state.engine.backend.db
    try:
        secret = await (sessions.sign_in_with_link(db, link) if link else sessions.sign_in_with_key(db, key))
    except (Unauthenticated, Forbidden) as error:
        return page(request, "sign_in.html", error.status, next=wanted, problem=Problem.of(error))
    response = RedirectResponse(wanted if wanted.startswith(INBOX) else INBOX, 303)
    is_secure = request.headers.get("origin", str(request.url)).startswith("https:")
    response.set_cookie(COOKIE, secret, path=DESK, httponly=True, samesite="lax", secure=is_secure)
    return response


@router.post("/sign-out", status_code=204)
async def sign_out(request: Request, response: Response, visit: CurrentVisit) -> None:
    await sessions.sign_out(visit.db, request.cookies[COOKIE])
    response.delete_cookie(COOKIE, path=DESK)


def _require_own_form(request: Request) -> None:
    """Or another site could sign a visitor in to its own workspace, and be sent their uploads."""
    site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin")
    is_own = site == "same-origin" if site else origin is None or urlsplit(origin).netloc == request.url.netloc
    if not is_own:
        raise Forbidden("foreign_form", "Sign in on the desk's own page.")
