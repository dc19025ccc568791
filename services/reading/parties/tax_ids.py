"""The parties' tax numbers. One whose owner the page does not show is left out."""

import re
from itertools import islice

from services.domain.analysis import FieldValue
from services.domain.policy import Company
from services.reading.page.candidates import Candidate, decide
from services.reading.page.codes import Code
from services.reading.page.labels import Label
from services.reading.page.layout import Phrase
from services.reading.page.meaning import Meaning
from services.reading.page.spans import Span
from services.reading.page.tokens import UNKNOWN
from services.reading.parties.blocks import BLOCK_GAP, FOOTER
from services.reading.parties.entities import Entity
from services.reading.parties.roles import MAX_MENTIONS, TRUSTED, Parties
from services.reading.parties.zones import Party, Zone, party_of
from services.values.identifiers import VAT_NUMBER, compact, same_tax_id, tax_id_is_valid
from services.values.vocabulary import Concepts

BLOCK_LINES = 9
ADDRESS_REACH = 7
"""In lines."""
MAX_NUMBERS = 9
DIGITS = range(7, 16)
UNOWNED = 0.84
WELL_LABELLED = 0.78
IN_RUNNING_TEXT = 0.9
LOCAL = 0.85
"""A VAT number is preferred to a national tax or register number."""

_TAX_ID = Meaning(
    {"tax_id": 1.0, "tax_id number": 1.0, "tax number": 1.0, "tax": 0.9, "tax company_id": 1.0},
    allows="number tax seller buyer company_id code name",
    vetoes="phone iban account invoice total amount order",
)
_SPANISH = re.compile(r"[A-Z]\d{7}[A-Z\d]|\d{8}[A-Z]")
_CANADIAN = re.compile(r"\d{9}RT\d{4}")
_LETTER_PREFIX = re.compile(r"\(?\b([A-Z]{2,3})\)?[ -]$")


def read_tax_ids(
    codes: list[Code], zones: list[Zone], parties: Parties, company: Company, language: str | None
) -> dict[str, FieldValue]:
    rated = ((span, labels, _candidate(span, labels) or _bare_spanish(span, language)) for span, labels in codes)
    numbers = [(span, labels, candidate) for span, labels, candidate in rated if candidate]
    owners = _owners(zones, parties) if numbers else {}
    found: dict[Party | None, list[Candidate]] = {}
    for span, labels, candidate in numbers:
        own = any(same_tax_id(candidate.value, tax_id) for tax_id in company.tax_ids)
        owner = _owner(span, labels, owners)
        if owner is None and not own and _is_by_another_party(span, parties):
            continue
        owner = owner or ("seller" if _is_in_the_imprint(span) else None)
        found.setdefault("buyer" if own and owner is None else owner, []).append(candidate)
    buyers = found.get("buyer", [])
    taken = [*buyers, *found.get("third_party", [])][:MAX_NUMBERS]
    unowned = [each for each in found.get(None, []) if not any(same_tax_id(each.value, other.value) for other in taken)]
    buyer = parties.fields.get("buyer_name")
    if buyers and buyer and buyer.confidence < TRUSTED:
        unowned = []  # the number that we give to so doubtful a buyer may be the vendor's, and this one the buyer's
    sellers = found.get("seller") or _presumed_the_vendors(unowned)
    fields = {
        "vendor_tax_id": _first_of_the_best(sellers, owned="seller" in found),
        "buyer_tax_id": _first_of_the_best(buyers, owned=True),
    }
    return {name: field for name, field in fields.items() if field}


def _is_by_another_party(span: Span, parties: Parties) -> bool:
    """After the buyer's heading, or in a column that the buyer or some other firm heads, and not the vendor."""
    start = _opening(span)
    if (before := start.left()) and not before.unknown and party_of(before.concepts) == "buyer":
        return True

    def heads_it(party: Entity | None) -> bool:
        names = (name for name in (party.names[:MAX_MENTIONS] if party else ()) if name.line.page is span.line.page)
        above = (name.phrase for name in names if 0 < span.line.index - name.line.index <= ADDRESS_REACH)
        return any(abs(each.x0 - start.x0) < start.size for each in above)

    firms = [each for each in parties.others[:MAX_MENTIONS] if "legal" in each.clues]
    return any(map(heads_it, [parties.buyer, *firms])) and not heads_it(parties.vendor)


def _presumed_the_vendors(unowned: list[Candidate]) -> list[Candidate]:
    """The law asks for the vendor's number. One that is well labelled and has no rival is taken for it."""
    best = max((each.score for each in unowned), default=0.0)
    scale = UNOWNED / best if best >= WELL_LABELLED else UNOWNED
    return [each._replace(score=scale * each.score) for each in unowned]


def _first_of_the_best(candidates: list[Candidate], *, owned: bool) -> FieldValue | None:
    """A party may have several numbers, all of them its own. Numbers without an owner are rivals."""
    best = max(candidates, key=lambda candidate: candidate.score, default=None)
    if not best:
        return None
    field = decide([each for each in candidates if each.value == best.value or not owned])
    if field and field.source == "ocr" and tax_id_is_valid(field.value):
        field.confidence = max(field.confidence, round(min(best.score, 0.97), 2) if owned else 0)
    return field


def _candidate(span: Span, labels: list[Label]) -> Candidate | None:
    if span.end - span.start < DIGITS.start:
        return None
    if " / " in span.text and VAT_NUMBER.fullmatch(last := span.text.rpartition(" / ")[2]):
        span = Span(span.phrase, span.end - len(last), span.end)  # `Customer no. / VAT no.`
    if sum(map(str.isdigit, span.text)) not in DIGITS or "," in span.text:
        return None
    prefix = _LETTER_PREFIX.search(span.phrase.text, max(0, span.start - 5), span.start)
    if prefix and VAT_NUMBER.fullmatch(prefix[1] + compact(span.text)):
        span = Span(span.phrase, prefix.start(), span.end)
    bare = compact(span.text)
    score = max((_TAX_ID.score([label]) * (LOCAL if "local" in label.concepts else 1) for label in labels), default=0)
    if (own_label := _label_right_before(span)) and not any(_TAX_ID.vetoed([label]) for label in labels):
        score = max(score, IN_RUNNING_TEXT * (LOCAL if "local" in own_label else 1))
    if VAT_NUMBER.fullmatch(bare):
        named = any(label.concepts & {"tax_id", "tax"} for label in labels)
        return Candidate(bare, span, 1.0 if named else 0.9) if named or tax_id_is_valid(bare) else None
    if _CANADIAN.fullmatch(bare):
        return Candidate(span.text, span, max(score, 0.9))
    if re.search(r"\.\d\d$", span.text) and not any("tax_id" in label.concepts for label in labels):
        return None
    return Candidate(span.text, span, score * 0.98) if score else None


def _label_right_before(span: Span) -> Concepts | None:
    """In an imprint or a sentence, whatever words lead up to it."""
    words = [token for token in span.phrase.tokens_in(0, span.start) if token.kind in ("word", "code")]
    return words[-1].concepts if words and "tax_id" in words[-1].concepts else None


def _bare_spanish(span: Span, language: str | None) -> Candidate | None:
    """Spanish invoices often set the number under the name with no label. Its check character vouches for it."""
    alone = language == "es" and span.text == span.phrase.text and _SPANISH.fullmatch(span.text)
    return Candidate(span.text, span, LOCAL) if alone and tax_id_is_valid("ES" + span.text) else None


def _owners(zones: list[Zone], parties: Parties) -> dict[Phrase, Party]:
    owners: dict[Phrase, Party] = {}
    sides: tuple[tuple[Entity | None, Party], ...] = ((parties.buyer, "buyer"), (parties.vendor, "seller"))
    stops = {name.phrase for entity, _ in sides if entity for name in entity.names} | {zone.heading for zone in zones}
    for entity, party in sides:
        for name in entity.names[:MAX_MENTIONS] if entity else ():
            owners[name.phrase] = party
            for phrase in islice(name.phrase.column_below(BLOCK_GAP), BLOCK_LINES):
                if phrase in stops:
                    break
                owners[phrase] = party
    for zone in zones:  # `Seller   Acme   VAT no.   123`, all in one row
        beside = zone.heading.right()
        if beside and beside in zone.phrases and (label := beside.right()) and "tax_id" in label.concepts:
            owners.setdefault(label, zone.party)
    return owners | {phrase: zone.party for zone in zones if zone.party != "holder" for phrase in zone.phrases}


def _owner(span: Span, labels: list[Label], owners: dict[Phrase, Party]) -> Party | None:
    said = UNKNOWN.union(*(label.concepts for label in labels if label.concepts & {"tax_id", "tax"}))
    if said & {"buyer", "your"}:
        return "buyer"
    if "third_party" in said:
        return "third_party"
    if said & {"seller", "our"}:
        return "seller"
    return owners.get(span.phrase) or owners.get(_opening(span))


def _opening(span: Span) -> Phrase:
    """The label to the left of a number that stands alone, or else the number's own phrase."""
    left = span.phrase.left()
    return left if left and not span.start and not left.coded else span.phrase


def _is_in_the_imprint(span: Span) -> bool:
    among_legal_details = span.line.concepts & {"company_id", "iban", "capital", "bank"}
    return span.phrase.y0 > FOOTER * span.line.page.height or bool(among_legal_details)
