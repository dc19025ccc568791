"""Till receipts: one narrow column, the shop on top, one amount a row, and a payment that proves the total."""

from decimal import Decimal

from services.domain.analysis import Analysis, FieldValue, LineItem
from services.domain.hints import Hints
from services.reading.countries import countries_of
from services.reading.currency import read_currency
from services.reading.page.codes import codes_of
from services.reading.page.document import Document
from services.reading.receipts.amounts import fields_of, tax_lines_of
from services.reading.receipts.confidence import DOUBTFUL, LABELLED, confidence_in
from services.reading.receipts.dates import read_date
from services.reading.receipts.entries import entries_of
from services.reading.receipts.items import items_of
from services.reading.receipts.kind import receipt_confidence
from services.reading.receipts.shop import read_shop
from services.reading.receipts.total import Bill, settle
from services.reading.references import read_number

_PROOF: tuple[str, ...] = ("total", "subtotal", "tax_total")
_AS_GENERALLY_READ = ("vendor_tax_id", "buyer_tax_id", "iban", "bank_account")


def read_receipt(document: Document, general: Analysis, hints: Hints) -> Analysis | None:
    confidence = receipt_confidence(document, general)
    if confidence is None:
        return None
    entries = entries_of(document)
    bill = settle(document, entries)
    countries = countries_of(document)
    currency = read_currency(document, bill.total.amount if bill else None, countries)
    date = read_date(document, countries, currency, hints.conventions.date_order)
    found = {
        "invoice_number": read_number(document, codes_of(document), "receipt", None),
        **date.fields,
        "vendor_name": read_shop(document, hints.company, general.fields.get("vendor_name")),
        "currency": currency,
        **(_amounts(bill, confidence_in(bill, entries), general) if bill else {}),
        **{name: general.fields.get(name) for name in _AS_GENERALLY_READ},
    }
    return Analysis(
        document_type="receipt",
        confidence=0.0,
        type_confidence=confidence,
        fields={name: field for name, field in found.items() if field},
        line_items=(items_of(document, bill.purchases) or _table_making(bill, general)) if bill else [],
        tax_lines=tax_lines_of(bill) if bill else [],
        language=general.language,
        conventions=general.conventions.model_copy(update={"date_order": date.order}),
        findings=date.findings,
    )


def _amounts(bill: Bill, confidence: float, general: Analysis) -> dict[str, FieldValue]:
    """A slip that is set like a voucher, its total on top, is proved by the general reading."""
    proof = {name: general.fields[name] for name in _PROOF if name in general.fields}
    if (
        confidence == DOUBTFUL
        and not bill.rivals
        and len(proof) == len(_PROOF)
        and proof["total"].confidence >= LABELLED
    ):
        total, subtotal, tax = (Decimal(field.value) for field in proof.values())
        if tax and subtotal + tax == total == bill.total.value:
            return proof
    return fields_of(bill, confidence)


def _table_making(bill: Bill, general: Analysis) -> list[LineItem]:
    """An e-mailed receipt may set its purchases in a real table, which the general reading knows."""
    amounts = [Decimal(item.amount) for item in general.line_items if item.amount]
    return general.line_items if len(amounts) > 1 and sum(amounts) == bill.total.value else []
