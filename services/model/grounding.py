"""Finds a proposed value among the words that a person sees. What is kept is the page's spelling, not the model's."""

import re
from collections.abc import Iterator
from decimal import Decimal

from services.domain.analysis import Conventions, FieldKind, FieldValue
from services.errors import Invalid
from services.reading.page.document import Document
from services.reading.page.spans import Amount, Span
from services.values.amounts import stored
from services.values.currencies import ANY_MARK, currencies_of
from services.values.text import squeeze
from services.values.typed import normalise

_PIECE = re.compile(r"[^\s:#,;|]+")


def stored_form(kind: FieldKind, proposed: str, conventions: Conventions) -> str | None:
    """None for what is no value of this kind. An amount loses its sign, which is for the page to give."""
    try:
        value = normalise(kind, proposed, conventions.model_copy(update={"decimal_mark": "."}))
    except Invalid:
        return None
    return value.removeprefix("-") if kind == "amount" else value


def locate(document: Document, kind: FieldKind, value: str, conventions: Conventions) -> FieldValue | None:
    """The value where it is first printed, with no confidence yet."""
    if kind == "amount":
        return next((span.field(stored(span.value), 0) for span in amounts_of(document, value)), None)
    if kind == "date":
        return next((span.field(value, 0) for span in _dates(document, value, conventions)), None)
    if kind == "currency":
        return next((span.field(value, 0) for span in currency_marks(document, value)), None)
    return next((span.field(span.text, 0) for span in _texts(document, squeeze(value))), None)


def amounts_of(document: Document, value: str) -> list[Amount]:
    money = (amount for line in document.amounts for amount in document.money_on(line))
    return [amount for amount in money if abs(amount.value) == abs(Decimal(value))]


def currency_marks(document: Document, code: str) -> Iterator[Span]:
    for phrase in document.phrases:
        yield from (
            Span(phrase, *mark.span()) for mark in ANY_MARK.finditer(phrase.text) if code in currencies_of(mark[0])
        )


def _dates(document: Document, value: str, conventions: Conventions) -> Iterator[Span]:
    """Only dates that the page itself settles: whether 03/04 is in March is not for a model to say."""
    order = conventions.date_order
    for date in (date for dates in document.dates.values() for date in dates):
        settled = not date.printed.ambiguous or order in date.printed.readings
        if settled and date.printed.value(order).isoformat() == value:
            yield date


def _texts(document: Document, key: str) -> Iterator[Span]:
    """Whole words only, so that 204 is not found in INV-2041."""
    for phrase in document.phrases:
        if not key or key not in squeeze(phrase.text):
            continue
        pieces = [(piece, letters) for piece in _PIECE.finditer(phrase.text) if (letters := squeeze(piece[0]))]
        for position, (first, _) in enumerate(pieces):
            joined = ""
            for last, letters in pieces[position : position + len(key)]:
                joined += letters
                if joined == key:
                    yield Span(phrase, first.start(), last.end())
                if not key.startswith(joined):
                    break
