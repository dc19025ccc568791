"""Vendor (공급자) and buyer (공급받는자). Both have the same labels, under a heading that often runs down the side."""

from collections.abc import Iterator
from itertools import groupby, islice
from typing import NamedTuple

from services.domain.analysis import FieldValue
from services.domain.policy import Company
from services.reading.korean.form import Form, Piece
from services.reading.korean.items import Table
from services.reading.korean.mentions import (
    GUESSED,
    HEADED,
    PLACED,
    PROMINENT,
    SIDES,
    Mention,
    Side,
    labelled_names,
    tax_ids,
    unlabelled_vendors,
)
from services.reading.page.candidates import Candidate, decide
from services.values.identifiers import same_tax_id, tax_id_is_valid
from services.values.names import name_key

STACKED = "공급받는자"
MOST_MENTIONS = 40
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


def read_parties(form: Form, table: Table, company: Company, kind: str) -> dict[str, FieldValue]:
    """`kind` is the role of the document's title."""
    found = list(islice(labelled_names(form), MOST_MENTIONS))
    headings = [*_written_headings(form, found), *_stacked_headings(form)]
    own = {name_key(name) for name in company.names}
    sides: dict[str, Side] = dict.fromkeys(own, "buyer")
    sides |= {name_key(name.value): name.side for name in found if name.side}
    names = _place([each._replace(side=each.side or sides.get(name_key(each.value))) for each in found], headings, kind)
    if not any(name.side == "vendor" for name in names):
        taken = own | {name_key(name.value) for name in names}
        names += [each for each in unlabelled_vendors(form, table, kind) if name_key(each.value) not in taken]
    ids = _place_tax_ids(list(islice(tax_ids(form), MOST_MENTIONS)), names, headings, company, kind)
    fields = {}
    for suffix, mentions in (("name", names), ("tax_id", ids)):
        for side in ("vendor", "buyer"):
            if best := decide(
                [Candidate(each.value, each.piece.span, each.score) for each in mentions if each.side == side]
            ):
                fields[f"{side}_{suffix}"] = _checked(best, mentions) if suffix == "tax_id" else best
    return fields


def _place_tax_ids(
    ids: list[Mention], names: list[Mention], headings: list[Heading], company: Company, kind: str
) -> list[Mention]:
    """A party's name serves as a heading too. A till roll has only the shop's number."""
    anchors = [
        Heading(name.side, (at := name.piece).line.page.number, at.x0, at.y, at.y, at.x1 - at.x0)
        for name in names
        if name.side and name.score >= PROMINENT and kind != "receipt"
    ]
    if not headings:
        ours = [each for each in ids if any(same_tax_id(each.value, number) for number in company.tax_ids)]
        ids = [each._replace(side="buyer") if each in ours else each for each in ids]
    return _place(ids, headings + anchors, kind)


def _checked(number: FieldValue, mentions: list[Mention]) -> FieldValue:
    """The check digit has the last word on what OCR read."""
    if number.source == "ocr" and not number.alternatives:
        score = max(each.score for each in mentions if each.value == number.value)
        number.confidence = score if tax_id_is_valid(number.value) else min(number.confidence, GUESSED)
    return number


def _written_headings(form: Form, names: list[Mention]) -> Iterator[Heading]:
    """`수신: …` has named its party, and is no heading for the box beside it."""
    named = {name.piece.span.phrase for name in names if name.side}
    for label in form.labels("seller", "buyer", "third_party")[:MOST_MENTIONS]:
        if (label.plain or form.scanned) and not any(piece.span.phrase in named for piece in form.beside(label)[:1]):
            yield Heading(SIDES[label.role], label.line.page.number, label.x0, label.y, label.y)


def _stacked_headings(form: Form) -> Iterator[Heading]:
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
        if len(spelled) > 1 and (spelled in "공급자" or spelled == "공자" or {"받", "는"} & set(spelled)):
            side: Side = "buyer" if {"받", "는"} & set(spelled) else "vendor"
            yield Heading(side, page, first.x0, first.y0 - 3 * size, stack[-1].y1, BOX_WIDTH * size)


def _place(mentions: list[Mention], headings: list[Heading], kind: str) -> list[Mention]:
    """Gives each mention a side: by its heading, else by where the law or custom puts the vendor."""
    placed = [each for each in mentions if each.side]
    open_ = [each for each in mentions if not each.side]
    values = list(dict.fromkeys(each.value for each in open_))
    if kind == "tax_invoice" and len(values) == 2 and (pair := _side_by_side(open_)):
        by_law = {pair[0].value: "vendor", pair[1].value: "buyer"}
        if not any(heading.side == "buyer" and heading.x < pair[0].piece.x0 for heading in headings):
            return placed + [
                each._replace(side="vendor" if by_law[each.value] == "vendor" else "buyer") for each in open_
            ]
    for each in open_:
        ranked = sorted((_remoteness(heading, each.piece), heading.side) for heading in headings)
        ranked = [(distance, side) for distance, side in ranked if distance < float("inf")]
        if not ranked:
            alone = len(values) == 1 and not any(
                other.side == "vendor" and other.value != each.value for other in placed
            )
            vendor_is_headed = any(heading.side == "vendor" for heading in headings) and len(values) > 1
            placed.append(
                each._replace(side="buyer" if vendor_is_headed else "vendor", score=PLACED if alone else GUESSED)
            )
            continue
        nearest, side = ranked[0]
        clear = all(distance > nearest + SAFE_LEAD * each.piece.size for distance, other in ranked if other != side)
        placed.append(
            each._replace(side=side, score=HEADED if clear and nearest < FARTHEST * each.piece.size else GUESSED)
        )
    return placed


def _side_by_side(mentions: list[Mention]) -> tuple[Mention, Mention] | None:
    left, right = sorted(mentions[:2], key=lambda each: each.piece.x0)
    level = abs(left.piece.y - right.piece.y) < 2 * left.piece.size
    return (left, right) if level and left.value != right.value else None


def _remoteness(heading: Heading, piece: Piece) -> float:
    """A heading governs what is to its right and below it. One that is centred over its block may start later."""
    if heading.page != piece.line.page.number or piece.y < heading.top - 3 * piece.size:
        return float("inf")
    beside = heading.top - piece.size < piece.y < heading.bottom + piece.size
    if heading.x > piece.x1 + (0 if beside else 6 * piece.size):
        return float("inf")
    down = max(piece.y - heading.bottom, 3 * (heading.top - piece.y), 0)
    return max(heading.x - piece.x0, piece.x0 - heading.x - heading.width, 0) / 3 + down
