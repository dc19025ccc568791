"""What the rest of the page says about an amount, beyond its label."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import islice

from services.reading.page.document import Document
from services.reading.page.labels import HEADING_REACH
from services.reading.page.layout import Line
from services.reading.page.spans import Amount
from services.reading.totals.arithmetic import count_making
from services.reading.totals.ledger import MAX_FIGURES
from services.values.amounts import ZERO
from services.values.currencies import ANY_MARK, currencies_of

MAX_COLUMN = 30


def arrears(document: Document) -> set[Decimal]:
    """Old balances, less any payment against them. They make the amount due larger than the total."""
    old, paid = set[Decimal](), {ZERO}
    for line in document.amounts if document.concepts & {"previous", "carried", "balance"} else ():
        for amount in document.money_on(line):
            heading = None if line.concepts - {"filler"} else amount.phrase.heading(HEADING_REACH)
            found = heading.concepts if heading and not heading.coded else line.concepts
            if found & {"paid", "payment"}:
                paid.add(abs(amount.value))
            if found & {"previous", "carried"} or ("balance" in found and "due" not in found):
                old.add(abs(amount.value))
    return {balance - payment for balance in islice(old, MAX_FIGURES) for payment in islice(paid, MAX_FIGURES)}


def last_amounts(lines: Iterable[Line], document: Document) -> Iterator[Amount]:
    """The rightmost money of each line that has any."""
    return (amounts[-1] for line in lines if (amounts := document.money_on(line)))


def sums_up_a_column(amount: Amount, document: Document) -> bool:
    return len(column_above(amount, amount.value, document)) > 1


def sums_up_all_above(amount: Amount, document: Document) -> bool:
    """Rows may hold several amounts each, as a ticket's taxes do."""
    return (
        count_making(amount.value, (each.value for row in _rows_above(amount, document) for each in reversed(row))) > 1
    )


def column_above(amount: Amount, target: Decimal, document: Document) -> list[Amount]:
    """The amounts straight above this one that add up to the target, whatever they are called. Empty if none do."""
    for column in _columns(_rows_above(amount, document), amount):
        if count := count_making(target, (each.value for each in column)):
            return column[:count][::-1]
    return []


def _rows_above(amount: Amount, document: Document) -> list[list[Amount]]:
    above = (document.money_on(line) for line in reversed(amount.line.siblings[: amount.line.index]))
    return list(islice(filter(None, above), MAX_COLUMN))


def _columns(rows: list[list[Amount]], foot: Amount) -> Iterator[list[Amount]]:
    """Counted from the right, and then by position, which passes over notes and side bars."""
    for from_the_right in range(1, len(rows[0]) + 1 if rows else 0):
        yield [row[-from_the_right:][0] for row in rows]
    edge, size = foot.words[-1].x1, foot.phrase.size
    yield [each for row in rows for each in row if abs(each.words[-1].x1 - edge) < size]


def in_another_currency(amount: Amount, total: Amount) -> bool:
    one, other = _currencies(amount), _currencies(total)
    return bool(one and other and one.isdisjoint(other))


def _currencies(amount: Amount) -> set[str]:
    """By its own mark, or by one in its label."""
    left = amount.phrase.left()
    label = amount.phrase.text[: amount.start] or (left.text if left and not left.coded else "")
    in_the_label = None if amount.printed.mark else ANY_MARK.search(label)
    return set(currencies_of(in_the_label[0] if in_the_label else amount.printed.mark or ""))


def is_in_a_sentence(amount: Amount) -> bool:
    return sum(token.kind == "word" and token.start >= amount.end for token in amount.phrase.tokens) > 1


def is_set_as_a_figure(amount: Amount) -> bool:
    """Alone in its phrase, or after a colon and words that we do not know."""
    phrase = amount.phrase
    unnamed = phrase.concepts <= {"filler"} and phrase.text[: amount.start].endswith(": ")
    return amount.end == len(phrase.text) and (not amount.start or unnamed)
