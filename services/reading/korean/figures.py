"""The labelled amounts of a Korean document, and the arithmetic that ties them together. VAT is always a tenth."""

from collections import defaultdict
from typing import NamedTuple

from services.reading.korean.form import Form
from services.reading.korean.items import Table
from services.reading.korean.won import Won, amounts_in

TOTAL_WEIGHTS = {"payable": 1.0, "total": 0.95, "words": 0.9, "sum": 0.7, "paid": 0.6, "amount": 0.4, "tendered": 0.3}
PARTS = ("net", "taxable", "exempt", "tax", "service", "discount", "arrears", "prepaid", "withheld", "change")
SMALLEST_TOTAL = 100
VAT_SLACK = 10
"""Tax is rounded on each line, or cut to tens of won."""
MOST_UNLABELLED = 100
MOST_OF_A_ROLE = 6
"""From each end of the document, where its sums stand. Those between are the sums of single pages."""


class Split(NamedTuple):
    """How a total is made up."""

    net: Won
    tax: Won
    exempt: int = 0
    charges: int = 0
    rounding: int = 0


class Figures:
    """The amounts outside the item table, by the role of their label."""

    def __init__(self, form: Form, table: Table) -> None:
        self.table = table
        outside = amounts_in([piece for piece in form.texts if piece.line not in table.lines])
        self.all = [amount for amount in outside if amount.value][-MOST_UNLABELLED:]
        self.by_role: dict[str, list[Won]] = defaultdict(list, words=[each for each in outside if each.in_words])
        for label in form.labels(*TOTAL_WEIGHTS, *PARTS):
            if label.line in table.lines:
                continue
            beside = form.beside(label)
            amounts = amounts_in(beside) or ([] if beside else amounts_in(form.under(label))[:1])
            if label.role not in ("sum", "total"):  # only a row of sums has several columns
                amounts = amounts[:1] + [amount for amount in amounts[1:] if amounts[0].in_words]
            role = (
                label.role if label.plain or label.role in PARTS else "sum" if label.role != "tendered" else "tendered"
            )
            self.by_role[role or ""] += amounts
        for role, amounts in self.by_role.items():
            self.by_role[role] = amounts[:MOST_OF_A_ROLE] + amounts[MOST_OF_A_ROLE:][-MOST_OF_A_ROLE:]
        self.tax_is_extra = bool(form.labels("tax_extra"))

    def values(self, *roles: str) -> list[int]:
        return [amount.value for role in roles for amount in self.by_role[role] if amount.value]

    def first(self, *roles: str) -> Won | None:
        return next((amount for role in roles for amount in self.by_role[role]), None)

    def weight(self, value: int) -> float:
        weights = sorted((weight for role, weight in TOTAL_WEIGHTS.items() if value in self.values(role)), reverse=True)
        return weights[0] + 0.1 * (len(weights) - 1) if weights else 0.0

    def split(self, total: int) -> Split | None:
        """Printed amounts that make this total: labelled ones, or any two of which one is a tenth of the other."""
        extras = [
            (exempt, charges) for exempt in {0, *self.values("exempt")} for charges in {0, *self.values("service")}
        ]
        printed = {amount.value: amount for amount in [*self.all, *self.by_role["taxable"], *self.by_role["net"]]}
        labelled = self.values("net", "taxable", "sum", "amount")
        for tax in [*self.by_role["tax"], *self.all]:
            is_labelled = tax in self.by_role["tax"]
            for exempt, charges in sorted(extras):
                for cut in range(10) if is_labelled and total % 10 == 0 else (0,):
                    net = printed.get(total + cut - tax.value - exempt - charges)
                    if net and (
                        self.is_vat(net.value, tax.value) or (is_labelled and not cut and net.value in labelled)
                    ):
                        return Split(net, tax, exempt, charges, -cut)
        return None

    def is_vat(self, net: int, tax: int) -> bool:
        slack = min(max(VAT_SLACK, len(self.table.rows)), abs(tax) / 50)
        return abs(tax) >= VAT_SLACK and abs(net / 10 - tax) <= max(1, slack)

    def is_confirmed(self, total: int) -> bool:
        """By anything but its split into supply value and tax."""
        table = self.table
        lines = table.amount + table.tax
        taxes = self.values("tax")
        return (
            (bool(table.rows) and total in (lines, *(lines - abs(less) for less in self.values("discount"))))
            or any(self.is_vat(total - tax, tax) for tax in taxes)
            or any(paid - change == total for paid in self.values("tendered") for change in self.values("change"))
            or (total in self.values("words") and any(each.value == total and not each.in_words for each in self.all))
        )

    def explains(self, total: int, split: Split | None, other: int) -> bool:
        """Whether another amount that is labelled like a total has its place beside this one."""
        parts = (
            (split.net.value, split.tax.value, split.net.value + split.exempt, total - split.rounding) if split else ()
        )
        before_discount = (other - abs(less) for less in self.values("discount"))
        is_count = abs(other) < SMALLEST_TOTAL or other == sum(row.quantity or 0 for row in self.table.rows)
        return (
            other in parts
            or is_count
            or other == self.due(total)
            or any(rest in (total, *parts[:1]) for rest in before_discount)
        )

    def due(self, total: int) -> int:
        less = sum(abs(amount.value) for role in ("prepaid", "withheld") for amount in self.by_role[role][:1])
        return total + sum(self.values("arrears")[:1]) - less
