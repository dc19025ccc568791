"""The top of a receipt, sorted into names, details and what is left."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from services.reading.page.document import Document
from services.reading.page.layout import Line
from services.reading.receipts.shop.names import Name, whole_row
from services.reading.receipts.shop.rows import is_detail, is_notice, is_place, is_postal
from services.reading.receipts.shop.wrapping import whole_names

HEAD_ROWS = 14

_PRICE = re.compile(r"\d[.,]\d\d|[$£€¥₩] ?\d")
_ANOTHER_COMPANY = re.compile(
    r"\W*(?:an? )?(?:formerly(?: known)?(?: as)?|f\.?k\.?a|dahulunya(?: dikenali sebagai)?|c/o"
    r"|(?:[\w-]+ ){0,2}(?:subsidiary|member|licensee|franchisee?|division|part) of)\b\W*",
    re.IGNORECASE,
)
_WORKING = re.compile(r"\d+ ?[@x×] ?\D{0,3}\d+[.,]\d\d")
_WORDS = re.compile(r"\b[A-Z]\w{2,} [A-Z]\w{2,}")


class Head(NamedTuple):
    names: list[Name]
    details: list[int]
    """The rows that hold an address, a phone number or a registration number."""
    address: int
    """The row on which the address begins."""
    passed: list[int]
    """Rows of clear words that were taken for nothing: they may be the name all the same."""


def head_of(document: Document) -> Head:
    rows = list(_about_the_shop(document))
    names = [name for name in whole_names(rows) if name.registered or not name.text.startswith("(")]
    first = next((name for name in names if not name.scrawled), None)
    if guess := _guess_above(first, rows):
        names, first = [guess, *(name for name in names if name.top != guess.top)], guess
    if not first:
        return Head(names, [], HEAD_ROWS, [])
    names = [name for name in names if not _is_a_place_under(first, name)]
    taken = {span.line for name in names for span in name.spans}
    below = [row for row in document.lines[first.top : HEAD_ROWS] if row not in taken]
    address = next((row.index for row in below if is_postal(row)), HEAD_ROWS)
    details = [row.index for row in below if is_detail(row) or is_place(row)]
    passed = [row.index for row in rows if row not in taken and row.index not in details and _is_unexplained(row)]
    return Head(names, details, address, passed)


def _about_the_shop(document: Document) -> Iterator[Line]:
    """Not the rows with a price or a date, nor those that give a former name, a parent or a licensor."""
    announced = False
    for row in document.lines[:HEAD_ROWS]:
        priced = _PRICE.search(row.text) and document.money_on(row)
        if not (
            announced
            or priced
            or _is_worked_out_below(row)
            or row in document.dates
            or _ANOTHER_COMPANY.match(row.text)
        ):
            yield row
        announced = bool(_ANOTHER_COMPANY.fullmatch(row.text))


def _is_worked_out_below(row: Line) -> bool:
    """An item's name, over `2 @ 8.99`."""
    return any(_WORKING.match(below.text) for below in row.siblings[row.index + 1 : row.index + 2])


def _guess_above(first: Name | None, rows: list[Line]) -> Name | None:
    """When the address comes before any name, the last words above it are the best guess, whatever they look like."""
    if first and first.registered:
        return None
    street = next((row for row in rows if is_postal(row) and row.index < (first.top if first else HEAD_ROWS)), None)
    if not street:
        return None
    above = [row for row in rows if row.index < street.index and _has_words_of_its_own(row)]
    return whole_row(above[-1] if above else street)._replace(doubtful=True)


def _has_words_of_its_own(row: Line) -> bool:
    unknown = any(phrase.unknown for phrase in row.phrases)
    return unknown and not (row.text.islower() or is_notice(row.text) or is_detail(row))


def _is_a_place_under(first: Name, name: Name) -> bool:
    if name.top <= first.top or name.registered or (name.has_trade and not first.has_trade):
        return False
    return is_place(name.spans[0].line)


def _is_unexplained(row: Line) -> bool:
    explained = row.concepts & {"invoice", "receipt", "document", "greeting", "tax"} or is_notice(row.text)
    return bool(_WORDS.search(row.text)) and not explained and not row.text.startswith("(")
