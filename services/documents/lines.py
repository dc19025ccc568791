"""Line items with a sign that can be relied on."""

from decimal import Decimal

from services.domain.analysis import Analysis, LineItem


def lines_like_total(analysis: Analysis) -> list[LineItem]:
    """A credit note's total is positive however it is printed, while its lines are kept as printed."""
    printed = sum(Decimal(item.amount or 0) for item in analysis.line_items)
    if analysis.document_type != "credit_note" or printed >= 0:
        return analysis.line_items
    return [_turned(item) for item in analysis.line_items]


def _turned(item: LineItem) -> LineItem:
    factor = "quantity" if (item.quantity or "").startswith("-") else "unit_price"
    turned = {name: f"{-Decimal(value):f}" for name in (factor, "amount") if (value := getattr(item, name))}
    return item.model_copy(update=turned)
