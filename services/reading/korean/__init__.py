"""Korean tax invoices, bills, statements of transaction, quotes and receipts."""

from services.domain.analysis import REQUIRED_FIELDS, Analysis, Conventions, FieldValue, TaxLine
from services.domain.hints import Hints
from services.reading.classification import UNSURE
from services.reading.korean.boxes import join_boxes
from services.reading.korean.dates import read_dates
from services.reading.korean.form import Form
from services.reading.korean.items import Table, read_table
from services.reading.korean.kind import Kind, is_cancelled, read_kind, set_aside_offers, type_of
from services.reading.korean.parties import read_parties
from services.reading.korean.pieces import HANGUL
from services.reading.korean.references import read_account, read_number, read_order_number
from services.reading.korean.sums import Sums, read_sums
from services.reading.page.document import Document

MIN_HANGUL_SHARE = 0.25
"""Of the phrases that hold any letter. An English invoice to a Korean address stays below it."""
IN_WON = 0.97
WELL_READ = 0.8


def read_korean(document: Document, general: Analysis, hints: Hints) -> Analysis | None:
    if not _is_korean(document):
        return None
    form = Form(join_boxes(document))
    kind = read_kind(form)
    if _names_foreign_money(general) and not (kind and kind.role == "tax_invoice"):  # which is always in won
        return None
    if kind and kind.role not in ("quote", "purchase_order"):
        set_aside_offers(form)
    is_slip = bool(kind and kind.role == "receipt")
    table = read_table(form, is_slip=is_slip)
    sums = read_sums(form, table, is_slip=is_slip)
    if not kind and not sums.fields:
        return None
    kind = kind or Kind("bill", UNSURE)
    number = read_number(form, kind.role)
    found = {
        "invoice_number": number,
        **read_dates(form, table, kind.role, number),
        **read_parties(form, table, hints.company, kind.role),
        "order_number": None if is_slip else read_order_number(form),
        "currency": FieldValue(value="KRW", confidence=IN_WON, source="derived") if sums.fields else None,
        **sums.fields,
        "bank_account": None if is_slip else read_account(form),
    }
    fields = {name: field for name, field in found.items() if field}
    document_type, confidence = _document_type(form, kind, table, sums, fields)
    # A form's lines that do not add up are kept for the check to report. Misread ones would only mislead.
    keeps_lines = sums.lines_agree or not (is_slip or form.scanned or form.labels("discount"))
    return Analysis(
        document_type=document_type,
        confidence=0.0,
        type_confidence=confidence,
        fields=fields,
        line_items=[row.item(sums.sign) for row in table.rows] if keeps_lines else [],
        tax_lines=_tax_lines(sums),
        language="ko",
        conventions=Conventions(decimal_mark=".", date_order="ymd"),
    )


def _is_korean(document: Document) -> bool:
    korean = sum(1 for phrase in document.phrases if not phrase.text.isascii() and HANGUL.search(phrase.text))
    worded = (any(map(str.isalpha, phrase.text)) for phrase in document.phrases)
    return korean > 2 and korean >= MIN_HANGUL_SHARE * sum(worded)


def _names_foreign_money(general: Analysis) -> bool:
    """A lone sign on a scan is more often a misread won sign."""
    currency = general.fields.get("currency")
    if not currency or not currency.evidence or currency.value == "KRW":
        return False
    return currency.source == "layout" or currency.confidence > UNSURE


def _document_type(
    form: Form, kind: Kind, table: Table, sums: Sums, fields: dict[str, FieldValue]
) -> tuple[str, float]:
    document_type = type_of(kind.role)
    if document_type in ("invoice", "receipt") and sums.sign < 0:
        return "credit_note", kind.confidence
    if document_type == "receipt" and is_cancelled(form):
        return "credit_note", UNSURE  # a cancelled sale, printed with no minus sign
    if document_type == "delivery_note" and ("total" in fields or table.amount) and not _is_well_read(fields):
        return document_type, UNSURE  # one with prices is what the books have until the tax invoice comes
    return document_type, kind.confidence


def _is_well_read(fields: dict[str, FieldValue]) -> bool:
    found = [fields[name] for name in REQUIRED_FIELDS["invoice"] if name in fields]
    is_complete = fields.keys() >= set(REQUIRED_FIELDS["receipt"])
    return is_complete and all(field.confidence >= WELL_READ for field in found)


def _tax_lines(sums: Sums) -> list[TaxLine]:
    tax, net = sums.fields.get("tax_total"), sums.fields.get("subtotal")
    if not tax or not net or not int(net.value):
        return []
    percent = round(100 * int(tax.value) / int(net.value))
    return [TaxLine(rate=str(percent), base=net.value, amount=tax.value)] if percent in (0, 10) else []
