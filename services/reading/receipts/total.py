"""The amount that was paid: the one that labels, sums and the payment agree on."""

from dataclasses import dataclass, field
from decimal import Decimal

from services.reading.page.document import Document
from services.reading.receipts.entries import Entry
from services.reading.receipts.proofs import (
    Addition,
    Payment,
    additions,
    payments,
    purchases_making,
    sections,
    summary_of,
)
from services.reading.receipts.roles import BARE, PLAIN, VAGUE
from services.reading.totals.arithmetic import is_tax_within
from services.reading.totals.figures import figures_of
from services.reading.totals.tax_rows import TaxRow

MOST_CANDIDATES = 24
MOST_MENTIONS = 4
CASH_ROUNDING = Decimal("0.05")


@dataclass
class Bill:
    total: Entry
    mentions: list[Entry]
    """Every row with this amount."""
    addition: Addition | None
    payment: Payment | None
    sections: list[Entry]
    summary: list[TaxRow]
    included_tax: Entry | None
    purchases: list[Entry]
    goods: Entry | None
    """The sum that the purchases make."""
    rivals: list["Bill"] = field(default_factory=list)

    @property
    def label(self) -> float:
        return self.total.as_total

    @property
    def proof(self) -> float:
        """About 1 for each piece of arithmetic, and half as much for the same amount printed again."""
        paid = 0.0
        if self.payment and self.payment.change and self.payment.change.value:
            paid = 1.2
        elif self.payment:
            paid = 0.8 if any(entry is not self.total for entry in self.payment.tendered) else 0
        repeated = sum(entry.role in ("total", "subtotal") for entry in self.mentions) > 1
        taxed = 0.7 if self.summary else 0.3 * bool(self.included_tax)
        return paid + bool(self.addition or self.sections) + taxed + 0.4 * repeated + 0.5 * bool(self.purchases)

    @property
    def merit(self) -> float:
        return 1.5 * self.label + self.proof + 0.2 * self.total.certainty


def settle(document: Document, entries: list[Entry]) -> Bill | None:
    _, tax_rows = figures_of(document)
    rates = {amount.value for amounts in document.amounts.values() for amount in amounts if amount.printed.percent}
    paid = payments(entries)
    after_change = {payment.value for payment in paid if payment.change and payment.change.value}
    for entry in entries:  # whatever its label, an amount that the change bears out may be the total
        if entry.role in ("item", "tax", "other") and entry.value in after_change:
            entry.as_total = BARE
    labelled = sorted((entry for entry in entries if entry.as_total and entry.value), key=lambda entry: entry.as_total)
    best_rows = {entry.value: entry for entry in labelled[-MOST_CANDIDATES:]}
    bills = [_weigh(entry, entries, paid, tax_rows, rates) for entry in best_rows.values()]
    passed = {value for bill in bills for value in _on_the_way_to(bill, entries)}
    bills = sorted((bill for bill in bills if bill.total.value not in passed), key=lambda bill: -bill.merit)
    if not bills:
        return None
    best = bills[0]
    if best.label < PLAIN:  # a vague label yields to what was paid
        best = next((bill for bill in bills if bill.payment), best)
    best.rivals = [bill for bill in bills if bill is not best]
    return best


def _weigh(total: Entry, entries: list[Entry], paid: list[Payment], rows: list[TaxRow], rates: set[Decimal]) -> Bill:
    value = total.value
    mentions = [entry for entry in entries if entry.value == value]
    sums = [addition for entry in mentions[-MOST_MENTIONS:] if entry.as_total for addition in additions(entry, entries)]
    addition = max(sums, key=lambda each: (each.is_taxed, -len(each.steps)), default=None)
    starts = [total, *([addition.start] if addition else []), *(each.start for each in sums)]
    goods = next((start for start in starts if purchases_making(start.value, entries) not in ([], [total])), None)
    taxes = (entry for entry in entries if entry.role == "tax" and is_tax_within(value, entry.value, rates))
    return Bill(
        total,
        mentions,
        addition,
        payment=next((payment for payment in paid if payment.value == value), None),
        sections=sections(total, entries),
        summary=summary_of(value, rows, {entry.value for entry in entries if entry.role == "rounding"}),
        included_tax=next(taxes, None),
        purchases=purchases_making(goods.value, entries) if goods else [],
        goods=goods,
    )


def _on_the_way_to(bill: Bill, entries: list[Entry]) -> set[Decimal]:
    """Sums that the receipt itself goes on from. A tip that is only suggested leads nowhere."""
    if bill.label < VAGUE and not bill.payment:
        return set()
    rows = [entry for entry in bill.mentions[-MOST_MENTIONS:] if entry.as_total]
    value, above = bill.total.value, entries[: entries.index(bill.total)]
    passed = {addition.start.value for row in rows for addition in additions(row, entries)}
    passed |= {entry.value for entry in bill.sections}
    final = bill.label >= PLAIN or (bill.payment and bill.total.role != "paid")
    if final and not value % CASH_ROUNDING:  # rounded for cash, though the row that says so is illegible
        passed |= {entry.value for entry in above if abs(entry.value - value) < CASH_ROUNDING}
    return passed - {value}
