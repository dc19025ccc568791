"""Values found by a label that is given as text, where the vocabulary would not know it."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Literal, NamedTuple

from services.domain.analysis import Conventions, FieldKind
from services.errors import Invalid
from services.reading.page.document import Document
from services.reading.page.layout import Phrase
from services.reading.page.spans import Amount, Date, Span, whole
from services.values.amounts import stored
from services.values.currencies import MARK
from services.values.text import squeeze
from services.values.typed import normalise

Side = Literal["after", "below"]

REACH_BELOW = 2.5
"""In type sizes."""

_NOT_LETTERS = re.compile(r"[\W\d_]+")
_CLAUSE = re.compile(r"(?:^|(?<=[\d|•·;,])|(?<=\s[-–—/]))[\W\d_]*?(?=[^\W\d_])")
_WORD = re.compile(r"(?<![^\W\d_])(?=[^\W\d_])")
_GAP = re.compile(r"(?:[\s:.#=)*/?°-]|\(?\d+(?:[.,]\d+)? ?%|\([^)\d]*\))*")
_NO_VALUE = re.compile(rf"[\W_]*(?:(?:{MARK})[\W_]*)?")


class Caption(NamedTuple):
    """A label where it stands."""

    span: Span

    def cells(self, side: Side, kind: FieldKind) -> list[Span]:
        """The stretches in which its value may stand, nearest first."""
        phrase = self.span.phrase
        rest = Span(phrase, self.value_start, len(phrase.text))
        if side == "below":
            below = None if rest.text else phrase.below(REACH_BELOW)
            return [whole(below)] if below else []
        beside = (
            Span(other, _after_colon(other), len(other.text)) for other in phrase.line.phrases[phrase.index + 1 :]
        )
        cells = (cell for cell in (rest, *beside) if any(map(str.isalnum, cell.text)) or kind == "currency")
        return [cell for cell in cells if cell.text and not (kind == "amount" and _NO_VALUE.fullmatch(cell.text))]

    @property
    def value_start(self) -> int:
        gap = _GAP.match(self.span.phrase.text, self.span.end)
        return gap.end() if gap else self.span.end

    @property
    def closed(self) -> bool:
        """Whether a colon or the end of its phrase ends it, so that it is not the start of a longer label."""
        text = self.span.phrase.text
        return self.value_start == len(text) or ":" in text[self.span.end : self.value_start]


class Found(NamedTuple):
    value: str
    span: Span
    rival: str | None = None
    """The other reading of a date whose order nothing settles."""


@lru_cache(maxsize=4096)
def wording(text: str) -> str:
    """A label's letters alone, folded. Its numbers change from one document to the next, as in `VAT 19%`."""
    return _NOT_LETTERS.sub("", squeeze(unicodedata.normalize("NFKC", text)))


def captions(phrases: list[Phrase], label: str, *, anywhere: bool = False) -> Iterator[Caption]:
    """Where the label opens a phrase or a clause. With `anywhere`, it may start at any word."""
    key = wording(label)
    for phrase in phrases:
        if key and key in wording(phrase.text):
            starts = {match.end() for match in (_WORD if anywhere else _CLAUSE).finditer(phrase.text)}
            ends = ((start, _end_of(key, phrase.text, start)) for start in sorted(starts))
            yield from (Caption(Span(phrase, start, end)) for start, end in ends if end)


def clause_before(phrase: Phrase, position: int) -> str:
    """The last words before a position, back to a number or a separator."""
    lead = phrase.text[:position]
    starts = [match.end() for match in _CLAUSE.finditer(lead)]
    return lead[starts[-1] :].strip(" :#=") if starts else ""


def value_in(cell: Span, kind: FieldKind, document: Document, conventions: Conventions) -> Found | None:
    """The value with which a cell opens. Text is the whole cell."""
    if kind == "date":
        date = next((date for date in document.dates.get(cell.line, ()) if _opens(cell, date)), None)
        return _date(date, conventions) if date else None
    if kind == "amount":
        amounts = (each for each in document.amounts.get(cell.line, ()) if not each.printed.percent)
        return next((Found(stored(amount.value), amount) for amount in amounts if _opens(cell, amount)), None)
    with suppress(Invalid):
        return Found(normalise(kind, cell.text, conventions), cell)
    return None


def _end_of(key: str, text: str, start: int) -> int | None:
    seen = ""
    for end, character in enumerate(text[start:], start + 1):
        seen += wording(character)
        if seen == key:
            return None if text[end : end + 1].isalpha() else end
        if not key.startswith(seen):
            break
    return None


def _after_colon(phrase: Phrase) -> int:
    return len(phrase.text) - len(phrase.text.lstrip(": "))


def _opens(cell: Span, value: Amount | Date) -> bool:
    between = cell.phrase.text[cell.start : value.start]
    return value.phrase is cell.phrase and value.end > cell.start and not any(map(str.isalnum, between))


def _date(date: Date, conventions: Conventions) -> Found:
    printed, order = date.printed, conventions.date_order
    day = printed.value(order)
    others = () if order in printed.readings else (other for other in printed.readings.values() if other != day)
    return Found(day.isoformat(), date, next((other.isoformat() for other in others), None))
