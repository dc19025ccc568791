"""The lines and phrases of a page, and the ways from one to its neighbours."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from operator import attrgetter

from services.domain.pages import Page, Word
from services.reading.page.grouping import joined, phrases_in, rows_of
from services.reading.page.tokens import UNKNOWN, Token, tokenise
from services.values.vocabulary import Concepts

NEARBY_LINES = 6
MIN_BOXES = 3
SAME_SIZE = 0.03

_TOP, _BOTTOM = attrgetter("y0"), attrgetter("y1")


@dataclass(slots=True, eq=False)
class Line:
    page: Page
    index: int
    """Its place among the lines of its page."""
    siblings: list[Line]
    phrases: list[Phrase] = field(default_factory=list)
    right_edges: list[float] = field(default_factory=list)
    concepts: Concepts = UNKNOWN
    y0: float = 0
    y1: float = 0

    @property
    def text(self) -> str:
        return " ".join(phrase.text for phrase in self.phrases)

    @property
    def place(self) -> tuple[int, int]:
        """Sorts lines in reading order."""
        return self.page.number, self.index

    def around(self, reach: int) -> list[Line]:
        """Itself, and so many lines on either side."""
        return self.siblings[max(0, self.index - reach) : self.index + reach + 1]


class Phrase:
    """Words that belong together: a label, a table cell, a line of an address."""

    __slots__ = ("coded", "concepts", "index", "line", "size", "starts", "text", "tokens", "unknown", "words",
                 "x0", "x1", "y0", "y1")  # fmt: skip

    def __init__(self, words: list[Word], line: Line) -> None:
        self.words = words
        self.line = line
        self.index = len(line.phrases)
        self.text, self.starts = joined(words)
        self.x0, self.x1 = words[0].x0, words[-1].x1
        widest = words[0] if words[0].y0 == words[-1].y0 else max(words, key=lambda word: word.x1 - word.x0)
        self.y0, self.y1 = widest.y0, widest.y1
        self.size = max(self.y1 - self.y0, 1e-6)
        self.tokens: list[Token] = tokenise(self.text, ocr=widest.ocr)
        self.concepts: Concepts = UNKNOWN
        self.unknown = 0
        """How many of its words are not in the vocabulary."""
        self.coded = False
        """Whether it holds a digit."""
        for token in self.tokens:
            if token.concepts:
                self.concepts |= token.concepts
            elif token.kind == "word":
                self.unknown += 1
            elif token.kind == "code":
                self.coded = True

    def __repr__(self) -> str:
        return f"Phrase({self.text!r})"

    @property
    def is_a_number(self) -> bool:
        """Digits, and no word."""
        return self.coded and not self.unknown and not self.concepts

    def is_set_like(self, other: Phrase) -> bool:
        """In the same size and weight."""
        return self.words[0].bold == other.words[0].bold and abs(self.size - other.size) <= SAME_SIZE * self.size

    def lines_up_with(self, other: Phrase, reach: float) -> bool:
        """Flush left, flush right or centred, give or take `reach` type sizes."""
        left, right = self.x0 - other.x0, self.x1 - other.x1
        return min(abs(left), abs(right), abs(left + right) / 2) < reach * max(self.size, other.size)

    def tokens_in(self, start: int, end: int) -> list[Token]:
        return [token for token in self.tokens if start <= token.start < end]

    def text_of(self, token: Token) -> str:
        return self.text[token.start : token.end]

    def left(self) -> Phrase | None:
        return self.line.phrases[self.index - 1] if self.index else None

    def right(self) -> Phrase | None:
        return self.line.phrases[self.index + 1] if self.index + 1 < len(self.line.phrases) else None

    def above(self, reach: float = 2.0, within: tuple[float, float] | None = None) -> Phrase | None:
        """The nearest phrase over this one, or over a stretch of it, at most `reach` type sizes away."""
        index = self.line.index
        lines = self.line.siblings[max(0, index - NEARBY_LINES) : index][::-1]
        return self._nearest(lines, reach, *(within or (self.x0, self.x1)))

    def heading(self, reach: float) -> Phrase | None:
        """What stands above, or else at the same place in a row of headings: a centred one may not overlap."""
        found = self.above(reach)
        row = self.line.phrases
        if len(row) < MIN_BOXES or not self.line.index:
            return found
        over = self.line.siblings[self.line.index - 1]
        if (found and found.line is over) or len(over.phrases) != len(row) or self.y0 - over.y1 > reach * self.size:
            return found
        known = all(label.concepts and not label.unknown for label in over.phrases)
        boxes = not any(label.coded for label in over.phrases) and (known or all(value.coded for value in row))
        return over.phrases[self.index] if boxes else found

    def below(self, reach: float = 2.0) -> Phrase | None:
        index = self.line.index + 1
        return self._nearest(self.line.siblings[index : index + NEARBY_LINES], reach, self.x0, self.x1)

    def column_below(self, reach: float = 2.0) -> Iterator[Phrase]:
        """The rest of the block that this phrase is in."""
        phrase = self.below(reach)
        while phrase:
            yield phrase
            phrase = phrase.below(reach)

    def _nearest(self, lines: list[Line], reach: float, x0: float, x1: float) -> Phrase | None:
        for line in lines:
            if x1 <= line.phrases[0].x0:
                continue
            best, widest = None, 0.0
            for position in range(bisect_right(line.right_edges, x0), len(line.phrases)):
                other = line.phrases[position]
                if other.x0 >= x1:
                    break
                overlap = min(x1, other.x1) - max(x0, other.x0)
                if overlap > widest:
                    best, widest = other, overlap
            if best:
                gap = max(best.y0 - self.y1, self.y0 - best.y1)
                return best if gap <= reach * max(self.size, best.size) else None
        return None


def lines_of(page: Page, words: list[Word]) -> list[Line]:
    lines: list[Line] = []
    for row in rows_of(words):
        line = Line(page, len(lines), lines)
        for group in phrases_in(row):
            phrase = Phrase(group, line)
            line.phrases.append(phrase)
            line.right_edges.append(phrase.x1)
            line.concepts |= phrase.concepts
        line.y0, line.y1 = min(map(_TOP, line.phrases)), max(map(_BOTTOM, line.phrases))
        lines.append(line)
    return lines
