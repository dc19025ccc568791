"""A document as rows of typed cells.

A credit note's amounts are negative and a reversal's change their sign, so that a column adds up to what is owed.
"""

from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import Literal
from uuid import UUID

from pydantic import BaseModel, Json

from services.documents.lines import lines_like_total
from services.domain.analysis import FIELD_KINDS, Analysis

Cell = str | int | Decimal | date | None
Row = dict[str, Cell]
Amendment = Literal["reversal", "correction"]

LEADING_FIELDS = (
    "vendor_name",
    "invoice_number",
    "issue_date",
    "due_date",
    "currency",
    "subtotal",
    "tax_total",
    "total",
)
TRAILING_COLUMNS = ("status", "erp_reference", "filename", "received", "document_id", "amendment")
REPEATED_ON_LINES = ("document_type", "vendor_name", "invoice_number", "issue_date", "currency")
LINE_COLUMNS = (
    *REPEATED_ON_LINES,
    "line",
    "description",
    "quantity",
    "unit_price",
    "amount",
    "tax_rate",
    "document_id",
    "amendment",
)


def document_columns(own_fields: Sequence[str]) -> list[str]:
    fields = ("document_type", *LEADING_FIELDS, *FIELD_KINDS, *map(_column_of, own_fields))
    return list(dict.fromkeys((*fields, *TRAILING_COLUMNS)))


def _column_of(field: str) -> str:
    """A user's own type may have a field with the name of one of our columns."""
    return f"fields.{field}" if field in TRAILING_COLUMNS else field


class Entry(BaseModel):
    document_id: UUID
    filename: str
    status: str
    created_at: datetime
    erp_reference: str | None
    amendment: Amendment | None
    analysis: Json[Analysis]

    def row(self) -> Row:
        return {_column_of(name): self._cell(name) for name in self.analysis.values()} | {
            "status": self.status,
            "erp_reference": self.erp_reference,
            "filename": self.filename,
            "received": self.created_at.date(),
            "document_id": str(self.document_id),
            "amendment": self.amendment,
        }

    def lines(self) -> list[Row]:
        return [
            {
                "line": number,
                "description": item.description,
                "quantity": Decimal(item.quantity) if item.quantity else None,
                "unit_price": self._signed(item.unit_price),
                "amount": self._signed(item.amount),
                "tax_rate": Decimal(item.tax_rate) if item.tax_rate else None,
            }
            for number, item in enumerate(lines_like_total(self.analysis), 1)
        ]

    def line_rows(self, *, at_least_one: bool = False) -> list[Row]:
        """Each says whose line it is."""
        whose = {name: self._cell(name) for name in REPEATED_ON_LINES}
        whose |= {"document_id": str(self.document_id), "amendment": self.amendment}
        rows = [whose | line for line in self.lines()]
        return [whose] if at_least_one and not rows else rows

    def _cell(self, name: str) -> Cell:
        value = self.analysis.document_type if name == "document_type" else self.analysis.value(name)
        match FIELD_KINDS.get(name):
            case "amount":
                return self._signed(value)
            case "date" if value:
                return date.fromisoformat(value)
        return value

    def _signed(self, amount: str | None) -> Decimal | None:
        if not amount:
            return None
        negated = (self.analysis.document_type == "credit_note") != (self.amendment == "reversal")
        return -Decimal(amount) if negated else Decimal(amount)
