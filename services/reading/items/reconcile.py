"""Choosing the reading of the table that agrees with the totals."""

from dataclasses import replace
from decimal import Decimal
from itertools import accumulate, product
from typing import NamedTuple

from services.domain.analysis import FieldValue, LineItem
from services.reading.items.blocks import read_blocks
from services.reading.items.lists import read_list
from services.reading.items.positions import read_positions
from services.reading.items.readings import Reading
from services.reading.items.rows import Row
from services.reading.items.writing import line_item
from services.reading.page.document import Document
from services.reading.totals.fields import PROVEN
from services.reading.totals.proofs import RESTATED
from services.reading.totals.solver import Solution
from services.reading.totals.writing import derived
from services.values.amounts import CENT, stored

A_SUGGESTION = 0.3
LINES_BETWEEN_COPIES = 4


class Items(NamedTuple):
    items: list[LineItem]
    lines_total: FieldValue | None = None


def reconcile(readings: list[Reading], solution: Solution | None, head: Document, whole: Document) -> Items:
    """Tries the table as it stands, then other ways to read the items, until one agrees with the totals."""
    if not solution:
        return Items(_items(readings[0], negate=False) if readings else [])
    proof, total = solution.proof, solution.total.value
    targets = [proof.net.value if proof.net else total - (proof.tax.value if proof.tax else 0), total]
    for target, reading in product(targets, readings):
        if _agrees(reading, target):
            return _without_adjustments(reading, solution)
    blocks = read_blocks(whole)
    if blocks and any(_agrees(blocks, target) for target in targets):
        return _taken(blocks)
    subtotals = [net.value for net in solution.ledger.subtotals]
    mended = _mended(readings[0], targets, subtotals) if readings else None
    if found := mended or _numbered(readings, {*targets, *subtotals}, whole):
        return _taken(found, None if abs(found.total) in targets else _lines_total(found, targets, solution, head))
    return _last_resort(readings, blocks, targets, solution, head)


def _last_resort(
    readings: list[Reading], blocks: Reading | None, targets: list[Decimal], solution: Solution, head: Document
) -> Items:
    """Rows that miss the totals are kept for the checks to name, unless the misreading is likelier ours."""
    headed = bool(readings) and readings[0].headed
    listed = _listed(solution, head, readings)
    if listed and not blocks and (not headed or _is_one_item_of(readings[0], listed)):
        return _taken(listed)
    for reading in filter(None, [*readings, blocks]):
        if lines_total := _lines_total(reading, targets, solution, head):
            return _taken(reading, lines_total)
    if headed and (solution.proof.strength < RESTATED or all(row.proven for row in readings[0].rows)):
        return Items(_items(readings[0], negate=solution.total.amount.value < 0))
    return _taken(listed) if listed else Items([])


def _is_one_item_of(table: Reading, listed: Reading) -> bool:
    """Itemised calls come to one line of a phone bill."""
    return len(listed.rows) > 1 and table.total in listed.amounts and not any(row.proven for row in table.rows)


def _taken(reading: Reading, lines_total: FieldValue | None = None) -> Items:
    return Items(_items(reading, negate=reading.total < 0), lines_total)


def _lines_total(reading: Reading, targets: list[Decimal], solution: Solution, head: Document) -> FieldValue | None:
    """The sum of the rows, if the page prints it or charges and discounts lead from it to a target."""
    value = abs(reading.total)
    printed = (net.printed for net in solution.ledger.nets if net.printed and net.value == value)
    if figure := next(printed, None):
        return figure.amount.field(stored(value), PROVEN)
    return derived(value, PROVEN) if any(_is_bridged(target - value, solution, head) for target in targets) else None


def _without_adjustments(reading: Reading, solution: Solution) -> Items:
    """A coupon or a percentage on the rows above it is no item, unless a subtotal counts it among them."""
    steps = {each.amount: each for each in solution.ledger.figures if each.roles.keys() & {"discount", "charge"}}
    subtotalled = any(each.value == abs(reading.total) for each in solution.ledger.having("subtotal"))
    count = len(reading.rows)
    while count > 1 and not (row := reading.rows[count - 1]).quantity and (step := steps.get(row.amount)):
        repeated = any(each.description == row.description for each in reading.rows[: count - 1])
        if step.value and (subtotalled or repeated or not (step.rate or "discount" in step.roles)):
            break
        count -= 1
    goods = replace(reading, rows=reading.rows[:count], amounts=reading.amounts[:count])
    lines_total = None if goods.total == reading.total else derived(abs(goods.total), PROVEN)
    return Items(_items(goods, negate=reading.total < 0), lines_total)


def suggested_total(readings: list[Reading]) -> dict[str, FieldValue]:
    """Where no total is printed, the sum of the lines saves the reviewer some typing."""
    return {"total": derived(abs(readings[0].total), A_SUGGESTION)} if readings and readings[0].headed else {}


def _is_bridged(gap: Decimal, solution: Solution, head: Document) -> bool:
    """By charges and discounts. An unnamed one among other numbers is rather a row that we failed to read."""
    bridges = solution.ledger.bridges
    steps = bridges.get(gap, bridges.get(abs(gap)))
    unnamed = [step.figure for step in steps or () if not step.named]
    if steps is None or (gap not in bridges and len(unnamed) < len(steps)):
        return False  # only unnamed amounts may be deductions without their sign
    return not any(len(head.money_on(figure.line)) > 1 for figure in unnamed)


def _listed(solution: Solution, head: Document, readings: list[Reading]) -> Reading | None:
    """Rows that multiply keep their quantity and price."""
    listed = read_list(solution, head)
    if not listed:
        return None
    proven = {row.amount: row for reading in readings[:1] for row in reading.rows if row.proven}
    listed.rows = [proven.get(row.amount, row) for row in listed.rows]
    return listed


def _mended(reading: Reading, targets: list[Decimal], subtotals: list[Decimal]) -> Reading | None:
    """Rows that make a printed subtotal are left whole, even if some of them happen to make a target."""
    if len(reading.rows) > 1 and abs(reading.total) in subtotals:
        return reading
    return _cut_short(reading, targets) or _less_a_stray(reading, [*targets, *subtotals])


def _numbered(readings: list[Reading], targets: set[Decimal], document: Document) -> Reading | None:
    """Where more rows multiply than there are positions, the numbers are those of sections."""
    found = read_positions(document, targets)
    proven = sum(row.proven for reading in readings[:1] for row in reading.rows)
    return found if found and len(found.rows) >= proven else None


def _less_a_stray(reading: Reading, targets: list[Decimal]) -> Reading | None:
    """A page number or a section's sum may have been taken for a row."""
    total, rows, amounts = reading.total, reading.rows, reading.amounts
    for at, row in enumerate(rows):
        if not row.proven and abs(total - amounts[at]) in targets and not (row.quantity and row.amount.money):
            return Reading(rows[:at] + rows[at + 1 :], amounts[:at] + amounts[at + 1 :])
    return None


def _cut_short(reading: Reading, targets: list[Decimal]) -> Reading | None:
    """The table may have run on into sums whose labels we do not know, or into a copy on the same sheet."""
    for count, running in enumerate(accumulate(reading.amounts), start=1):
        if abs(running) in targets and _adds_nothing(reading.rows[:count], reading.rows[count:]):
            return Reading(reading.rows[:count], reading.amounts[:count])
    return None


def _adds_nothing(rows: list[Row], rest: list[Row]) -> bool:
    proven = [row.line for row in rest if row.proven]
    apart = proven and proven[0].index - rows[-1].line.index > LINES_BETWEEN_COPIES
    return not proven or bool(apart and [line.text for line in proven] == [row.line.text for row in rows])


def _agrees(reading: Reading, target: Decimal) -> bool:
    return abs(abs(reading.total) - target) <= CENT * max(1, len(reading.rows) // 2)


def _items(reading: Reading, *, negate: bool) -> list[LineItem]:
    return [
        _item(replace(row, price=row.amount) if reading.multiplied else row, -amount if negate else amount, negate)
        for row, amount in zip(reading.rows, reading.amounts, strict=True)
        if amount or (row.description and row.quantity)
    ]


def _item(row: Row, amount: Decimal, negated: bool) -> LineItem:
    quantity = row.quantity.value if row.quantity else None
    price = row.price.value if row.price else None
    if negated and amount >= 0:
        quantity, price = quantity and abs(quantity), price and abs(price)
    return line_item(row.line, row.description, quantity, price, amount, row.rate.value if row.rate else None)
