"""A line cut into its labels and the text between them. A label may be letter-spaced across a whole cell."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from services.reading.korean.labels import misread_role, party_prefix, role_of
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

    def part(self, start: int, end: int) -> "Piece":
        return piece_of(self.span.phrase, self.span.start + start, self.span.start + end)


def _x_at(phrase: Phrase, offset: int) -> float:
    index = max(index for index, start in enumerate(phrase.starts) if start <= offset)
    word = phrase.words[index]
    return word.x0 + (word.x1 - word.x0) * min(1.0, (offset - phrase.starts[index]) / len(word.text))


def piece_of(phrase: Phrase, start: int, end: int) -> Piece:
    return Piece(Span(phrase, start, end), _x_at(phrase, start), _x_at(phrase, end))


class _Run(NamedTuple):
    """Letters with nothing between them."""

    phrase: Phrase
    start: int
    end: int
    text: str


def pieces_of(line: Line) -> list[Piece]:
    runs = [run for phrase in line.phrases for run in _runs(phrase)]
    labels: list[Piece] = []
    taken: dict[Phrase, list[tuple[int, int]]] = defaultdict(list)
    for first, last, role, exact in _matches(runs):
        start, end = runs[first], runs[last]
        before = start.phrase.text[: start.start]
        for run in runs[first : last + 1]:
            taken[run.phrase].append((run.start, run.end))
        follows_a_label = bool(labels) and _is_directly_after(labels[-1], start)
        in_brackets = bool(labels) and before.count("(") > before.count(")")
        if (
            in_brackets
            and role not in (labels[-1].role, "tax_extra")
            and (follows_a_label or labels[-1].role == "remark")
        ):
            role = "remark"  # as in `합계금액 (공급가액+세액)`
        in_a_sentence = bool(HANGUL.search(before[-2:])) and not follows_a_label
        span = Span(start.phrase, start.start, end.end if end.phrase is start.phrase else len(start.phrase.text))
        x0, x1 = _x_at(start.phrase, start.start), _x_at(end.phrase, end.end)
        labels.append(Piece(span, x0, x1, role, exact and not in_a_sentence))
    texts = [piece for phrase in line.phrases for piece in _between(phrase, taken[phrase])]
    return sorted(labels + texts, key=lambda piece: piece.x0)


def _runs(phrase: Phrase) -> Iterator[_Run]:
    """`공급자상호` is two labels."""
    for found in LETTERS.finditer(phrase.text):
        text, start = found[0].lower(), found.start()
        if party := party_prefix(text):
            yield _Run(phrase, start, start + len(party), party)
        yield _Run(phrase, start + len(party), found.end(), text.removeprefix(party))


def _is_directly_after(label: Piece, run: _Run) -> bool:
    return _x_at(run.phrase, run.start) - label.x1 < 2 * label.size


class _Match(NamedTuple):
    first: int
    last: int
    """Of its runs."""
    role: str
    exact: bool


def _matches(runs: list[_Run]) -> Iterator[_Match]:
    first = 0
    while first < len(runs):
        if match := _longest_match(runs, first):
            yield match
        first = (match.last if match else first) + 1


def _longest_match(runs: list[_Run], first: int) -> _Match | None:
    spellings = [runs[first].text]
    for index in range(first + 1, min(len(runs), first + LONGEST_LABEL)):
        if not _may_continue(runs[index - 1], runs[index]):
            break
        spellings.append(spellings[-1] + runs[index].text)
    for further_runs, text in reversed(list(enumerate(spellings))):
        if role := _role(text, runs[first], further_runs):
            return _Match(first, first + further_runs, role, exact=True)
        if runs[first].phrase.words[0].ocr and (role := misread_role(text)):
            return _Match(first, first + further_runs, role, exact=False)
    return None


def _role(text: str, run: _Run, further_runs: int) -> str | None:
    """One syllable is a label only where it is not part of a letter-spaced name, or of a date."""
    around = run.phrase.text[max(0, run.start - 2) : run.start] + run.phrase.text[run.end : run.end + 2]
    if len(text) == 1 and re.search(r"[\d가-힣]", around) and not text == "계" == run.phrase.text[0]:
        return None
    return role_of(text, one_word=not further_runs)


def _may_continue(run: _Run, following: _Run) -> bool:
    if run.phrase is following.phrase:
        return bool(WITHIN_A_LABEL.fullmatch(run.phrase.text, run.end, following.start))
    adjacent = following.phrase is run.phrase.right() and run.end == len(run.phrase.text) and not following.start
    return adjacent and len(run.text) == 1 and len(following.text) <= 2


def _between(phrase: Phrase, taken: list[tuple[int, int]]) -> Iterator[Piece]:
    starts, ends = [0, *(end for _, end in taken)], [*(start for start, _ in taken), len(phrase.text)]
    for start, end in zip(starts, ends, strict=True):
        text = phrase.text[start:end]
        kept = LEADING_MARKS.sub("", text)
        start += len(text) - len(kept)
        kept = kept.rstrip(TRAILING_MARKS)
        if any(map(str.isalnum, kept)):
            yield piece_of(phrase, start, start + len(kept))
