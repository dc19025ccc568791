"""The quantity and price of an item that no heading stands over, as in a plain list or on a till roll."""

import re
from dataclasses import replace

from services.reading.items.rows import Row, count_by_division, is_product, row_by_arithmetic
from services.reading.page.document import Document
from services.reading.page.layout import Line
from services.reading.page.spans import Amount

_TIMES = re.compile(r" ?[x×](?: |$)")
_UNIT_AND_TIMES = re.compile(r" ?(?:[^\W\d]{1,4}\.? )?[xX×*@] ?")
MAX_WORDS_OF_A_WORKING = 4


def counted_row(amount: Amount, document: Document) -> Row:
    """The row that ends in this amount."""
    amounts = document.amounts.get(amount.line, [])
    row = row_by_arithmetic(amount.line, amounts)
    if not row or row.amount is not amount:
        row = Row(amount.line, amount, quantity=_count_on(amount.line, amounts))
    if not row.quantity:
        count_by_division(row, amounts)
    if row.price:
        return row
    below, above = (_neighbour(amount.line, step) for step in (1, -1))
    return _worked_out(row, below, document) or _worked_out(row, above, document) or row


def is_worked_out_on(line: Line, amount: Amount, document: Document) -> bool:
    price = counted_row(amount, document).price
    return price is not None and price.line is line


def _worked_out(row: Row, line: Line | None, document: Document) -> Row | None:
    """The row with its price, if all that a line next to it says is `3 kg x 2.10`, or `2.10 each`."""
    if not line or sum(token.kind == "word" for each in line.phrases for token in each.tokens) > MAX_WORDS_OF_A_WORKING:
        return None
    numbers = document.amounts.get(line, [])
    if len(numbers) not in (1, 2) or numbers[-1].words[-1].x1 > row.amount.words[0].x0:
        return None  # an amount in the column of amounts is another row's
    count, price = numbers[0] if len(numbers) == 2 else row.quantity, numbers[-1]
    if not count or (count.line is line and not _UNIT_AND_TIMES.fullmatch(_between(count, price))):
        return None
    fits = price.value and is_product(count.value, price.value, row.amount.value)
    return replace(row, quantity=count, price=price, proven=True) if fits else None


def _between(first: Amount, second: Amount) -> str:
    return first.line.text.partition(first.text)[2].rpartition(second.text)[0]


def _neighbour(line: Line, step: int) -> Line | None:
    return line.siblings[line.index + step] if 0 <= line.index + step < len(line.siblings) else None


def _count_on(line: Line, amounts: list[Amount]) -> Amount | None:
    """`3 x Toner`, `Toner × 3`, or a number on its own between the words and the amount."""
    for amount in amounts[:-1]:
        before, after = amount.phrase.text[: amount.start], amount.phrase.text[amount.end :]
        times = (not before and _TIMES.match(after)) or (not after and before.endswith((" × ", " x ")))
        in_a_column = not before and not after and amount.phrase.index == len(line.phrases) - 2 > 0
        if (times or in_a_column) and not amount.money and not amount.printed.percent:
            return amount
    return None
