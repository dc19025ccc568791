"""A stretch of a phrase that may be a value: where it stands and how surely it was read."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from decimal import Decimal

from services.domain.analysis import Evidence, FieldValue
from services.domain.pages import Word
from services.reading.page.layout import Line, Phrase
from services.reading.page.tokens import Token
from services.values.amounts import Printed
from services.values.dates import PrintedDate
from services.values.text import squeeze

_DIGITS = re.compile(r"\d+")

CONFIRMED = 0.98
DISPUTED = 0.55
CLEAR_SCORE = 0.9
"""From this OCR score up, a word is rarely misread."""


@dataclass(slots=True, eq=False)
class Span:
    phrase: Phrase
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.phrase.text[self.start : self.end]

    @property
    def line(self) -> Line:
        return self.phrase.line

    @property
    def words(self) -> list[Word]:
        phrase = self.phrase
        if len(phrase.words) == 1:
            return phrase.words
        first = max(0, bisect_right(phrase.starts, self.start) - 1)
        return phrase.words[first : max(first + 1, bisect_left(phrase.starts, self.end))]

    @property
    def certainty(self) -> float:
        """How likely the characters are what the page shows: 1 for a text layer."""
        return min(map(certainty_of, self.words))

    def token_after(self) -> Token | None:
        return next((token for token in self.phrase.tokens if token.start >= self.end), None)

    def evidence(self) -> Evidence:
        return evidence_of(self.text, self.words, self.line)

    def field(self, value: str, confidence: float) -> FieldValue:
        ocr = self.phrase.words[0].ocr
        return FieldValue(
            value=value, confidence=round(confidence, 2), source="ocr" if ocr else "layout", evidence=self.evidence()
        )


@dataclass(slots=True, eq=False)
class Amount(Span):
    printed: Printed
    value: Decimal
    money: bool
    """Written the way this document writes money, unlike a count or a house number."""


@dataclass(slots=True, eq=False)
class Date(Span):
    printed: PrintedDate


def whole(phrase: Phrase) -> Span:
    return Span(phrase, 0, len(phrase.text))


def certainty_of(word: Word) -> float:
    if not word.ocr:
        return 1.0
    if word.rival is not None:
        return CONFIRMED if _gist(word.rival) == _gist(word.text) else DISPUTED
    return 0.96 if word.score >= CLEAR_SCORE else min(0.78, 0.4 + word.score / 2)


def _gist(text: str) -> tuple[str, list[str]]:
    """Two readings may differ in punctuation, but not in where a number's digits are parted."""
    return squeeze(text), _DIGITS.findall(text)


def evidence_of(text: str, words: list[Word], line: Line) -> Evidence:
    page = line.page
    _, left, top, right, bottom, *_ = words[0]
    for word in words[1:]:
        left, top, right, bottom = min(left, word.x0), min(top, word.y0), max(right, word.x1), max(bottom, word.y1)
    x0, y0 = max(0.0, left / page.width), max(0.0, top / page.height)
    x1, y1 = min(1.0, right / page.width), min(1.0, bottom / page.height)
    return Evidence(
        text=text, page=page.number, box=(round(x0, 4), round(y0, 4), round(x1, 4), round(y1, 4)), cell=words[0].cell
    )
