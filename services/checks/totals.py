"""Subtotal, charges, discount and tax make the total, and the total less payments is what is due."""

from collections.abc import Iterator
from decimal import Decimal

from services.checks.amounts import amount, smallest_unit
from services.domain.analysis import Analysis, Reason
from services.domain.policy import Policy
from services.values.amounts import ZERO

_TOWARDS_THE_TOTAL = (("charges", 1), ("discount", -1), ("tax_total", 1), ("tip", 1))
_ON_EITHER_SIDE = (("rounding", 1), ("withheld", -1))
"""Some issuers apply these before the total, others between it and the amount due."""


def check(analysis: Analysis, policy: Policy) -> Iterator[Reason]:
    total = amount(analysis, "total")
    if total is None:
        return
    if total < 0:
        message = f"The total is {total}. If this is a credit note, change the type and give the total without a sign."
        yield Reason(code="totals_mismatch", field="total", message=message)
    unit = smallest_unit(analysis)
    either = _terms(analysis, _ON_EITHER_SIDE)
    subtotal, tax = amount(analysis, "subtotal"), amount(analysis, "tax_total")
    if subtotal is not None:
        yield from _sum([subtotal, *_terms(analysis, _TOWARDS_THE_TOTAL)], either, total, "total", unit)
    elif tax is not None and tax > abs(total):
        yield Reason(code="totals_mismatch", field="total", message=f"The tax, {tax}, is more than the total, {total}")
    due, prepaid = amount(analysis, "amount_due"), amount(analysis, "prepaid")
    if due is not None and prepaid:
        yield from _sum([total, -prepaid], either, due, "amount_due", unit)


def _terms(analysis: Analysis, signs: tuple[tuple[str, int], ...]) -> list[Decimal]:
    return [sign * value for name, sign in signs if (value := amount(analysis, name))]


def _sum(terms: list[Decimal], either: list[Decimal], printed: Decimal, field: str, unit: Decimal) -> Iterator[Reason]:
    certain = sum(terms, ZERO)
    result = sum(either, certain)
    if any(abs(option - printed) <= unit for option in (result, certain, *(certain + term for term in either))):
        return
    first, *steps = *terms, *either
    if steps:
        written = " ".join(f"{'-' if step < 0 else '+'} {abs(step)}" for step in steps)
        message = f"{first} {written} is {result}, not {printed}"
    else:
        message = f"The subtotal is {first} and nothing is added to it, but the total is {printed}"
    yield Reason(code="totals_mismatch", field=field, message=message, details={"expected": str(result)})
