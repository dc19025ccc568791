"""The lines add up to the subtotal, or to the total where prices include tax."""

from collections.abc import Iterator
from decimal import Decimal

from services.checks.amounts import amount, smallest_unit
from services.domain.analysis import Analysis, Reason
from services.domain.policy import Policy

ZERO = Decimal(0)


def check(analysis: Analysis, policy: Policy) -> Iterator[Reason]:
    amounts = [item.amount for item in analysis.line_items]
    total = amount(analysis, "total")
    if not amounts or not all(amounts) or total is None:
        return
    lines = sum((Decimal(value) for value in amounts if value), ZERO)
    subtotal = amount(analysis, "subtotal")
    tax, charges, discount, tip, rounding = (
        amount(analysis, name) or ZERO for name in ("tax_total", "charges", "discount", "tip", "rounding")
    )
    before_extras = total - tip - rounding
    targets = [amount(analysis, "lines_total"), subtotal, total, total - tax, before_extras, before_extras - tax]
    targets += [before_extras - charges + discount, before_extras - tax - charges + discount]
    slack = smallest_unit(analysis) * max(1, len(amounts) // 2)
    if all(target is None or abs(abs(lines) - abs(target)) > slack for target in targets):
        name, expected = ("total", total) if subtotal is None else ("subtotal", subtotal)
        message = f"The lines add up to {lines}, but the {name} is {expected}"
        yield Reason(code="totals_mismatch", field="line_items", message=message, details={"expected": str(lines)})
