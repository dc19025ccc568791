"""The labelled amounts of a Korean document, and the arithmetic that ties them together. VAT is always a tenth."""

import re
from collections import defaultdict
from itertools import product
from typing import NamedTuple

from services.reading.korean.form import Form
from services.reading.korean.items import Table
from services.reading.korean.pieces import HANGUL, Piece
from services.reading.korean.won import Won, amounts_in

TOTAL_WEIGHTS = {"payable": 1.0, "total": 0.95, "words": 0.9, "sum": 0.7, "paid": 0.6, "amount": 0.4, "tendered": 0.3}
PARTS = ("net", "taxable", "exempt", "tax", "service", "discount", "arrears", "prepaid", "withheld", "change")
TAX_IS_EXTRA = re.compile(r"(?i)(?:부가세|부가가치세|V\.?A\.?T).{0,8}(?:별도|[미불]포함|포함되지|제외)")
OTHER_UNIT = re.compile(r"단위[ :]*(?:[천만] ?원|백만|미화|달러|엔|위안|유로)")
DEBT = re.compile(r"(?:미납|미수|이월|연체|못 ?내)\D{0,30}[1-9]")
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
    discount: int = 0
    """Taken off the supply value before tax."""

    def sums(self, total: int) -> tuple[int, ...]:
        """What a page may print on the way to the total, the supply value first."""
        return self.net.value, self.tax.value, self.net.value + self.exempt, total - self.rounding


def _amounts_of(label: Piece, form: Form) -> list[Won]:
    """Only a row of sums has several columns. An amount in words is followed by its figures."""
    beside = form.beside(label)
    amounts = amounts_in(beside) if beside else _in_the_cell_under(label, form)
    return amounts if label.role in ("sum", "total") or (amounts and amounts[0].in_words) else amounts[:1]


def _in_the_cell_under(label: Piece, form: Form) -> list[Won]:
    """Nothing, if the label heads a whole column of amounts."""
    amounts = amounts_in(form.under(label))[:1]
    below = amounts[0].piece.span.phrase.below() if amounts else None
    further = form.rows.get(below.line, []) if below and not HANGUL.search(below.text) else []
    return [] if amounts_in(further) and not any(piece.role for piece in further) else amounts


class Figures:
    """The amounts outside the item table, by the role of their label."""

    def __init__(self, form: Form, table: Table) -> None:
        self.table = table
        outside = amounts_in([piece for piece in form.texts if piece.line not in table.lines])
        self.all = [amount for amount in outside if amount.value][-MOST_UNLABELLED:]
        self.by_role: dict[str, list[Won]] = defaultdict(list, words=[each for each in outside if each.in_words])
        for label in form.labels(*TOTAL_WEIGHTS, *PARTS):
            if label.line not in table.lines:
                is_trusted = label.plain or label.role in (*PARTS, "tendered", "paid")
                self.by_role[label.role if label.role and is_trusted else "sum"] += _amounts_of(label, form)
        for role, amounts in self.by_role.items():
            self.by_role[role] = amounts[:MOST_OF_A_ROLE] + amounts[MOST_OF_A_ROLE:][-MOST_OF_A_ROLE:]
        self.discounts = [amount for amount in self.by_role["discount"] if amount.value]
        self.tax_is_extra = bool(form.labels("tax_extra")) or form.says(TAX_IS_EXTRA)
        self.in_another_unit = form.says(OTHER_UNIT)
        self.names_a_debt = form.says(DEBT)

    def values(self, *roles: str) -> list[int]:
        return [amount.value for role in roles for amount in self.by_role[role] if amount.value]

    def first_value(self, role: str) -> int:
        return next(iter(self.values(role)), 0)

    def first(self, *roles: str) -> Won | None:
        return next((amount for role in roles for amount in self.by_role[role]), None)

    def weight(self, value: int) -> float:
        weights = sorted((weight for role, weight in TOTAL_WEIGHTS.items() if value in self.values(role)), reverse=True)
        return weights[0] + 0.1 * (len(weights) - 1) if weights else 0.0

    def before_discount(self, total: int) -> int | None:
        """The sum from which a discount leads to this total, if both are printed in that order."""
        for less in self.discounts:
            printed_after = any(
                each.value == total and each.piece.line.place > less.piece.line.place for each in self.all
            )
            if printed_after and total + abs(less.value) in self.values("sum", "total"):
                return total + abs(less.value)
        return None

    def split(self, total: int) -> Split | None:
        """Printed amounts that make this total: labelled ones, or any two of which one is a tenth of the other."""
        extras = sorted(product({0, *self.values("exempt")}, {0, *self.values("service")}))
        printed = {amount.value: amount for amount in [*self.all, *self.by_role["taxable"], *self.by_role["net"]]}
        labelled = self.values("net", "taxable", "sum", "amount")
        for tax in [*self.by_role["tax"], *self.all]:
            is_labelled = tax in self.by_role["tax"]
            cuts = range(10) if is_labelled and total % 10 == 0 else (0,)  # a bill may be cut to tens of won
            for (exempt, charges), cut in product(extras, cuts):
                net = printed.get(total + cut - tax.value - exempt - charges)
                if net and (self.is_vat(net.value, tax.value) or (is_labelled and not cut and net.value in labelled)):
                    return Split(net, tax, exempt, charges, -cut)
        for tax, less in product(self.by_role["tax"], map(abs, self.values("discount"))):
            net = printed.get(total - tax.value + less)
            if net and self.is_vat(total - tax.value, tax.value):
                return Split(net, tax, discount=less)
        return None

    def is_vat(self, net: int, tax: int) -> bool:
        slack = min(max(VAT_SLACK, len(self.table.rows)), abs(tax) / 50)
        return abs(tax) >= VAT_SLACK and abs(net / 10 - tax) <= max(1, slack)

    def tax_within(self, total: int) -> Won | None:
        """An eleventh of it, which may have lost its label."""
        return next((tax for tax in self.by_role["tax"] or self.all if self.is_vat(total - tax.value, tax.value)), None)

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
        parts = split.sums(total) if split else ()
        before_discount = (other - abs(less.value) for less in self.discounts)
        is_count = abs(other) < SMALLEST_TOTAL or other == sum(row.quantity or 0 for row in self.table.rows)
        return (
            other in parts
            or is_count
            or other == self.due(total)
            or self.is_before_charges(other, total)
            or any(rest in (total, *parts[:1]) for rest in before_discount)
        )

    def is_before_charges(self, value: int, total: int) -> bool:
        return bool(self.weight(total)) and any(value + charge == total for charge in self.values("service"))

    def has_more_to_come(self, total: int) -> bool:
        """Whether a charge or a discount is printed after the last of this amount, under a label known or not."""
        amounts = [*self.all, *(each for role in TOTAL_WEIGHTS for each in self.by_role[role])]
        last = max(each.piece.line.place for each in amounts if each.value == total)
        changes = [*self.discounts, *self.by_role["service"]]
        explained = self.values("paid", "tendered", *PARTS)
        later = {each.value for each in self.all if each.piece.line.place > last and each.value not in explained}
        is_reduced = any(total - abs(value) in later for value in later)
        return is_reduced or any(each.value and each.piece.line.place >= last for each in changes)

    def is_paid_otherwise(self, total: int) -> bool:
        """Whether another amount was paid. It must be printed twice, or its shortfall too, to be no misreading."""
        paid = set(self.values("paid"))
        means = paid | set(self.values("tendered"))
        if total in means or sum(means) - self.first_value("change") == total:
            return False
        printed = [each.value for each in self.all]
        is_reduced = any(value - total in printed for value in means if value < total)
        return is_reduced or any(printed.count(value) > 1 for value in paid if value >= SMALLEST_TOTAL)

    def due(self, total: int) -> int:
        less = [self.first_value("prepaid"), *set(self.values("withheld"))]
        return total + self.first_value("arrears") - sum(map(abs, less))

    def may_be_a_balance(self, total: int) -> bool:
        """Whether arrears or a payment may be in it: there are some, and no other amount takes them in."""
        due = self.due(total)
        return self.names_a_debt if due == total else all(each.value != due for each in self.all)
