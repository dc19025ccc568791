"""What was read from a document. Dates are ISO, amounts decimal strings, currencies ISO 4217."""

from typing import Literal

from pydantic import BaseModel

PAYABLE_TYPES = ("invoice", "credit_note", "receipt")
DOCUMENT_TYPES = (*PAYABLE_TYPES, "quote", "purchase_order", "statement", "delivery_note", "contract", "other")

FieldKind = Literal["text", "date", "amount", "currency", "iban"]

FIELD_KINDS: dict[str, FieldKind] = {
    "invoice_number": "text",
    "issue_date": "date",
    "due_date": "date",
    "vendor_name": "text",
    "vendor_tax_id": "text",
    "buyer_name": "text",
    "buyer_tax_id": "text",
    "order_number": "text",
    "currency": "currency",
    "lines_total": "amount",  # the sum of the lines, where charges or discounts lie between it and the subtotal
    "subtotal": "amount",
    "charges": "amount",  # added between subtotal and total, such as freight or a service charge
    "discount": "amount",  # taken off between subtotal and total
    "tax_total": "amount",
    "tip": "amount",
    "rounding": "amount",
    "total": "amount",
    "withheld": "amount",  # tax that the buyer keeps back, before or after the total
    "prepaid": "amount",
    "amount_due": "amount",
    "tendered": "amount",
    "change": "amount",
    "iban": "iban",
    "bank_account": "text",
}

_RECEIPT_FIELDS = ("total", "vendor_name", "issue_date")
_INVOICE_FIELDS = (*_RECEIPT_FIELDS, "invoice_number", "currency")
REQUIRED_FIELDS = {"invoice": _INVOICE_FIELDS, "credit_note": _INVOICE_FIELDS, "receipt": _RECEIPT_FIELDS}

Box = tuple[float, float, float, float]
"""x0, y0, x1, y1 as fractions of the upright page."""

Source = Literal["layout", "ocr", "xml", "derived", "learned", "model", "human"]


class Evidence(BaseModel):
    """Where a value stands: a box on a page, a cell of a sheet or a path in XML."""

    text: str
    page: int | None = None
    box: Box | None = None
    cell: str | None = None
    path: str | None = None


class Alternative(BaseModel):
    value: str
    evidence: Evidence | None = None


class FieldValue(BaseModel):
    value: str
    confidence: float
    source: Source
    evidence: Evidence | None = None
    alternatives: list[Alternative] = []


class LineItem(BaseModel):
    description: str = ""
    quantity: str | None = None
    unit_price: str | None = None
    amount: str | None = None
    tax_rate: str | None = None
    evidence: Evidence | None = None


class TaxLine(BaseModel):
    rate: str | None = None
    base: str | None = None
    amount: str


class Reason(BaseModel):
    """Why a document needs a person, in a sentence that a bookkeeper understands."""

    code: str
    message: str
    field: str | None = None
    details: dict[str, str] = {}


class Conventions(BaseModel):
    """How a document writes numbers and dates. None: nothing settles it."""

    decimal_mark: Literal[".", ","] | None = None
    date_order: Literal["dmy", "mdy", "ymd"] | None = None


class Analysis(BaseModel):
    document_type: str
    summary: str = ""
    confidence: float
    """The lowest confidence among the type and the fields that this type requires."""
    type_confidence: float = 1.0
    fields: dict[str, FieldValue] = {}
    line_items: list[LineItem] = []
    tax_lines: list[TaxLine] = []
    language: str | None = None
    conventions: Conventions = Conventions()
    findings: list[Reason] = []
    """Doubts that only the page shows, such as hidden text. Correcting a finding's field settles it."""

    @property
    def payable(self) -> bool:
        return self.document_type in PAYABLE_TYPES

    def value(self, name: str) -> str | None:
        field = self.fields.get(name)
        return field.value if field else None

    def values(self) -> dict[str, str]:
        return {"document_type": self.document_type} | {name: field.value for name, field in self.fields.items()}
