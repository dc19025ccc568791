"""Items without a table: lines of words and an amount that add up to the subtotal."""

from decimal import Decimal
from itertools import accumulate

from services.reading.items.counts import counted_row
from services.reading.items.descriptions import describe
from services.reading.items.readings import Reading
from services.reading.page.document import Document
from services.reading.page.spans import Amount
from services.reading.totals.figures import UNNAMED, Figure
from services.reading.totals.solver import Solution
from services.reading.totals.surroundings import column_above, is_in_a_sentence, last_amounts
from services.values.amounts import ZERO

_SUMS = frozenset({"tax", "net", "subtotal"})
_NO_ITEM = _SUMS | {"total", "due", "paid"}


def read_list(solution: Solution, document: Document) -> Reading | None:
    column = _over_the_sums(solution, document)
    if len(column) < 2:
        column = _anywhere(solution, document) or column
    if not column:
        return None
    if len(parts := column_above(column[0], column[0].value, document)) > 1:
        column = parts + column[1:]  # the first was a subtotal under words that we do not know
    rows = [counted_row(amount, document) for amount in column]
    describe(rows, None, {row.line for row in rows})
    return Reading(rows, [amount.value for amount in column]) if all(row.description for row in rows) else None


def _over_the_sums(solution: Solution, document: Document) -> list[Amount]:
    net, tax, total = solution.proof.net, solution.proof.tax, solution.total.amount
    foot = net.figures[0].amount if net and net.figures else total
    column = column_above(foot, foot.value, document)
    if tax and tax.figures and foot is total:  # the tax follows the items without a subtotal
        column = column_above(tax.figures[0].amount, total.value - tax.value, document) or column
    elif tax and not column:  # the prices include the tax
        column = column_above(foot, total.value, document)
        column = column if len(column) > 1 else []
    sums = {each.amount for each in solution.ledger.figures if each.roles.keys() & _SUMS and not _is_an_item(each)}
    restated = len(column) == 1 and column[0].line.concepts & {"total", "due", "paid"}
    return column if sums.isdisjoint(column) and not restated else []


def _is_an_item(figure: Figure) -> bool:
    """It has words of its own, though the heading over it may say `Net`."""
    before = figure.line.phrases[: figure.amount.phrase.index]
    named = any(phrase.concepts & _NO_ITEM for phrase in before)
    worded = len(before) > 1 and any(each.unknown or not (named or each.coded) for each in before)
    return worded or figure.label.unknown > 0


def _anywhere(solution: Solution, document: Document) -> list[Amount]:
    """Several lines in a row, passing over any sums between them. They may follow the total."""
    sums = {each.amount for each in solution.ledger.figures if _is_a_sum(each)}
    last = last_amounts(document.amounts, document)
    column = [each for each in last if each.value and each not in sums and not is_in_a_sentence(each)]
    net = solution.proof.net
    return (_run(column, net.value) if net else []) or _run(column, solution.total.value)


def _is_a_sum(figure: Figure) -> bool:
    named = any(role in _NO_ITEM and weight > UNNAMED for role, weight in figure.roles.items())
    return named and "discount" not in figure.roles and not figure.is_a_base_price


def _run(column: list[Amount], target: Decimal) -> list[Amount]:
    """The first two or more amounts in a row that make the target."""
    starts = {ZERO: 0}
    for end, running in enumerate(accumulate(each.value for each in column), start=1):
        start = starts.get(running - target, end)
        if end - start > 1:
            return column[start:end]
        starts[running] = end
    return []
