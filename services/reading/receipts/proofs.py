"""The ways in which a receipt's other rows bear out a total."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import product
from typing import NamedTuple

from services.reading.receipts.entries import Entry
from services.reading.totals.arithmetic import count_making
from services.reading.totals.ledger import SIGNS
from services.reading.totals.tax_rows import TaxRow
from services.values.amounts import ZERO

MOST_STEPS = 6
REACH = 12  # rows between a subtotal and its total

_SIGNS: dict[str, tuple[int, ...]] = {role: (0, *signs) for role, signs in (*SIGNS.items(), ("tax", (1,)))}
"""A row may also count for nothing, as a tax that the prices include does."""


class Step(NamedTuple):
    entry: Entry
    value: Decimal


class Addition(NamedTuple):
    start: Entry
    steps: tuple[Step, ...]

    @property
    def is_taxed(self) -> bool:
        return any(step.entry.role == "tax" for step in self.steps)


class Payment(NamedTuple):
    tendered: tuple[Entry, ...]
    change: Entry | None

    @property
    def value(self) -> Decimal:
        return sum((entry.value for entry in self.tendered), ZERO) - (self.change.value if self.change else ZERO)

    @property
    def certainty(self) -> float:
        return min(entry.certainty for entry in (*self.tendered, self.change) if entry)


def additions(total: Entry, entries: list[Entry]) -> Iterator[Addition]:
    """An earlier sum that some of the rows after it, such as tax and rounding, bring to the total."""
    end = entries.index(total)
    for first in range(max(0, end - REACH), end):
        start = entries[first]
        between = [entry for entry in entries[first + 1 : end] if entry.role in _SIGNS and entry.value][-MOST_STEPS:]
        if start.role not in ("subtotal", "total") or not start.value:
            continue
        for signs in product(*(_SIGNS[entry.role] for entry in between)):
            steps = tuple(Step(entry, sign * entry.value) for entry, sign in zip(between, signs, strict=True) if sign)
            if steps and sum((step.value for step in steps), start.value) == total.value:
                yield Addition(start, steps)


def sections(total: Entry, entries: list[Entry]) -> list[Entry]:
    """The totals just above, as of goods at two tax rates, if together they make this one."""
    above = [entry for entry in entries[: entries.index(total)] if entry.role == "total" and entry.value]
    parts = list({entry.value: entry for entry in reversed(above)}.values())
    counts = (count for count in (2, 3) if sum(entry.value for entry in parts[:count]) == total.value)
    return parts[: next(counts, 0)] if len(parts) > 1 else []


def payments(entries: list[Entry]) -> list[Payment]:
    """What was handed over less the change: by each means of payment alone, and by all together."""
    paid = [entry for entry in entries if entry.role == "paid" and entry.value][:MOST_STEPS]
    change = max((entry for entry in entries if entry.role == "change"), key=lambda entry: entry.value, default=None)
    found = [Payment((entry,), change) for entry in paid]
    if len(paid) > 1:
        found.append(Payment(tuple(paid), change))
    if len(paid) == 2 and not change and (paid[0].amount.value < 0) != (paid[1].amount.value < 0):
        found.append(Payment((paid[0],), paid[1]))  # cash in, cash out
    return [payment for payment in found if payment.value > 0]


def summary_of(total: Decimal, rows: list[TaxRow], slack: set[Decimal]) -> list[TaxRow]:
    """The rows of the tax summary, if their bases and taxes make the total, give or take its rounding."""
    rows = list({(row.rate, row.tax.value): row for row in rows if row.base}.values())
    gross = sum((abs(row.base.value) + abs(row.tax.value) for row in rows if row.base), ZERO)
    return rows if rows and abs(gross - total) in slack | {ZERO} else []


def purchases_making(value: Decimal, entries: list[Entry]) -> list[Entry]:
    """The rows above the first sum, counted upwards until they make the value."""
    end = next((i for i, entry in enumerate(entries) if entry.role in ("subtotal", "total")), len(entries))
    rows = [entry for entry in reversed(entries[:end]) if entry.role in ("item", "discount", "charge")]
    return rows[: count_making(value, (row.signed for row in rows))][::-1]
