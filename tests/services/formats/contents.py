"""What the door, extraction, the reader and the checks make of a file."""

from services import checks, formats, reading
from services.domain.hints import Hints
from services.domain.policy import Policy


def content_of(data):
    return formats.extract(data, formats.admit(data, "file"))


def seen_and_hidden(data):
    pages = content_of(data).pages
    return [word.text for page in pages for word in page.words], [word.text for word in pages[0].hidden]


def analysis_of(data):
    return reading.read(content_of(data), Hints())


def reasons_of(data):
    return [reason.code for reason in checks.check(analysis_of(data), Policy())]
