"""A stretch of a phrase that may be a value: where it stands and how surely it was read."""

import re
from dataclasses import dataclass
from decimal import Decimal

from services.domain.analysis import Evidence, FieldValue
from services.domain.pages import Word
from services.reading.page.layout import Line, Phrase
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
        ends = [*phrase.starts[1:], len(phrase.text)]
        inside = zip(phrase.words, phrase.starts, ends, strict=True)
        return [word for word, start, end in inside if start < self.end and end > self.start] or phrase.words

    @property
    def certainty(self) -> float:
        """How likely the characters are what the page shows: 1 for a text layer."""
        return min(map(certainty_of, self.words))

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
    edges = (
        min(word.x0 for word in words) / page.width,
        min(word.y0 for word in words) / page.height,
        max(word.x1 for word in words) / page.width,
        max(word.y1 for word in words) / page.height,
    )
    x0, y0, x1, y1 = (round(min(1.0, max(0.0, edge)), 4) for edge in edges)
    return Evidence(text=text, page=page.number, box=(x0, y0, x1, y1), cell=words[0].cell)
