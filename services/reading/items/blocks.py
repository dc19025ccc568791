"""Items printed one block each, as labels and values, the way viewers of e-invoices do."""

import re
from collections.abc import Callable, Iterator

from services.reading.items.columns import kind_of
from services.reading.items.readings import Reading
from services.reading.items.rows import Row
from services.reading.page.document import Document
from services.reading.page.labels import label_before, label_to_the_left
from services.reading.page.layout import Line
from services.reading.page.spans import Amount

MAX_BLOCK_LINES = 16
_POSITION = re.compile(r"\S+ \d{1,4}(?:: |$)")


def read_blocks(document: Document) -> Reading | None:
    """A block runs from one item's name to the next. Only the totals can tell whether this reading is right."""
    return _blocks(document, _name_on) or _blocks(document, _name_of_a_position)


def _blocks(document: Document, name_on: Callable[[Line], str]) -> Reading | None:
    named = [(index, name) for index, line in enumerate(document.lines) if (name := name_on(line))]
    ends = [*(index for index, _ in named[1:]), len(document.lines)]
    rows = []
    for (start, name), end in zip(named, ends, strict=False):
        cells: dict[str, Amount] = {}
        for kind, amount in _labelled_numbers(document.lines[start : min(end, start + MAX_BLOCK_LINES)], document):
            cells.setdefault(kind, amount)
        if "amount" in cells and "quantity" in cells:
            quantity, price = cells["quantity"], cells.get("price")
            rows.append(Row(document.lines[start], cells["amount"], quantity=quantity, price=price, description=name))
    return Reading(rows, [row.amount.value for row in rows]) if rows else None


def _name_on(line: Line) -> str:
    for phrase in line.phrases if line.concepts & {"description", "item"} else ():
        colon = phrase.text.find(":") + 1 or len(phrase.text)
        label = label_before(phrase, colon)
        if not label.unknown and label.concepts and kind_of(label.concepts) in ("description", "item"):
            beside = phrase.right()
            is_named_beside = beside and (beside.unknown or ":" in phrase.text)
            return phrase.text[colon:].strip() or (beside.text if beside and is_named_beside else "")
    return ""


def _name_of_a_position(line: Line) -> str:
    """`Line 1: Toner`, or `Position 1` over the name."""
    phrase = line.phrases[0]
    if phrase.tokens[:1] and phrase.tokens[0].concepts == {"code"} and (position := _POSITION.match(phrase.text)):
        below = phrase.below()
        return phrase.text[position.end() :] or (below.text if below and ":" not in below.text else "")
    return ""


def _labelled_numbers(lines: list[Line], document: Document) -> Iterator[tuple[str, Amount]]:
    for amount in (amount for line in lines for amount in document.amounts.get(line, ())):
        label = label_before(amount.phrase, amount.start) if amount.start else label_to_the_left(amount.phrase)
        if label and not amount.printed.percent:
            yield kind_of(label.concepts), amount
