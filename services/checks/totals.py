"""Subtotal, charges, discount and tax make the total, and the total less payments is what is due."""

from collections.abc import Iterator
from decimal import Decimal

from services.checks.amounts import amount, smallest_unit
from services.domain.analysis import Analysis, Reason
from services.domain.policy import Policy

_TOWARDS_THE_TOTAL = (("charges", 1), ("discount", -1), ("tax_total", 1), ("tip", 1), ("rounding", 1))


def check(analysis: Analysis, policy: Policy) -> Iterator[Reason]:
    total = amount(analysis, "total")
    if total is None:
        return
    if total < 0:
        message = f"The total is {total}. If this is a credit note, change the type and give the total without a sign."
        yield Reason(code="totals_mismatch", field="total", message=message)
    unit = smallest_unit(analysis)
    withheld = [-value] if (value := amount(analysis, "withheld")) else []
    subtotal, tax = amount(analysis, "subtotal"), amount(analysis, "tax_total")
    if subtotal is not None:
        steps = [sign * value for name, sign in _TOWARDS_THE_TOTAL if (value := amount(analysis, name))]
        yield from _sum([subtotal, *steps], withheld, total, "total", unit)
    elif tax is not None and tax > abs(total):
        yield Reason(code="totals_mismatch", field="total", message=f"The tax, {tax}, is more than the total, {total}")
    due, prepaid = amount(analysis, "amount_due"), amount(analysis, "prepaid")
    if due is not None and prepaid:
        rounding = [value] if (value := amount(analysis, "rounding")) else []
        yield from _sum([total, -prepaid], withheld or rounding, due, "amount_due", unit)


def _sum(
    terms: list[Decimal], optional: list[Decimal], expected: Decimal, field: str, unit: Decimal
) -> Iterator[Reason]:
    """`optional` terms may stand on either side of the total."""
    result = sum(terms, Decimal(0))
    if min(abs(result - expected), abs(sum(optional, result) - expected)) <= unit:
        return
    if len(terms) == 1:
        message = f"The subtotal is {result} and nothing is added to it, but the total is {expected}"
    else:
        written = " ".join(f"{'-' if term < 0 else '+'} {abs(term)}" for term in terms[1:])
        message = f"{terms[0]} {written} is {result}, not {expected}"
    yield Reason(code="totals_mismatch", field=field, message=message, details={"expected": str(result)})
