"""From an approved analysis to lessons: whatever the reader would not have got by itself, and how to get it."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Literal, TypeVar

from services import reading
from services.checks import company
from services.domain.analysis import FIELD_KINDS, Analysis, Conventions
from services.domain.hints import Hints
from services.domain.lessons import Lessons, Place, Substitution
from services.domain.pages import Content
from services.domain.policy import Policy
from services.history.marks import ACCOUNT_FIELDS
from services.learning.looks import look_of
from services.learning.places import Sheet, same_value
from services.learning.recognition import PARTY_FIELDS, same_party, signs_of
from services.reading.page.document import Document
from services.values.amounts import readings

Convention = TypeVar("Convention")

PLACED_FIELDS = [name for name in FIELD_KINDS if name not in ("vendor_name", "currency")]
MOST_SUBSTITUTIONS = 8


def teach(content: Content, approved: Analysis, policy: Policy, known: Lessons | None) -> Lessons | None:
    """`known` is what was learned under this vendor's name before. None if there is nothing safe to learn."""
    name, tax_id = approved.value("vendor_name"), approved.value("vendor_tax_id")
    if not name or content.einvoice or _confuses_the_parties(approved, policy):
        return None
    document = Document.of(content.pages)
    if not known or (tax_id and known.vendor_tax_id and not same_party("tax_id", tax_id, known.vendor_tax_id)):
        known = Lessons(vendor_name=name, signs=[])
    if not document.lines or not (signs := signs_of(document, approved, policy, known.signs)):
        return None
    conventions = _conventions(document, approved, known.conventions)
    read = reading.read(content, Hints(company=policy.company, conventions=conventions))
    sheet = Sheet.of(content, conventions, read)
    places = [place for place in known.places if place.document_type != approved.document_type]
    for field in PLACED_FIELDS:
        places += _places(sheet, field, read, approved, policy, known)
    substitutions = list(_substitutions(sheet.document, read, approved, policy))
    replaced = {(each, look_of(each, sheet.document, read)) for each in ("currency", "document_type")}
    substitutions += [each for each in known.substitutions if (each.field, each.look) not in replaced]
    misread = {field: read.value(field) for field in PARTY_FIELDS if read.value(field) != approved.value(field)}
    return Lessons(
        vendor_name=name,
        vendor_tax_id=tax_id,
        signs=signs,
        misreadings={field: value for field, value in misread.items() if value} | _swapped(read, approved),
        conventions=conventions,
        places=places,
        substitutions=substitutions[:MOST_SUBSTITUTIONS],
    )


def _confuses_the_parties(approved: Analysis, policy: Policy) -> bool:
    """Lessons filed under the buyer's details would fit every vendor."""
    own = any(reason.code == "issued_by_own_company" for reason in company.check(approved, policy))
    return own or same_party("tax_id", approved.value("vendor_tax_id"), approved.value("buyer_tax_id"))


def _swapped(read: Analysis, approved: Analysis) -> dict[str, str]:
    """A reviewer who puts the vendor right may leave it standing as the buyer too."""
    buyer = read.value("buyer_name")
    return {"buyer_name": buyer} if buyer and same_party("name", buyer, approved.value("vendor_name")) else {}


def _conventions(document: Document, approved: Analysis, before: Conventions) -> Conventions:
    """Only an approved value that can be read in one way shows a convention."""
    days = {approved.value("issue_date"), approved.value("due_date")}
    dates = (date.printed.readings for dates in document.dates.values() for date in dates)
    orders = [{order for order, day in options.items() if order and str(day) in days} for options in dates]
    total = Decimal(approved.value("total") or "NaN")
    amounts = (readings(amount.printed.digits) for row in document.amounts.values() for amount in row)
    marks = [{mark for mark, value in options.items() if value == total} for options in amounts]
    return Conventions(
        date_order=_agreed(orders) or before.date_order, decimal_mark=_agreed(marks) or before.decimal_mark
    )


def _agreed(options: list[set[Convention]]) -> Convention | None:
    shown = [each for each in options if each]
    common = shown[0].intersection(*shown) if shown else set()
    return common.pop() if len(common) == 1 else None


def _places(
    sheet: Sheet, field: str, read: Analysis, approved: Analysis, policy: Policy, known: Lessons
) -> list[Place]:
    seen, meant, document_type = read.fields.get(field), approved.value(field), approved.document_type
    if meant is None:
        if not seen or field in ACCOUNT_FIELDS:  # an account that we drop would slip past the check for a changed one
            return []
        found = sheet.places_of(document_type, field, seen.value)
        return [place.model_copy(update={"cleared": True}) for place in found]
    if field == "vendor_tax_id":  # it is learned as a value
        return []
    earlier = (place for place in known.places if (place.document_type, place.field) == (document_type, field))
    holding = [place for place in earlier if not place.cleared and sheet.gives(place, meant)]
    sure = bool(seen and seen.confidence >= policy.review_threshold)
    right = bool(seen and same_value(field, seen.value, meant))
    if sure and right:
        return holding
    return [
        place.model_copy(update={"overrules": place.overrules or sure})
        for place in holding or sheet.places_of(document_type, field, meant)
    ]


def _substitutions(document: Document, read: Analysis, approved: Analysis, policy: Policy) -> Iterator[Substitution]:
    currency = read.fields.get("currency")
    confidences: dict[Literal["currency", "document_type"], float] = {
        "currency": currency.confidence if currency else 0,
        "document_type": read.type_confidence,
    }
    for field, confidence in confidences.items():
        seen, meant = read.values().get(field), approved.values().get(field)
        if meant and (seen != meant or confidence < policy.review_threshold):
            yield Substitution(field=field, read=seen, meant=meant, look=look_of(field, document, read))
