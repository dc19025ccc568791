"""Whose document this is, told from the page itself, since the reader may have got the vendor wrong."""

import re
from collections.abc import Sequence
from itertools import islice

from services.domain.analysis import Analysis
from services.domain.lessons import Lessons
from services.domain.policy import Policy
from services.history.marks import tax_key
from services.learning.printed import printed
from services.reading.page.document import Document
from services.reading.page.layout import Phrase
from services.reading.page.spans import Span
from services.reading.parties.addresses import is_address
from services.reading.parties.zones import zones_of
from services.values.identifiers import same_tax_id
from services.values.names import name_key

PARTY_FIELDS = ("vendor_name", "vendor_tax_id", "buyer_name", "buyer_tax_id")
SURE = 0.8
LETTERHEAD_SIGNS = 3
BUYER_LINES = 6

_CONTACT = re.compile(r"\w@\w|www\.|https?:", re.IGNORECASE)


def signs_of(document: Document, approved: Analysis, policy: Policy, earlier: Sequence[str]) -> list[str]:
    """What tells this vendor's pages from any other's. Empty if too little does.

    The buyer's details are on every invoice, and a reviewer may have let one pass as the vendor's. So no sign
    counts alone. Of the letterhead, what was on the `earlier` document too has proved constant.
    """
    phrases, tax_id = document.phrases, approved.value("vendor_tax_id")
    name = next(printed(phrases, name_key(approved.value("vendor_name") or "")), None)
    number = next(printed(phrases, tax_key(tax_id)), None) if tax_id else None
    accounts = (printed(phrases, approved.value(field) or "") for field in ("iban", "bank_account"))
    account = next((span for spans in accounts for span in spans), None)
    letterhead = _letterhead(document, approved, name)
    letterhead = [text for text in letterhead if text in earlier] or letterhead
    if name:
        spans = [name, number, None if number or letterhead else account]
        return _texts(spans) + letterhead[:1]
    letterhead = letterhead[:LETTERHEAD_SIGNS]
    if number and (approved.value("buyer_tax_id") or policy.company.tax_ids):  # then it is not the buyer's
        return _texts([number]) + letterhead
    if account or (letterhead and approved.value("buyer_name")):
        return _texts([number, account]) + letterhead
    return []


def recognise(document: Document, reading: Analysis, candidates: Sequence[Lessons]) -> Lessons | None:
    """The one vendor whose signs are all on the page, unless the page plainly comes from another."""
    fitting = [
        lessons
        for lessons in candidates
        if all(any(printed(document.phrases, sign)) for sign in lessons.signs) and not _contradicts(reading, lessons)
    ]
    return fitting[0] if len(fitting) == 1 else None


def same_party(field: str, one: str | None, other: str | None) -> bool:
    if not one or not other:
        return False
    return same_tax_id(one, other) if field.endswith("tax_id") else name_key(one) == name_key(other)


def _contradicts(reading: Analysis, lessons: Lessons) -> bool:
    """A mistake that the reader has made with this vendor before is no contradiction."""
    for field in PARTY_FIELDS:
        read = reading.fields.get(field)
        if not read or read.confidence < SURE or same_party(field, read.value, lessons.misreadings.get(field)):
            continue
        known = lessons.vendor_tax_id if field.endswith("tax_id") else lessons.vendor_name
        if known and same_party(field, read.value, known) != field.startswith("vendor"):
            return True
    return False


def _letterhead(document: Document, approved: Analysis, name: Span | None) -> list[str]:
    """Addresses and contact details on the first page that are not the buyer's, nearest to the name first."""
    first = [phrase for phrase in document.phrases if phrase.line.page is document.lines[0].page]
    others = {p for zone in zones_of(document) if zone.party in ("buyer", "third_party") for p in zone.phrases}
    for buyer in printed(first, name_key(approved.value("buyer_name") or "")):
        others |= {buyer.phrase, *islice(buyer.phrase.column_below(), BUYER_LINES)}
    for field in ("invoice_number", "order_number"):
        others |= {span.phrase for span in printed(first, approved.value(field) or "")}
    found = [phrase for phrase in first if phrase not in others and _is_stationery(phrase, document)]
    if name:
        found.sort(key=lambda phrase: abs(phrase.y0 - name.phrase.y0) + abs(phrase.x0 - name.phrase.x0))
    return [phrase.text for phrase in found]


def _is_stationery(phrase: Phrase, document: Document) -> bool:
    changes = phrase.line in document.dates and any(date.phrase is phrase for date in document.dates[phrase.line])
    priced = any(
        amount.printed.mark or not amount.printed.digits.isdigit() for amount in document.money_on(phrase.line)
    )
    is_contact = _CONTACT.search(phrase.text) or (phrase.coded and "phone" in phrase.concepts)
    is_postal = " " in phrase.text and ":" not in phrase.text and is_address(phrase.text, phrase.concepts)
    return not changes and bool(is_contact or (is_postal and not priced))


def _texts(spans: list[Span | None]) -> list[str]:
    return [span.text for span in spans if span]
