"""Every error leaves as `{"error": {"code", "message"}, "detail": message}`."""

from collections.abc import Callable

import psycopg
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from pydantic_core import PydanticSerializationError
from starlette.exceptions import HTTPException

from services.documents.intake import too_large
from services.domain.record import Problem
from services.errors import Away, DocagentError, Invalid, Refused, describe

ROUTING_PROBLEMS = {404: "There is nothing at this address.", 405: "This address does not take that method."}


class ErrorBody(BaseModel):
    error: Problem
    detail: str
    """The message again, where `langgraph-sdk` looks for it."""
    status: str | None = None
    """`refused` for a file that was turned away."""


def as_docagent_error(error: Exception) -> DocagentError:
    match error:
        case DocagentError():
            return error
        case RequestValidationError(body=bytes()):
            return Invalid("invalid_request", "Send the body as JSON, with `Content-Type: application/json`.")
        case RequestValidationError():
            return Invalid("invalid_request", describe(error.errors()))
        case HTTPException(status_code=413):
            return too_large()
        case HTTPException():
            known = DocagentError("bad_request", ROUTING_PROBLEMS.get(error.status_code, error.detail))
            known.status = error.status_code
            return known
        case psycopg.OperationalError():
            return Away("database_away", "Postgres does not answer. Try again shortly.")
    return Invalid("invalid_request", "The request holds a value that cannot be stored, such as a NUL character.")


def error_response(cause: Exception) -> JSONResponse:
    error = as_docagent_error(cause)
    body = ErrorBody(
        error=Problem.of(error), detail=error.message, status="refused" if isinstance(error, Refused) else None
    )
    headers = cause.headers if isinstance(cause, HTTPException) else None
    challenge = {"WWW-Authenticate": "Bearer"} if error.status == 401 else None
    return JSONResponse(body.model_dump(exclude_none=True), error.status, headers or challenge)


def handle_errors(app: FastAPI, show: Callable[[Request, Exception], Response] | None = None) -> None:
    async def handler(request: Request, error: Exception) -> Response:
        return show(request, error) if show else error_response(error)

    unstorable = (psycopg.DataError, PydanticSerializationError, UnicodeEncodeError)
    for kind in (DocagentError, RequestValidationError, HTTPException, psycopg.OperationalError, *unstorable):
        app.add_exception_handler(kind, handler)
