"""Errors that a user can act on. Each has a code and a message that says what to do."""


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
