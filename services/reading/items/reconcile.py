"""Choosing the reading of the table that agrees with the totals."""

from dataclasses import replace
from decimal import Decimal
from itertools import accumulate
from typing import NamedTuple

from services.domain.analysis import FieldValue, LineItem
from services.reading.items.blocks import read_blocks
from services.reading.items.descriptions import describe
from services.reading.items.rows import Row
from services.reading.items.tables import Reading
from services.reading.page.document import Document
from services.reading.page.spans import evidence_of
from services.reading.totals.fields import PROVEN, derived
from services.reading.totals.figures import CENT
from services.reading.totals.proofs import RESTATED
from services.reading.totals.solver import Solution, column_above
from services.values.amounts import stored

A_SUGGESTION = 0.3


class Items(NamedTuple):
    items: list[LineItem]
    lines_total: FieldValue | None = None


def reconcile(readings: list[Reading], solution: Solution | None, head: Document, whole: Document) -> Items:
    """Rows that miss the totals are kept for the checks to name, unless the misreading is likelier ours."""
    if not solution:
        return Items(_items(readings[0], negate=False) if readings else [])
    negate = solution.total.amount.value < 0
    proof, total = solution.proof, solution.total.value
    net = proof.net.value if proof.net else total - (proof.tax.value if proof.tax else 0)
    for target in (net, total):
        for reading in readings:
            if _agrees(reading, target):
                return Items(_items(reading, negate=reading.total < 0))
    if (blocks := read_blocks(whole)) and (_agrees(blocks, net) or _agrees(blocks, total)):
        return Items(_items(blocks, negate=blocks.total < 0))
    if not readings:
        return Items(_plain_list(solution, head))
    if shorter := _cut_short(readings[0], {net, total}):
        return Items(_items(shorter, negate=shorter.total < 0))
    if not readings[0].headed:
        return Items(_plain_list(solution, head))
    printed = {each.value: each.figures[0] for each in solution.ledger.nets if len(each.figures) == 1}
    for reading in readings:
        value = abs(reading.total)
        if value in printed or net - value in solution.ledger.bridges or total - value in solution.ledger.bridges:
            field = printed[value].amount.field(stored(value), PROVEN) if value in printed else derived(value, PROVEN)
            return Items(_items(reading, negate=reading.total < 0), field)
    if proof.strength >= RESTATED and not all(row.proven for row in readings[0].rows):
        return Items([])
    return Items(_items(readings[0], negate=negate))


def suggested_total(readings: list[Reading]) -> dict[str, FieldValue]:
    """Where no total is printed, the sum of the lines saves the reviewer some typing."""
    return {"total": derived(abs(readings[0].total), A_SUGGESTION)} if readings and readings[0].headed else {}


def _plain_list(solution: Solution, document: Document) -> list[LineItem]:
    """Without a table, the items are the lines of words and an amount that add up to the subtotal."""
    net = solution.proof.net
    column = column_above(net.figures[0] if net and net.figures else solution.total, document)
    sums = {
        each.amount
        for each in solution.ledger.figures
        if each.roles.keys() & {"tax", "net", "subtotal"} and not each.label.unknown
    }
    rows = [Row(amount.line, amount) for amount in column]
    if not rows or not sums.isdisjoint(column):
        return []
    describe(rows, None, set())
    reading = Reading(rows, [amount.value for amount in column])
    return _items(reading, negate=reading.total < 0) if all(row.description for row in rows) else []


def _cut_short(reading: Reading, targets: set[Decimal]) -> Reading | None:
    """The table may have run on into sums whose labels we do not know."""
    for count, running in enumerate(accumulate(reading.amounts), start=1):
        if abs(running) in targets and not any(row.proven for row in reading.rows[count:]):
            return Reading(reading.rows[:count], reading.amounts[:count])
    return None


def _agrees(reading: Reading, target: Decimal) -> bool:
    return abs(abs(reading.total) - target) <= CENT * max(1, len(reading.rows) // 2)


def _items(reading: Reading, *, negate: bool) -> list[LineItem]:
    return [
        _item(replace(row, price=row.amount) if reading.multiplied else row, -amount if negate else amount, negate)
        for row, amount in zip(reading.rows, reading.amounts, strict=True)
        if amount or row.description
    ]


def _item(row: Row, amount: Decimal, negated: bool) -> LineItem:
    quantity = row.quantity.value if row.quantity else None
    price = row.price.value if row.price else None
    if negated and amount >= 0:
        quantity, price = quantity and abs(quantity), price and abs(price)
    words = [row.line.phrases[0].words[0], row.line.phrases[-1].words[-1]]
    return LineItem(
        description=row.description,
        quantity=None if quantity is None else stored(quantity),
        unit_price=None if price is None else stored(price),
        amount=stored(amount),
        tax_rate=stored(row.rate.value) if row.rate else None,
        evidence=evidence_of(row.line.text, words, row.line),
    )
