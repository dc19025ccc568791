"""Where a Korean document names a company or gives a business registration number (사업자등록번호)."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from services.reading.korean.form import Form
from services.reading.korean.names import AFTER_A_NAME, TAX_ID, as_name, is_a_branch
from services.reading.korean.pieces import Piece, piece_of
from services.reading.page.layout import Phrase
from services.values.identifiers import tax_id_is_valid
from services.values.names import LEGAL_FORM

Side = Literal["vendor", "buyer", "other"]

SIDES: dict[str, Side] = {
    "seller": "vendor", "sender": "vendor", "buyer": "buyer", "addressee": "buyer", "third_party": "other",
}  # fmt: skip
SIDES_BY_KIND: dict[str, dict[str, Side]] = {
    "purchase_order": {**SIDES, "sender": "buyer", "addressee": "vendor"},
    "receipt": {**SIDES, "sender": "other"},  # of a parcel
}
BARE_TAX_ID = re.compile(r"(?<![\d-])([1-9]\d\d) ?(\d\d) ?(\d{5})(?![\d-])")
ROOM = re.compile(r"^\d+호 (?=\S)")
HEAD_LINES = 8
MOST_MENTIONS = 40
HEADED, PLACED, PROMINENT, GUESSED = 0.95, 0.88, 0.84, 0.55
ENDS_A_NAME = ("stop", "till", "tax_id", "honorific", "name", "shop", "dated", "own_number", *SIDES)
WRAPPED = 0.45
"""The gap between two lines of one cell, in type sizes."""


class Mention(NamedTuple):
    value: str
    piece: Piece
    side: Side | None = None
    score: float = HEADED


def labelled_names(form: Form, sides: dict[str, Side]) -> Iterator[Mention]:
    misleading = _misleading_labels(form)
    for label in form.labels("name", "shop", "seller", "sender", "buyer", "addressee"):
        values = [piece for piece in form.beside(label) if len(piece.text) > 1]
        if not values and label.role != "name":
            values = [piece for piece in form.under(label) if _is_a_company_alone(piece, form)]
        if values and (label.plain or form.scanned) and (name := as_name(_with_its_rest(values[0], form))):
            text = _across_lines(name, label, form)
            side = "vendor" if label.role == "shop" else sides.get(label.role or "")
            is_doubtful = is_a_branch(text) or label.text.startswith(misleading)
            yield Mention(text, name, side, GUESSED if is_doubtful else HEADED)
    for label in form.labels("honorific"):
        before = [piece for piece in form.rows[label.line] if piece.x0 < label.x0]
        if before and not before[-1].role and (name := as_name(before[-1])):
            name = name.part(len(name.text) - len(ROOM.sub("", name.text)), len(name.text))
            yield Mention(name.text, name, sides["addressee"], PLACED)


def _misleading_labels(form: Form) -> tuple[str, ...]:
    """Beside a seller (판매자), the merchant (가맹점) is often a payment service. Either may be billed for fees."""
    if form.labels("bill") and not form.labels("buyer", "addressee", "honorific"):
        return "가맹점", "판매자"
    return ("가맹점",) if any(label.text.startswith("판매자") for label in form.labels("seller")) else ()


def _is_a_company_alone(piece: Piece, form: Form) -> bool:
    """One that has a label of its own is placed by the headings."""
    labelled = any(other.role == "name" and other.x0 < piece.x0 for other in form.rows[piece.line])
    return bool(LEGAL_FORM.search(piece.text)) and not labelled


def _with_its_rest(piece: Piece, form: Form) -> Piece:
    """A word of a name may look like a label, as 카드 does in `새봄 카드 주식회사`."""
    phrase = piece.span.phrase
    later = [other for other in form.rows[piece.line] if other.span.phrase is phrase and other.x0 > piece.x0]
    ends = (other.span.start for other in later if other.role in ENDS_A_NAME or (other.role and other.plain))
    end = next(ends, len(phrase.text))
    start = piece.span.start
    return piece_of(phrase, start, start + len(phrase.text[start:end].rstrip(" [(:")))


def _across_lines(name: Piece, label: Piece, form: Form) -> str:
    """A long name wraps within its cell."""
    own = name.span.phrase

    def rest_in(phrase: Phrase | None) -> str:
        return phrase.text if phrase and _shares_the_cell(phrase, own, label, form) else ""

    return f"{rest_in(own.above(WRAPPED))} {name.text} {rest_in(own.below(WRAPPED))}".strip()


def _shares_the_cell(phrase: Phrase, name: Phrase, label: Piece, form: Form) -> bool:
    a_note = phrase.y0 < name.y0 and phrase.text.startswith("(") and not LEGAL_FORM.search(phrase.text)
    if name is label.span.phrase or phrase.x0 < label.x1 or a_note or AFTER_A_NAME.search(phrase.text):
        return False
    if name.words[0].cell:
        return phrase.words[0].cell == name.words[0].cell
    row = form.rows.get(phrase.line, [])
    before = {piece.role for piece in row if label.x0 - label.size < piece.x1 and piece.x0 < phrase.x1}
    return before <= {None, "name", "remark"} and bool(as_name(piece_of(phrase, 0, len(phrase.text))))


def tax_ids(form: Form, kind: str) -> Iterator[Mention]:
    """Ten digits without hyphens are one after its label, or at the head of a slip if the check digit holds."""
    labelled = {piece for label in form.labels("tax_id") for piece in form.beside(label)[:1]}
    for piece in form.texts:
        heads_a_slip = kind == "receipt" and piece.line.index < HEAD_LINES and piece is form.rows[piece.line][0]
        bare = BARE_TAX_ID.search(piece.text) if piece in labelled or heads_a_slip else None
        if found := TAX_ID.search(piece.text) or bare:
            number = "-".join(found.groups())
            if piece in labelled or tax_id_is_valid(number):
                yield Mention(number, piece.part(*found.span()))
