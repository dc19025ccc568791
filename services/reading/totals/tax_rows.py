"""The rows of a tax breakdown: a base, its tax and perhaps their sum."""

import re
from decimal import Decimal
from itertools import permutations
from typing import NamedTuple

from services.reading.page.labels import ABOVE, HEADING_REACH, Label, label_before
from services.reading.page.layout import Phrase
from services.reading.page.spans import Amount
from services.reading.totals.arithmetic import HIGHEST_RATE, is_tax_on

MAX_ROWS_UNDER_A_HEADING = 5
FAR_ABOVE = 0.6
"""The weight of a heading for a number that is not the first under it."""
_CENTS = re.compile(r"\d[.,]\d\d$")


class TaxRow(NamedTuple):
    rate: Decimal | None
    base: Amount | None
    tax: Amount
    gross: Amount | None


def tax_row(money: list[Amount], rates: list[Amount], label: Label) -> TaxRow | None:
    """Amounts on one line that are a base, its tax and perhaps their sum."""
    sums = [
        TaxRow(_rate_of(base, tax, rates), base, tax, gross)
        for base, tax, gross in permutations(money, 3)
        if base.value
        and (tax.value or all(abs(each.value) <= abs(gross.value) for each in money))
        and base.value + tax.value == gross.value
        and abs(tax.value) * 100 <= abs(base.value) * HIGHEST_RATE
    ]
    if rated := [row for row in sums if row.rate is not None]:
        return rated[0]
    for base, tax in permutations(money, 2):
        rate = _rate_of(base, tax, rates) if base.value else None
        if rate is not None and _speaks_of_tax(label, tax) and not _is_headed_as_a_rate(base):
            return TaxRow(rate, base, tax, None)
    if sums and label.concepts.isdisjoint({"total", "subtotal", "tax"}):
        heading = column_heading(sums[0].tax.phrase) if "amount" in label.concepts else None
        return sums[0] if heading and "tax" in heading.concepts else None
    return next(iter(sums), None)


def _is_headed_as_a_rate(amount: Amount) -> bool:
    """22% of 25.00 is also 25% of 22.00."""
    heading = column_heading(amount.phrase) if amount.value <= HIGHEST_RATE else None
    return bool(heading and heading.concepts & {"percent", "rate"} and not heading.concepts & {"net", "base", "amount"})


def _rate_of(base: Amount, tax: Amount, rates: list[Amount]) -> Decimal | None:
    others = (abs(rate.value) for rate in rates if rate is not base and rate is not tax)
    return next((rate for rate in others if is_tax_on(base.value, tax.value, rate)), None)


def _speaks_of_tax(label: Label, tax: Amount) -> bool:
    if label.concepts & {"discount", "charge", "early", "withheld", "paid"}:
        return False
    lines = tax.line.siblings[max(0, tax.line.index - MAX_ROWS_UNDER_A_HEADING) : tax.line.index + 1]
    return any("tax" in line.concepts for line in lines)


def column_heading(phrase: Phrase) -> Label | None:
    """The label over a column of numbers."""
    above = phrase.heading(HEADING_REACH)
    for depth in range(MAX_ROWS_UNDER_A_HEADING):
        if not above:
            break
        if above.concepts - {"filler"} or above.unknown:
            holds_an_amount = above.coded and ("percent" not in above.concepts or _CENTS.search(above.text))
            if holds_an_amount or _has_its_own_amount(above):
                return None
            return label_before(above, prose=True).weighted(FAR_ABOVE if depth else ABOVE)
        above = above.above()
    return None


def _has_its_own_amount(label: Phrase) -> bool:
    """A total in large type may stand under the last label rather than under that label's amount."""
    beside = label.right()
    return beside is not None and beside.is_a_number
