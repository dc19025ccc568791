"""The labelled amounts outside the item table."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from services.reading.page.document import Document
from services.reading.page.labels import NEUTRAL, Label, label_below
from services.reading.page.layout import Line
from services.reading.page.spans import Amount
from services.reading.totals.arithmetic import HIGHEST_RATE
from services.reading.totals.groups import NO_LABEL, completed, groups_of
from services.reading.totals.roles import Roles, roles_of
from services.reading.totals.tax_rows import TaxRow, column_heading, tax_row

MAX_ROW_AMOUNTS = 6
UNNAMED = 0.2
"""The weight of a role that no known word suggests."""
NOT_WRITTEN_AS_MONEY = 0.6
NOT_THE_LAST = 0.6
"""The weight of a label for an amount that others follow."""
_EXCHANGE_RATE = re.compile(r"(?<![\d.,])(?:1(?:[.,]0+)? ?(?:[A-Z]{3}|[€$£])|(?:[A-Z]{3} |[€$£])1(?:[.,]0+)?) ?=")


@dataclass(slots=True, eq=False)
class Figure:
    amount: Amount
    roles: Roles
    label: Label = NO_LABEL
    rate: Decimal | None = None

    @property
    def value(self) -> Decimal:
        return abs(self.amount.value)

    @property
    def line(self) -> Line:
        return self.amount.line

    @property
    def is_a_base_price(self) -> bool:
        """`Base fare` or `Base rent` is an item rather than the base of a tax."""
        return "base" in self.label.concepts and self.label.unknown > 0


def figures_of(document: Document) -> tuple[list[Figure], list[TaxRow]]:
    figures: list[Figure] = []
    rows: list[TaxRow] = []
    for amounts in document.amounts.values():
        for label, group in groups_of([amount for amount in amounts if not _is_converted(amount)]):
            money = [amount for amount in group if amount.money] or _bare_number(group)
            if len(money) > 1 and (row := tax_row(money[-MAX_ROW_AMOUNTS:], _rates(group), label)):
                figures += [*_figures_in(row, label), *_beside(row, money, label)]
                if row.rate is not None or label.concepts.isdisjoint({"total", "subtotal"}):
                    rows.append(row)
                continue
            money = _without_counts(money)
            percent = next((amount.value for amount in group if amount.printed.percent), None)
            found = (_figure(amount, label, money, percent) for amount in money)
            figures += [figure for figure in found if figure.roles]
    return figures, rows


def _is_converted(amount: Amount) -> bool:
    """An exchange rate such as `1 EUR = 4.30 PLN`, or what follows from it."""
    rate = "=" in amount.phrase.text and _EXCHANGE_RATE.search(amount.phrase.text)
    return bool(rate and rate.start() < amount.end)


def _bare_number(group: list[Amount]) -> list[Amount]:
    last = group[-1]
    return [last] if not last.printed.percent and last.text == last.phrase.text else []


def _without_counts(money: list[Amount]) -> list[Amount]:
    """In `Total 51 €2,850` the first number sums up the quantities."""
    if len(money) == 2 and money[1].printed.mark and money[0].text.isdigit():
        return money[1:]
    return money


def _rates(group: list[Amount]) -> list[Amount]:
    marked = [amount for amount in group if amount.printed.percent]
    return marked or [amount for amount in group if 0 < amount.value <= HIGHEST_RATE and len(group) > 2]


def _figures_in(row: TaxRow, label: Label) -> Iterator[Figure]:
    summed = "total" in label.concepts and row.rate is None
    if row.base:
        yield Figure(row.base, {"net": 0.95 if summed else 0.7}, label, row.rate)
    yield Figure(row.tax, {"tax": 0.95}, label, row.rate)
    if row.gross:
        yield Figure(row.gross, {"total": 0.9 if "total" in label.concepts else 0.45}, label, row.rate)


def _beside(row: TaxRow, money: list[Amount], label: Label) -> Iterator[Figure]:
    """One row of boxes may hold the tax and its base, and also freight, withholding and the total."""
    for amount in money:
        if amount not in row and amount.value != row.rate and not label.meaningful:
            heading = column_heading(amount.phrase)
            if heading and (roles := roles_of(heading)) and roles.keys().isdisjoint({"net", "tax"}):
                yield Figure(amount, roles, heading)


def _figure(amount: Amount, label: Label, money: list[Amount], rate: Decimal | None) -> Figure:
    """`money` is all the amounts that follow the label."""
    label, last = completed(label, amount), amount is money[-1]
    roles = roles_of(label if last else label.weighted(NOT_THE_LAST))
    if heading := _better_heading(amount, label, roles, len(money)):
        label, roles = heading, roles_of(heading)
    if not roles and label is NO_LABEL and len(money) > 2 and (caption := label_below(amount.phrase)):
        label, roles = caption, roles_of(caption)
    if not roles and last and label.unknown and amount.money and amount.end == len(amount.phrase.text):
        roles = _unnamed(amount, label, rate)
    return Figure(amount, _as_printed(roles, amount, label), label, rate)


def _better_heading(amount: Amount, label: Label, roles: Roles, count: int) -> Label | None:
    """The column's heading names an amount with no words beside it, or one of several in a row of totals."""
    if count == 1 and (roles or label.meaningful or label.unknown):
        return None
    if (roles and "total" not in label.concepts) or not (heading := column_heading(amount.phrase)):
        return None
    if label.concepts - NEUTRAL == {"total"}:
        heading = heading.joined(label)
    return heading if roles_of(heading) else None


def _unnamed(amount: Amount, label: Label, rate: Decimal | None) -> Roles:
    """Under words that we do not know, an amount may still be a step on the way to the total."""
    if label.concepts & {"previous", "carried", "early", "capital"}:
        return {}
    if amount.value < 0:
        return {"discount": UNNAMED}
    return {"tax": UNNAMED, "charge": UNNAMED} if rate else {"charge": UNNAMED}


def _as_printed(roles: Roles, amount: Amount, label: Label) -> Roles:
    """The roles that are left by the amount's sign, its form and the rest of its phrase."""
    if amount.value < 0 and roles.get("charge", 0) > UNNAMED:
        roles = {"discount": roles["charge"], **roles}
    if amount.value < 0 and {"paid", "balance"} <= label.concepts:  # `Applied balance`
        roles = {"paid": label.weight}
    if "early" in amount.phrase.concepts:
        roles = {role: weight for role, weight in roles.items() if role not in ("total", "due")}
    return roles if amount.money else {role: weight * NOT_WRITTEN_AS_MONEY for role, weight in roles.items()}
