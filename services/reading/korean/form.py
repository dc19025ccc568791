"""A Korean document as labels and the text around them.

Labels are letter-spaced across a whole cell, or stacked in two lines with the value level with neither. So they are
found across phrases, and their values by position.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from services.reading.korean.labels import misread_role, roles
from services.reading.page.document import Document
from services.reading.page.layout import Line, Phrase
from services.reading.page.spans import Span

HANGUL = re.compile("[가-힣]")
LETTERS = re.compile(r"(?<![\d가-힣])[가-힣]+|(?<=\d)[가-힣]{2,}|(?<![A-Za-z\d@./-])[A-Za-z]+(?![A-Za-z\d@-])")
"""Not the 월 of `3월`, nor letters within a code."""
WITHIN_A_LABEL = re.compile(r"[ .·/(]*")
LEADING_MARKS = re.compile(r"^\.?(?:[ :;|\[\]=_)]|[.,](?!\d))*")
"""Not the comma of `,400`, which shows that OCR lost a digit."""
TRAILING_MARKS = " :;|[]=_(,"
LONGEST_LABEL = 10
LEVEL = 0.85
"""How far, in type sizes, the middle of a value may be above or below that of its label."""
REACH_BELOW = 4.0
QUALIFIERS = ("remark", "tax_extra")


@dataclass(slots=True, eq=False)
class Piece:
    """A label, or the text between labels within one phrase."""

    span: Span
    x0: float
    x1: float
    role: str | None = None
    plain: bool = True
    """False for a label that was misread, or that follows other words as if in a sentence."""

    @property
    def text(self) -> str:
        return self.span.text

    @property
    def line(self) -> Line:
        return self.span.line

    @property
    def y(self) -> float:
        return (self.span.phrase.y0 + self.span.phrase.y1) / 2

    @property
    def size(self) -> float:
        return self.span.phrase.size


class Form:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.rows: dict[Line, list[Piece]] = {line: _pieces(line) for line in document.lines}
        self._by_role: dict[str | None, list[Piece]] = defaultdict(list)
        for row in self.rows.values():
            for piece in row:
                self._by_role[piece.role].append(piece)
        self.scanned = any(phrase.words[0].ocr for phrase in document.phrases)

    def labels(self, *wanted: str) -> list[Piece]:
        return [piece for role in wanted for piece in self._by_role.get(role, ())]

    @property
    def texts(self) -> list[Piece]:
        return self._by_role[None]

    def beside(self, label: Piece) -> list[Piece]:
        """The text to the right of a label, up to the next label."""
        own = [piece for piece in self.rows[label.line] if piece.x0 > label.x0]
        following = next((piece for piece in own if piece.role not in QUALIFIERS), None)
        if following and not following.role and HANGUL.fullmatch(following.text) is None:
            nearer = [piece for piece in self._level_with(label) if piece.x1 <= following.x0 and not piece.role]
            if not nearer or label.span.phrase is following.span.phrase or nearer[0].x0 < label.x1:
                return _until_a_label(own)
        return _until_a_label(sorted([*own, *self._level_with(label)], key=lambda piece: piece.x0))

    def under(self, label: Piece) -> list[Piece]:
        """The text in the cell below a heading."""
        row = self.rows[label.line]
        left = max((piece.x1 for piece in row if piece.x1 <= label.x0 and piece.role not in QUALIFIERS), default=0)
        right = min((piece.x0 for piece in row if piece.x0 >= label.x1 and piece.role not in QUALIFIERS), default=1e9)
        start, end = (left + label.x0) / 2 if left else 0, min((right + label.x1) / 2, label.x1 + 8 * label.size)
        for line in label.line.siblings[label.line.index + 1 : label.line.index + 5]:
            if line.y0 - label.line.y1 > REACH_BELOW * label.size:
                break
            inside = [piece for piece in self.rows.get(line, ()) if start < (piece.x0 + piece.x1) / 2 < end]
            if texts := [piece for piece in inside if not piece.role]:
                return texts if inside[0].role in (None, *QUALIFIERS) else []
            if any(piece.role not in ("place", *QUALIFIERS) for piece in inside):
                break
        return []

    def _level_with(self, label: Piece) -> list[Piece]:
        index = label.line.index
        return [
            piece
            for line in label.line.siblings[max(0, index - 2) : index + 3]
            if line is not label.line
            for piece in self.rows.get(line, ())
            if piece.x0 >= label.x1 and abs(piece.y - label.y) < LEVEL * max(label.size, piece.size)
        ]


def x_at(phrase: Phrase, offset: int) -> float:
    index = max(index for index, start in enumerate(phrase.starts) if start <= offset)
    word = phrase.words[index]
    return word.x0 + (word.x1 - word.x0) * min(1.0, (offset - phrase.starts[index]) / len(word.text))


def piece_of(phrase: Phrase, start: int, end: int) -> Piece:
    return Piece(Span(phrase, start, end), x_at(phrase, start), x_at(phrase, end))


def _until_a_label(pieces: list[Piece]) -> list[Piece]:
    texts: list[Piece] = []
    for piece in pieces:
        if not piece.role:
            texts.append(piece)
        elif piece.role not in QUALIFIERS and (texts or piece.role != "name"):  # 상호 has (법인명) under it
            break
    return texts


class _Run(NamedTuple):
    """Letters with nothing between them."""

    phrase: Phrase
    start: int
    end: int
    text: str


def _pieces(line: Line) -> list[Piece]:
    runs = [
        _Run(phrase, *found.span(), found[0].lower())
        for phrase in line.phrases
        for found in LETTERS.finditer(phrase.text)
    ]
    labels: list[Piece] = []
    taken: dict[Phrase, list[tuple[int, int]]] = defaultdict(list)
    for first, last, role, exact in _matches(runs):
        start, end = runs[first], runs[last]
        before = start.phrase.text[: start.start]
        for run in runs[first : last + 1]:
            taken[run.phrase].append((run.start, run.end))
        if labels and before.count("(") > before.count(")") and labels[-1].role != role != "tax_extra":
            role = "remark" if _is_directly_after(labels[-1], start) or labels[-1].role == "remark" else role
        in_a_sentence = bool(HANGUL.search(before[-2:])) and not (labels and _is_directly_after(labels[-1], start))
        span = Span(start.phrase, start.start, end.end if end.phrase is start.phrase else len(start.phrase.text))
        x0, x1 = x_at(start.phrase, start.start), x_at(end.phrase, end.end)
        labels.append(Piece(span, x0, x1, role, exact and not in_a_sentence))
    texts = [piece for phrase in line.phrases for piece in _between(phrase, taken[phrase])]
    return sorted(labels + texts, key=lambda piece: piece.x0)


def _is_directly_after(label: Piece, run: _Run) -> bool:
    return x_at(run.phrase, run.start) - label.x1 < 2 * label.size


def _matches(runs: list[_Run]) -> Iterator[tuple[int, int, str, bool]]:
    """First run, last run, role, and whether the spelling was exact."""
    first = 0
    while first < len(runs):
        spellings = [runs[first].text]
        for index in range(first + 1, min(len(runs), first + LONGEST_LABEL)):
            if not _may_continue(runs[index - 1], runs[index]):
                break
            spellings.append(spellings[-1] + runs[index].text)
        longest_first = list(enumerate(spellings))[::-1]
        found = [(count, roles()[text], True) for count, text in longest_first if _is_term(text, runs[first])]
        if runs[first].phrase.words[0].ocr:
            longer = [(count, text) for count, text in longest_first if not found or count > found[0][0]]
            found[:0] = [(count, role, False) for count, text in longer if (role := misread_role(text))]
        count = found[0][0] if found else 0
        if found:
            yield first, first + count, found[0][1], found[0][2]
        first += count + 1


def _is_term(text: str, run: _Run) -> bool:
    """One syllable is a label only where it is not part of a letter-spaced name, or of a date."""
    around = run.phrase.text[max(0, run.start - 2) : run.start] + run.phrase.text[run.end : run.end + 2]
    return text in roles() and (
        len(text) > 1 or not re.search(r"[\d가-힣]", around) or text == "계" == run.phrase.text[0]
    )


def _may_continue(run: _Run, following: _Run) -> bool:
    if run.phrase is following.phrase:
        return bool(WITHIN_A_LABEL.fullmatch(run.phrase.text, run.end, following.start))
    adjacent = following.phrase is run.phrase.right() and run.end == len(run.phrase.text) and not following.start
    return adjacent and len(run.text) == 1 == len(following.text)


def _between(phrase: Phrase, taken: list[tuple[int, int]]) -> Iterator[Piece]:
    starts, ends = [0, *(end for _, end in taken)], [*(start for start, _ in taken), len(phrase.text)]
    for start, end in zip(starts, ends, strict=True):
        text = phrase.text[start:end]
        kept = LEADING_MARKS.sub("", text)
        start += len(text) - len(kept)
        kept = kept.rstrip(TRAILING_MARKS)
        if any(map(str.isalnum, kept)):
            yield piece_of(phrase, start, start + len(kept))
