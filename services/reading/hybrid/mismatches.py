"""Where the page says one thing to a person, and the XML another to a machine."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from services.checks.wording import noun
from services.domain.analysis import Analysis, Reason
from services.reading.page.document import Document
from services.values.identifiers import compact, iban_is_valid

SURE_OF_THE_TOTAL = 0.8
BEYOND_DOUBT = 0.9
"""Anything but money must be read this surely before it speaks against the XML."""


def xml_mismatches(stated: Analysis, seen: Analysis, page: Document) -> list[Reason]:
    return [
        *_total(stated, seen, page),
        *_accounts(stated, seen, page),
        *_type(stated, seen),
        *_identity(stated, seen, page),
    ]


def _total(stated: Analysis, seen: Analysis, page: Document) -> Iterator[Reason]:
    total, printed = stated.value("total"), seen.fields.get("total")
    if total and printed and abs(Decimal(total)) != Decimal(printed.value):
        also_stated = {abs(Decimal(value)) for name in ("amount_due", "subtotal") if (value := stated.value(name))}
        sure = printed.confidence >= SURE_OF_THE_TOTAL and Decimal(printed.value) not in also_stated
        if sure or abs(Decimal(total)) not in page.magnitudes:
            yield _mismatch("total", "total", total, printed.value)


def _accounts(stated: Analysis, seen: Analysis, page: Document) -> Iterator[Reason]:
    for name in ("iban", "bank_account"):
        account, shown = stated.value(name), seen.fields.get(name)
        if account and shown and compact(account) != compact(shown.value):
            listed = {compact(other.value) for other in shown.alternatives}
            misread = shown.source == "ocr" and name == "iban" and not iban_is_valid(shown.value)
            if compact(account) not in listed and not page.prints(account) and not misread:
                yield _mismatch(name, "bank account", account, shown.value)


def _type(stated: Analysis, seen: Analysis) -> Iterator[Reason]:
    """A reminder may carry its invoice's XML. An invoice and a receipt are booked alike."""
    booked = {(each.payable, each.document_type == "credit_note") for each in (stated, seen)}
    if len(booked) > 1 and seen.type_confidence >= BEYOND_DOUBT:
        yield _mismatch("document_type", noun("document_type"), noun(stated.document_type), noun(seen.document_type))


def _identity(stated: Analysis, seen: Analysis, page: Document) -> Iterator[Reason]:
    """The XML of an earlier invoice, left in its template, may well have the same total."""
    for name in ("invoice_number", "issue_date", "currency"):
        value, shown = stated.value(name), seen.fields.get(name)
        sure = shown and shown.source == "layout" and shown.confidence >= BEYOND_DOUBT
        if value and shown and sure and not _agrees(name, value, shown.value, page):
            yield _mismatch(name, noun(name), value, shown.value)


def _agrees(name: str, stated: str, shown: str, page: Document) -> bool:
    """A page may leave out a number's series, and we may have taken the wrong one of its numbers or dates."""
    if name == "invoice_number":
        return compact(stated).endswith(compact(shown)) or page.prints(stated)
    if name == "issue_date":
        days = (each.printed.readings.values() for dates in page.dates.values() for each in dates)
        return any(stated in map(date.isoformat, readings) for readings in days)
    return stated == shown


def _mismatch(field: str, called: str, stated: str, seen: str) -> Reason:
    message = f"The page gives the {called} as {seen}, but the XML inside the file says {stated}."
    return Reason(code="xml_mismatch", field=field, message=message, details={"xml": stated, "page": seen})
