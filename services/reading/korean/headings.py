"""The headings 공급자 and 공급받는자, and which of them a name or a number stands under."""

from collections.abc import Iterator
from itertools import groupby
from math import inf
from typing import NamedTuple

from services.reading.korean.form import Form
from services.reading.korean.mentions import GUESSED, HEADED, MOST_MENTIONS, Mention, Side
from services.reading.korean.pieces import Piece

STACKED = "공급받는자"
FARTHEST = 14
BOX_WIDTH = 16
"""How far a heading reaches, and how wide the box beside a stacked one is, in type sizes."""
SAFE_LEAD = 0.9
"""How much nearer than any other, in type sizes, a heading must be to leave no doubt."""


class Heading(NamedTuple):
    side: Side
    page: int
    x: float
    top: float
    bottom: float
    width: float = 0
    at_the_side: bool = False
    """Of its block, and not over it."""


def written_headings(form: Form, names: list[Mention], by_role: dict[str, Side]) -> Iterator[Heading]:
    """`수신: …` has named its party, and is no heading for the box beside it."""
    named = {name.piece.span.phrase for name in names if name.side}
    for label in form.labels(*by_role)[:MOST_MENTIONS]:
        if (label.plain or form.scanned) and not any(piece.span.phrase in named for piece in form.beside(label)[:1]):
            after = next((piece.role for piece in form.rows[label.line] if piece.x0 > label.x0), None)
            side, page = by_role[label.role or ""], label.line.page.number
            yield Heading(side, page, label.x0, label.y, label.y, at_the_side=after in ("tax_id", "name"))


def stacked_headings(form: Form) -> Iterator[Heading]:
    """One syllable to a line. OCR loses some, but only 공급받는자 has 받 and 는."""
    letters = [
        (phrase.line.page.number, word)
        for phrase in form.document.phrases
        for word in phrase.words
        if len(word.text) == 1 and word.text in STACKED
    ]
    while letters:
        page, first = letters[0]
        size = first.y1 - first.y0
        stack = [
            word
            for at, word in letters
            if at == page and abs(word.x0 - first.x0) < size / 2 and word.y0 - first.y0 < 12 * size
        ]
        letters = [(at, word) for at, word in letters if at != page or word not in stack]
        spelled = "".join(letter for letter, _ in groupby(word.text for word in stack))
        is_the_buyers = "받" in spelled or "는" in spelled
        if len(spelled) > 1 and (is_the_buyers or spelled in ("공급", "급자", "공자", "공급자")):
            side: Side = "buyer" if is_the_buyers else "vendor"
            yield Heading(side, page, first.x0, first.y0 - 3 * size, stack[-1].y1, BOX_WIDTH * size)


def by_heading(piece: Piece, headings: list[Heading]) -> tuple[Side, float] | None:
    ranked = sorted((_remoteness(heading, piece), heading.side) for heading in headings)
    if not ranked or ranked[0][0] == inf:
        return None
    nearest, side = ranked[0]
    clear = all(distance > nearest + SAFE_LEAD * piece.size for distance, other in ranked if other != side)
    return side, HEADED if clear and nearest < FARTHEST * piece.size else GUESSED


def _remoteness(heading: Heading, piece: Piece) -> float:
    """A heading governs what is to its right and below it. One that is centred over its block may start later."""
    if heading.page != piece.line.page.number or piece.y < heading.top - 3 * piece.size:
        return inf
    beside = heading.at_the_side or heading.top - piece.size < piece.y < heading.bottom + piece.size
    if heading.x > piece.x1 + (0 if beside else 6 * piece.size):
        return inf
    down = max(piece.y - heading.bottom, 3 * (heading.top - piece.y), 0)
    return max(heading.x - piece.x0, piece.x0 - heading.x - heading.width, 0) / 3 + down
