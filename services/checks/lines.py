"""The lines add up to the subtotal, or to the total where prices include tax."""

from collections.abc import Iterator
from decimal import Decimal

from services.checks.amounts import amount, smallest_unit
from services.domain.analysis import Analysis, Reason
from services.domain.policy import Policy
from services.values.amounts import ZERO


def check(analysis: Analysis, policy: Policy) -> Iterator[Reason]:
    amounts = [item.amount for item in analysis.line_items]
    total = amount(analysis, "total")
    if not amounts or not all(amounts) or total is None:
        return
    lines = sum((Decimal(value) for value in amounts if value), ZERO)
    slack = smallest_unit(analysis) * max(1, len(amounts) // 2)
    if all(abs(abs(lines) - abs(target)) > slack for target in _targets(analysis, total)):
        subtotal = amount(analysis, "subtotal")
        name, expected = ("total", total) if subtotal is None else ("subtotal", subtotal)
        message = f"The lines add up to {lines}, but the {name} is {expected}"
        yield Reason(code="totals_mismatch", field="line_items", message=message, details={"expected": str(lines)})


def _targets(analysis: Analysis, total: Decimal) -> list[Decimal]:
    """A printed sum, or the total with what follows the lines taken off again."""
    tax, charges, discount, tip, rounding = (
        amount(analysis, name) or ZERO for name in ("tax_total", "charges", "discount", "tip", "rounding")
    )
    printed = (amount(analysis, name) for name in ("lines_total", "subtotal"))
    with_tax = (total, total - tip - rounding, total - tip - rounding - charges + discount)
    return [*(each for each in printed if each is not None), *with_tax, *(each - tax for each in with_tax)]
