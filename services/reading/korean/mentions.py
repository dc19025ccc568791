"""Where a Korean document names a company or gives a business registration number (사업자등록번호)."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from services.reading.korean.form import HANGUL, Form, Piece, piece_of
from services.reading.korean.items import Table
from services.reading.page.layout import Phrase
from services.values.identifiers import tax_id_is_valid
from services.values.names import LEGAL_FORM

Side = Literal["vendor", "buyer", "other"]

SIDES: dict[str | None, Side] = {"seller": "vendor", "buyer": "buyer", "third_party": "other"}
TAX_ID = re.compile(r"(?<![\d-])(\d{3}) ?[-–] ?(\d\d) ?[-–] ?(\d{5})(?![\d-])")
BARE_TAX_ID = re.compile(r"(?<![\d-])(\d{3}) ?(\d\d) ?(\d{5})(?![\d-])")
AFTER_A_NAME = re.compile(r" ?(?:\(?(?:인|직인|서명)\)|\(?\d{2,4}[-)] ?\d{2,4}-?\d{4}| / |/ ?\d|\(인$).*")
ADDRESS = re.compile(
    r"[가-힣]+[시도군구] [가-힣]+[시군구읍면동로길]\b|[가-힣\d]+[로길동] ?\d+|^(서울|경기|부산|인천|대구|대전) "
)
SENTENCE = re.compile(r"니다|세요|시오|십시|감사|교환|환불|지참|www|http|@")
SHOP_ENDING = re.compile(r"[가-힣]{2}(점|마트|식당|약국|의원|병원|상회|상사|주유소|주차장|카페|호텔)\)?$")
HEAD_LINES = 8
HEADED, PLACED, PROMINENT, GUESSED = 0.95, 0.88, 0.84, 0.55
SCORE_BY_SIGNS = (0.3, 0.45, 0.62, 0.84, 0.92)
LARGE_TYPE = 1.25
UNCLAIMING = (None, "receipt", "remark")
"""Labels that say nothing about the text after them."""
ENDS_A_NAME = ("stop", "tax_id", "honorific", "name", "shop", "seller", "buyer", "dated", "own_number")
WRAPPED = 0.45
"""The gap between two lines of one cell, in type sizes."""


class Mention(NamedTuple):
    value: str
    piece: Piece
    side: Side | None = None
    score: float = HEADED


def labelled_names(form: Form) -> Iterator[Mention]:
    for label in form.labels("name", "shop", "seller", "buyer"):
        values = [piece for piece in form.beside(label) if len(piece.text) > 1]
        if not values and label.role != "name":
            values = [piece for piece in form.under(label) if LEGAL_FORM.search(piece.text)]
        if values and (label.plain or form.scanned) and (name := _as_name(_with_its_rest(values[0], form))):
            yield Mention(
                _across_lines(name, label, form), name, "vendor" if label.role == "shop" else SIDES.get(label.role)
            )
    for label in form.labels("honorific"):
        before = [piece for piece in form.rows[label.line] if piece.x0 < label.x0]
        if before and not before[-1].role and (name := _as_name(before[-1])):
            yield Mention(name.text, name, "buyer", PLACED)


def _with_its_rest(piece: Piece, form: Form) -> Piece:
    """A word of a name may look like a label, as 카드 does in `새봄 카드 주식회사`."""
    phrase = piece.span.phrase
    later = [other for other in form.rows[piece.line] if other.span.phrase is phrase and other.x0 > piece.x0]
    ends = (other.span.start for other in later if other.role in ENDS_A_NAME or (other.role and other.plain))
    end = next(ends, len(phrase.text))
    return piece_of(
        phrase, piece.span.start, piece.span.start + len(phrase.text[piece.span.start : end].rstrip(" [(:"))
    )


def _across_lines(name: Piece, label: Piece, form: Form) -> str:
    """A long name wraps within its cell."""
    own = name.span.phrase

    def continues(phrase: Phrase | None) -> bool:
        if not phrase or own is label.span.phrase or phrase.x0 < label.x1:
            return False
        if own.words[0].cell:
            return phrase.words[0].cell == own.words[0].cell
        row = form.rows.get(phrase.line, [])
        before = [piece.role for piece in row if label.x0 - label.size < piece.x1 and piece.x0 < phrase.x1]
        return set(before) <= {None, "name", "remark"} and bool(_as_name(piece_of(phrase, 0, len(phrase.text))))

    above, below = own.above(WRAPPED), own.below(WRAPPED)
    return " ".join(
        [
            *([above.text] if above and continues(above) else []),
            name.text,
            *([below.text] if below and continues(below) else []),
        ]
    )


def _as_name(piece: Piece) -> Piece | None:
    text = AFTER_A_NAME.sub("", TAX_ID.split(piece.text)[0]).rstrip(" ,/(")
    if (
        sum(map(str.isalpha, text)) < 2
        or SENTENCE.search(text)
        or ADDRESS.search(text)
        or re.search(r"\d[.,]\d{3}", text)
    ):
        return None
    return piece_of(piece.span.phrase, piece.span.start, piece.span.start + len(text))


def unlabelled_vendors(form: Form, table: Table, kind: str) -> Iterator[Mention]:
    """A till roll starts with the shop's name, by its tax number or address. A letter is headed or signed with it."""
    body = min([HEAD_LINES, *(line.index for line in table.lines)])
    for piece in form.texts:
        line = piece.line
        follows_a_label = any(other.role not in UNCLAIMING and other.x0 < piece.x0 for other in form.rows[line])
        if line in table.lines or follows_a_label or not (name := _as_name(piece)):
            continue
        at_the_head = line.index < body
        if LEGAL_FORM.search(name.text) and (at_the_head or kind != "receipt"):
            yield Mention(name.text, name, "vendor", PROMINENT)
        elif at_the_head or TAX_ID.search(piece.text) or LEGAL_FORM.search(name.text):
            details = " ".join(other.text for other in line.siblings[line.index : line.index + 2])
            signs = (
                bool(SHOP_ENDING.search(name.text) or LEGAL_FORM.search(name.text)),
                bool(TAX_ID.search(details) or ADDRESS.search(details)),
                bool(TAX_ID.search(line.text)) or piece.size > LARGE_TYPE * form.document.body_size,
                len(HANGUL.findall(name.text)) > 1,
            )
            yield Mention(name.text, name, "vendor", SCORE_BY_SIGNS[sum(signs)] - 0.005 * line.index)


def tax_ids(form: Form) -> Iterator[Mention]:
    labelled = {piece for label in form.labels("tax_id") for piece in form.beside(label)[:1]}
    for piece in form.texts:
        for found in (TAX_ID.search(piece.text), piece in labelled and BARE_TAX_ID.search(piece.text)):
            number = "-".join(found.groups()) if found else ""
            if found and (piece in labelled or tax_id_is_valid(number)):
                start = piece.span.start
                yield Mention(number, piece_of(piece.span.phrase, start + found.start(), start + found.end()))
                break
