"""Errors that a user can act on. Each has a code and a message that says what to do."""

from collections.abc import Iterable, Mapping
from typing import Any


class DocagentError(Exception):
    status = 400

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class Unauthenticated(DocagentError):
    status = 401


class Forbidden(DocagentError):
    status = 403


class NotFound(DocagentError):
    status = 404


class Conflict(DocagentError):
    status = 409


class Invalid(DocagentError):
    status = 422


class Refused(Invalid):
    """A file that is empty, unsupported, locked or unreadable."""


class TooLarge(Refused):
    """A file past one of the stated limits."""

    status = 413


class Unavailable(DocagentError):
    """Something we depend on is away or broke. Trying again may help."""

    status = 503


class Away(Unavailable):
    """An outside system is away. A run that meets this is blocked, not failed, and goes on later by itself."""


class Stopped(DocagentError):
    """A run met one of its limits. Trying again would meet it again."""

    status = 409


def describe(problems: Iterable[Mapping[str, Any]]) -> str:
    """Pydantic's validation errors as one line, without the input that they would repeat."""
    places = (
        (".".join(map(str, problem["loc"])), problem["msg"].removeprefix("Value error, ")) for problem in problems
    )
    return "; ".join(f"{place}: {message}" if place else message for place, message in places)
