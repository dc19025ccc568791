"""Numbered items that each run over several lines, with a price, a discount and a net value one under another."""

from decimal import Decimal
from typing import NamedTuple

from services.reading.items.blocks import MAX_BLOCK_LINES
from services.reading.items.readings import Reading
from services.reading.items.rows import Row, row_by_arithmetic
from services.reading.page.document import Document
from services.reading.page.layout import Line
from services.reading.page.spans import Amount
from services.reading.totals.surroundings import last_amounts
from services.values.amounts import ZERO

FIRST_POSITIONS = (10, 1)
MAX_POSITION_DIGITS = 6


class Block(NamedTuple):
    lines: list[Line]
    amounts: list[Amount]
    """Those in the last column."""


def read_positions(document: Document, targets: set[Decimal]) -> Reading | None:
    """An item comes to its last amount, or to all of them together. The last item ends where a target is met."""
    for step in FIRST_POSITIONS:
        blocks = _blocks(document, step)
        if len(blocks) < 2 or not all(block.amounts for block in blocks):
            continue
        for value_of in (_last, _together):
            values = [value_of(block.amounts) for block in blocks[:-1]]
            for count in range(1, len(blocks[-1].amounts) + 1):
                last = blocks[-1]._replace(amounts=blocks[-1].amounts[:count])
                if abs(sum(values, value_of(last.amounts))) in targets:
                    rows = [_row(block, document) for block in (*blocks[:-1], last)]
                    return Reading(rows, [*values, value_of(last.amounts)])
    return None


def _last(amounts: list[Amount]) -> Decimal:
    return amounts[-1].value


def _together(amounts: list[Amount]) -> Decimal:
    return sum((amount.value for amount in amounts), ZERO)


def _blocks(document: Document, step: int) -> list[Block]:
    """From each of the positions 10, 20, 30 or 1, 2, 3 to the next."""
    runs: list[list[Line]] = []
    for line in document.lines:
        text = line.phrases[0].text
        position = int(text) if text.isdecimal() and len(text) <= MAX_POSITION_DIGITS else 0
        if position == step * (len(runs) + 1) and len(line.phrases) > 1:
            runs.append([line])
        elif runs and len(runs[-1]) < MAX_BLOCK_LINES and "carried" not in line.concepts:
            runs[-1].append(line)
    money = [list(last_amounts(run, document)) for run in runs]
    edge = max((amount.phrase.x1 for amount in money[0]), default=0) if money else 0
    return [
        Block(run, [amount for amount in amounts if abs(amount.phrase.x1 - edge) < 2 * amount.phrase.size])
        for run, amounts in zip(runs, money, strict=True)
    ]


def _row(block: Block, document: Document) -> Row:
    first, amount = block.lines[0], block.amounts[-1]
    lines = (line for line in block.lines if line.place <= amount.line.place)
    numbers = [each for line in lines for each in document.amounts.get(line, ()) if each.phrase is not first.phrases[0]]
    row = row_by_arithmetic(first, numbers) or Row(first, amount, quantity=next(filter(_has_a_unit, numbers), None))
    phrases = (phrase for line in block.lines for phrase in line.phrases)
    row.description = next((phrase.text for phrase in phrases if phrase.unknown and not phrase.text[0].isdigit()), "")
    return row


def _has_a_unit(amount: Amount) -> bool:
    return len(amount.phrase.words) == 2 and not (amount.start or amount.printed.percent or amount.printed.mark)
