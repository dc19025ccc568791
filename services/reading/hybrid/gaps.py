"""What the XML inside a PDF leaves to the page. The small Factur-X profiles state no lines, due date or account."""

from collections.abc import Sequence
from decimal import Decimal

from services.domain.analysis import Analysis, LineItem, TaxLine

FROM_THE_PAGE = ("due_date", "vendor_tax_id", "buyer_name")
ACCOUNTS = ("iban", "bank_account")


def complete(stated: Analysis, seen: Analysis) -> None:
    """Only a page with the XML's own total adds to it, and of amounts only those that add up to the XML's."""
    if not _add_up([seen.value("total")], stated.value("total")):
        return
    names = [*FROM_THE_PAGE, *(() if stated.fields.keys() & ACCOUNTS else ACCOUNTS)]
    if _add_up([seen.value("amount_due")], stated.value("total")) and "prepaid" not in stated.fields:
        names.append("amount_due")
    doubted = {finding.field for finding in (*stated.findings, *seen.findings)}
    for name in names:
        if name in seen.fields and name not in doubted:
            stated.fields.setdefault(name, seen.fields[name])
    lines_total = stated.value("lines_total") or stated.value("subtotal")
    if not any(_amounts(stated.line_items)) and _add_up(_amounts(seen.line_items), lines_total):
        stated.line_items = seen.line_items
    if not stated.tax_lines and _add_up(_amounts(seen.tax_lines), stated.value("tax_total")):
        stated.tax_lines = seen.tax_lines


def _amounts(rows: Sequence[LineItem | TaxLine]) -> list[str | None]:
    return [row.amount for row in rows]


def _add_up(amounts: list[str | None], expected: str | None) -> bool:
    known = [Decimal(amount) for amount in amounts if amount]
    return expected is not None and 0 < len(known) == len(amounts) and sum(known) == Decimal(expected)
