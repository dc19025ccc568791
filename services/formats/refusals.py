"""Why a file is turned away, in words that say what to do."""

from collections.abc import Iterator
from contextlib import contextmanager

from services.domain.limits import MAX_FILE_BYTES, MAX_PAGES, MAX_UNPACKED_BYTES
from services.errors import DocagentError, NotFound, Refused, TooLarge

MEGABYTE = 1024 * 1024
SOME_FILE = "The file"
ACCEPTED = "Send a PDF, a PNG, JPEG, WebP, HEIC or TIFF image, XLSX, XLS, ODS, CSV, DOCX, text, XML, EML or ZIP."


def unsupported(cause: str, remedy: str = ACCEPTED) -> Refused:
    return Refused("unsupported_type", f"{cause} {remedy}")


def empty(cause: str) -> Refused:
    return Refused("empty_file", f"{cause} Check that the right file was sent, and send it again.")


def locked(filename: str) -> Refused:
    return Refused("password_locked", f"{filename} is locked with a password. Send a copy saved without one.")


def unreadable(filename: str, cause: str = "it is damaged or cut short") -> Refused:
    return Refused("unreadable_file", f"{filename} cannot be read: {cause}. Save or download it again, then send that.")


def check_size(data: bytes, filename: str) -> None:
    if not data or data.isspace():
        raise empty(f"{filename} is empty.")
    if len(data) > MAX_FILE_BYTES:
        limit = MAX_FILE_BYTES // MEGABYTE
        raise TooLarge("file_too_large", f"{filename} is over the limit of {limit} MB a file. Split or compress it.")


def check_page_count(count: int, filename: str) -> None:
    if count > MAX_PAGES:
        raise TooLarge("too_many_pages", f"{filename} is over the limit of {MAX_PAGES} pages. Split it into parts.")


def check_unpacked_size(size: int, filename: str) -> None:
    if size > MAX_UNPACKED_BYTES:
        limit = MAX_UNPACKED_BYTES // MEGABYTE
        raise TooLarge("unpacks_too_large", f"{filename} is over the limit of {limit} MB unpacked. Send it in parts.")


def check_page_number(number: int, count: int) -> None:
    if not 1 <= number <= count:
        raise NotFound("page_not_found", f"There is no page {number}: the document has {count}.")


@contextmanager
def unreadable_as_refusal(filename: str = SOME_FILE) -> Iterator[None]:
    """Parsers raise all manner of errors on damaged files, and their messages may quote the document."""
    try:
        yield
    except (DocagentError, ImportError, MemoryError):
        raise
    except Exception as error:
        raise unreadable(filename) from error
