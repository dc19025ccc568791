"""What was bought, from the rows whose amounts make the receipt's sum."""

import re
from itertools import permutations

from services.domain.analysis import LineItem
from services.reading.items.counts import counted_row
from services.reading.items.writing import line_item
from services.reading.page.document import Document
from services.reading.page.labels import concepts
from services.reading.page.layout import Line
from services.reading.page.spans import Amount
from services.reading.receipts.entries import Entry
from services.values.amounts import CENT
from services.values.text import CJK

MOST_NUMBERS = 5
_OF_THE_SUMS = concepts("total subtotal quantity item tax discount tendered card paid")
_A_WORD = re.compile(rf"[^\W\d_]{{4}}|[{CJK}]")
_LOOSE_ENDS = re.compile(r"^(?:\d+ ?[xX×*] |[xX] |[ @*×]+)|(?: [xX×]|[ @*])+$")


def items_of(document: Document, purchases: list[Entry]) -> list[LineItem]:
    """A till prints a long name on a row of its own: always above the numbers, or always below."""
    if not purchases:
        return []
    first, last = purchases[0].amount.line, purchases[-1].amount.line
    under_the_last = _name_row(document, last, 1)
    is_a_name = under_the_last and not under_the_last.concepts & _OF_THE_SUMS  # above the first may be the shop's head
    named_below = is_a_name or not _name_row(document, first, -1)
    return [_item(document, entry, 1 if named_below else -1) for entry in purchases]


def _item(document: Document, entry: Entry, direction: int) -> LineItem:
    line, amount = entry.amount.line, entry.amount
    numbers = [each for each in document.amounts.get(line, []) if each is not amount and not each.printed.percent]
    factors = _factors(entry, numbers[-MOST_NUMBERS:])
    row = counted_row(amount, document)
    count, price = factors or (row.quantity, row.price)
    description = _words_before(amount, [each for each in (count, *numbers) if each and (each is count or each.money)])
    if not _A_WORD.search(description) and (name := _name_row(document, line, direction)):
        description = name.text
    return line_item(line, description, count.value if count else None, price.value if price else None, entry.signed)


def _factors(entry: Entry, numbers: list[Amount]) -> tuple[Amount, Amount] | None:
    """The count and the price, which tills print in either order."""
    for count, price in permutations(numbers, 2):
        if price.money and abs(count.value * price.value - entry.value) < CENT:
            return count, price
    return None


def _words_before(amount: Amount, numbers: list[Amount]) -> str:
    """The row up to its amount, without these numbers."""
    texts = {phrase: phrase.text for phrase in amount.line.phrases[: amount.phrase.index]}
    texts[amount.phrase] = amount.phrase.text[: amount.start]
    for number in numbers:
        if text := texts.get(number.phrase):
            texts[number.phrase] = text[: number.start] + " " * (number.end - number.start) + text[number.end :]
    return _LOOSE_ENDS.sub("", " ".join(" ".join(texts.values()).split()))


def _name_row(document: Document, line: Line, direction: int) -> Line | None:
    index = line.index + direction
    if not 0 <= index < len(line.siblings):
        return None
    row = line.siblings[index]
    heading = len(row.concepts & {"item", "description", "quantity", "price", "amount", "total", "code"}) > 1
    return row if _A_WORD.search(row.text) and not heading and not document.money_on(row) else None
