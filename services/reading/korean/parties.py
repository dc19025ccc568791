"""Vendor (공급자) and buyer (공급받는자). Both have the same labels, under a heading that often runs down the side."""

from itertools import islice

from services.domain.analysis import FieldValue
from services.domain.policy import Company
from services.reading.korean.form import Form
from services.reading.korean.headings import Heading, by_heading, stacked_headings, written_headings
from services.reading.korean.items import Table
from services.reading.korean.letterhead import unlabelled_vendors
from services.reading.korean.mentions import (
    GUESSED,
    MOST_MENTIONS,
    PLACED,
    PROMINENT,
    SIDES,
    SIDES_BY_KIND,
    Mention,
    Side,
    labelled_names,
    tax_ids,
)
from services.reading.korean.misreadings import has_a_stand_in, is_tangled
from services.reading.korean.pieces import Piece
from services.reading.page.candidates import Candidate, decide
from services.values.identifiers import same_tax_id, tax_id_is_valid
from services.values.names import LEGAL_FORM, name_key

_PARTIES = ("vendor", "buyer")


def read_parties(form: Form, table: Table, company: Company, kind: str) -> dict[str, FieldValue | None]:
    """`kind` is the role of the document's title."""
    sides = SIDES_BY_KIND.get(kind, SIDES)
    found = list(islice(labelled_names(form, sides), MOST_MENTIONS))
    headings = [*written_headings(form, found, sides), *stacked_headings(form)]
    names = _place_names(form, table, found, headings, company, kind)
    numbers = _place_tax_ids(form, names, headings, company, kind)
    fields = {f"{side}_name": decide(_candidates(names, side)) for side in _PARTIES}
    fields |= {f"{side}_tax_id": _checked(decide(_candidates(numbers, side)), numbers) for side in _PARTIES}
    if (vendor := fields["vendor_name"]) and has_a_stand_in(vendor):
        vendor.confidence = min(vendor.confidence, GUESSED)
    return fields


def _place_names(
    form: Form, table: Table, found: list[Mention], headings: list[Heading], company: Company, kind: str
) -> list[Mention]:
    own = {name_key(name) for name in company.names}
    known: dict[str, Side] = dict.fromkeys(own, "buyer")
    known |= {name_key(name.value): name.side for name in found if name.side}
    names = _place([each._replace(side=each.side or known.get(name_key(each.value))) for each in found], headings, kind)
    taken = own | {name_key(name.value) for name in names}
    if not any(name.side == "vendor" for name in names):
        names += unlabelled_vendors(form, table, kind, taken)
    elif all(name.score <= PLACED for name in names if name.side == "vendor"):
        names = _against_other_companies(names, form, table, kind, taken)
    return [each._replace(score=min(each.score, GUESSED)) if is_tangled(each.piece) else each for each in names]


def _against_other_companies(
    names: list[Mention], form: Form, table: Table, kind: str, taken: set[str]
) -> list[Mention]:
    """A lone 상호 is the vendor's only by custom. A bill may label its customer so, and be signed by the vendor."""
    others = [] if kind == "receipt" else list(unlabelled_vendors(form, table, kind, taken))
    has_a_spare_number = len({each.value for each in tax_ids(form, kind)}) > len({each.value for each in names})
    if has_a_spare_number or any(LEGAL_FORM.search(each.value) for each in others):
        return [each._replace(score=GUESSED) if each.side == "vendor" else each for each in names + others]
    return names


def _candidates(mentions: list[Mention], side: str) -> list[Candidate]:
    """One for each place. 상호 and 법인명 label the same name, which is not the same as its being printed twice."""
    own = sorted((each for each in mentions if each.side == side), key=lambda each: each.score)
    by_place = {(each.piece.span.phrase, each.piece.span.start): each for each in own}
    return [Candidate(each.value, each.piece.span, each.score) for each in by_place.values()]


def _place_tax_ids(
    form: Form, names: list[Mention], headings: list[Heading], company: Company, kind: str
) -> list[Mention]:
    """A party's name serves as a heading too. A till roll has only the shop's number."""
    anchors = [
        Heading(name.side, (at := name.piece).line.page.number, at.x0, at.y, at.y, at.x1 - at.x0)
        for name in names
        if name.side and name.score >= PROMINENT and kind != "receipt"
    ]
    ids = [
        each._replace(side=_side_in_its_label(each.piece, form)) for each in islice(tax_ids(form, kind), MOST_MENTIONS)
    ]
    if not headings:
        ours = [each for each in ids if any(same_tax_id(each.value, number) for number in company.tax_ids)]
        ids = [each._replace(side="buyer") if each in ours else each for each in ids]
    return _place(ids, headings + anchors, kind)


def _side_in_its_label(number: Piece, form: Form) -> Side | None:
    """As in `공급자 등록번호`, in one cell."""
    before = [piece for piece in form.rows[number.line] if piece.role and piece.x0 < number.x0][-2:]
    is_one_label = len(before) == 2 and before[0].span.phrase is before[1].span.phrase and before[1].role == "tax_id"
    return SIDES.get(before[0].role or "") if is_one_label and before[0].plain else None


def _checked(number: FieldValue | None, mentions: list[Mention]) -> FieldValue | None:
    """The check digit vouches for what OCR read faintly. A clear number that fails it is for the checks to name."""
    if number and number.source == "ocr" and not number.alternatives and tax_id_is_valid(number.value):
        number.confidence = max(each.score for each in mentions if each.value == number.value)
    return number


def _place(mentions: list[Mention], headings: list[Heading], kind: str) -> list[Mention]:
    """Gives each mention a side: by where the law puts the vendor, else by its heading, else by custom."""
    placed = [each for each in mentions if each.side]
    open_ = [each for each in mentions if not each.side]
    values = {each.value for each in open_}
    pair = _side_by_side(open_) if kind == "tax_invoice" and len(values) in (2, 3) else None
    if pair and not any(heading.side == "buyer" and heading.x < pair[0].piece.x0 for heading in headings):
        by_law: dict[str, Side] = {pair[0].value: "vendor", pair[1].value: "buyer"}  # a third is the 수탁자
        return placed + [each._replace(side=by_law.get(each.value, "other")) for each in open_]
    vendor_is_headed = len(values) > 1 and any(heading.side == "vendor" for heading in headings)
    for each in open_:
        alone = len(values) == 1 and all(other.side != "vendor" or other.value == each.value for other in placed)
        by_custom: tuple[Side, float] = ("buyer" if vendor_is_headed else "vendor", PLACED if alone else GUESSED)
        side, score = by_heading(each.piece, headings) or by_custom
        placed.append(each._replace(side=side, score=min(score, each.score)))
    return placed


def _side_by_side(mentions: list[Mention]) -> tuple[Mention, Mention] | None:
    left, right = sorted(mentions[:2], key=lambda each: each.piece.x0)
    level = abs(left.piece.y - right.piece.y) < 2 * left.piece.size
    return (left, right) if level and left.value != right.value else None
