"""Sums that hold on an invoice and on a till roll alike."""

from collections.abc import Iterable
from decimal import Decimal
from itertools import accumulate

from services.values.amounts import CENT

HIGHEST_RATE = 30
"""Of tax, in per cent."""


def is_tax_on(base: Decimal, tax: Decimal, rate: Decimal) -> bool:
    """Allows for tax that was rounded line by line, or to a whole unit."""
    slack = Decimal(1) if tax == tax.to_integral_value() and tax > HIGHEST_RATE else 2 * CENT
    return abs(abs(base) * rate / 100 - abs(tax)) <= slack + abs(tax) / 2000


def is_tax_within(gross: Decimal, tax: Decimal, rates: Iterable[Decimal]) -> bool:
    return 0 < tax < gross and any(is_tax_on(gross - tax, tax, rate) for rate in rates if rate)


def count_making(target: Decimal, values: Iterable[Decimal]) -> int:
    """How many of the first values add up to the target. 0 if no number of them does."""
    return next((count for count, running in enumerate(accumulate(values), start=1) if running == target), 0)
