"""One line of the table read as quantity, price and amount."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import combinations, product

from services.reading.items.columns import Column, Header
from services.reading.page.layout import Line
from services.reading.page.spans import Amount
from services.values.amounts import Printed, readings

MAX_NUMBERS = 8
PRICE_BASES = (1, 100, 1000)
_HALF_A_CENT = Decimal("0.0051")
_COUNT = re.compile(r"^[x×-]?(\d{1,5}(?:[.,]\d{1,3})?)[x×]?(?= (?!%)|$)|(?<= )[x×](\d{1,5})$")


@dataclass(slots=True, eq=False)
class Row:
    line: Line
    amount: Amount
    cells: dict[Column, Amount] = field(default_factory=dict)
    quantity: Amount | None = None
    price: Amount | None = None
    rate: Amount | None = None
    proven: bool = False
    """Whether quantity times price is one of its amounts."""
    description: str = ""


def cells_of(amounts: list[Amount], header: Header) -> dict[Column, Amount]:
    """A line's numbers by column. Those inside running text are left out."""
    cells: dict[Column, Amount] = {}
    for amount in amounts:
        words = amount.words
        column = header.column_at(words[0].x0, words[-1].x1)
        if column in cells and cells[column].phrase is not amount.phrase:
            _move_left(cells, column, header)
        if column.kind in ("description", "item", "code") or (column in cells and cells[column].money > amount.money):
            continue
        if amount.printed.percent and column.kind in ("quantity", "amount"):
            continue
        under = words[0].x0 < column.x1 and column.x0 < words[-1].x1
        if _stands_apart(amount) or (under and (_ends_the_text(amount) or _counts_the_text(amount, column))):
            cells[column] = amount
    return cells


def _move_left(cells: dict[Column, Amount], column: Column, header: Header) -> None:
    """A number set flush right may stand nearer to the next heading than to its own."""
    before = header.columns[max(0, header.columns.index(column) - 1)]
    if before not in cells and before.kind in ("quantity", "price"):
        cells[before] = cells.pop(column)


def row_under(header: Header, line: Line, amounts: list[Amount]) -> Row | None:
    cells = cells_of(amounts, header)
    sums = [cells[column] for column in header.of_kind("amount") if column in cells]
    if not sums:
        row = row_by_arithmetic(line, list(cells.values()))
        return row and replace(row, cells=cells | dict.fromkeys(header.of_kind("amount"), row.amount))
    sums = [amount for amount in sums if amount.money] or sums
    row = Row(line, sums[-1], cells)
    complete(row, header, cells)
    if not row.proven and (other := _by_loose_numbers(line, amounts, cells)):
        _adopt(row, other, header)
    if not row.quantity:
        count_by_division(row, amounts)
    return row if row.proven or row.amount.money or row.quantity or _stands_apart(row.amount) else None


def _adopt(row: Row, other: Row, header: Header) -> None:
    """Take the numbers that multiply, unless the headings plainly name others."""
    same_quantity = not row.quantity or (other.quantity and other.quantity.phrase is row.quantity.phrase)
    under_no_known_heading = not row.price and row.quantity is other.price
    if not row.amount.money:
        row.amount, row.cells = other.amount, row.cells | dict.fromkeys(header.of_kind("amount"), other.amount)
    elif other.amount not in row.cells.values() or not (same_quantity or under_no_known_heading):
        return
    row.quantity, row.price, row.proven = other.quantity, other.price, True


def complete(row: Row, header: Header, cells: dict[Column, Amount]) -> None:
    """Take quantity, price and tax rate from the cells of the row's line, or of a line next to it."""
    by_kind: dict[str, list[Amount]] = {}
    for column, amount in cells.items():
        by_kind.setdefault(column.kind, []).append(amount)
    quantities = [row.quantity] if row.quantity else by_kind.get("quantity", [])
    prices = [row.price] if row.price else by_kind.get("price", [])
    taxes = by_kind.get("tax", [])
    row.rate = row.rate or next((tax for tax in taxes if tax.printed.percent or not tax.money), None)
    row.quantity, row.price = next(iter(quantities), None), next(iter(prices), None)
    sums = [amount.value for column, amount in row.cells.items() if column.kind == "amount"]
    discounts = [abs(amount.value) for amount in by_kind.get("discount", [])]
    for quantity in (option for printed in quantities for option in _readings(printed)):
        for price in prices:
            if any(_multiplies(quantity.value, price.value, value, discounts) for value in sums):
                row.quantity, row.price, row.proven = quantity, price, True
                return


def count_by_division(row: Row, amounts: list[Amount]) -> None:
    """A count such as `x4`, or one that runs into the next cell, shows itself by leading from price to amount."""
    prices = [each for each in amounts[-MAX_NUMBERS:] if each.money and each.phrase is not row.amount.phrase]
    for price, count in product(prices, _counts(row) if prices else ()):
        if count.phrase is not price.phrase and price.value and is_product(count.value, price.value, row.amount.value):
            row.quantity, row.price, row.proven = count, price, True
            return


def _counts(row: Row) -> Iterator[Amount]:
    for phrase in row.line.phrases:
        if phrase is not row.amount.phrase and (match := _COUNT.search(phrase.text)):
            printed = Printed(*match.span(), match[1] or match[2], negative=match[0].startswith("-"))
            for mark in readings(printed.digits):
                yield Amount(phrase, *match.span(), printed, printed.value(mark), money=False)


def row_by_arithmetic(line: Line, amounts: list[Amount]) -> Row | None:
    """Three numbers on a line, the last of them the product of the others, perhaps less a percentage."""
    numbers = [amount for amount in amounts if not amount.printed.percent][-MAX_NUMBERS:]
    shares = [1 - abs(amount.value) / 100 for amount in amounts if amount.printed.percent][:1]
    for share, (amount, second, first) in product([Decimal(1), *shares], combinations(reversed(numbers), 3)):
        if amount.value and is_product(first.value, second.value * share, amount.value):
            swapped = (first.money and not second.money) or (first.printed.mark and not second.printed.mark)
            quantity, price = (second, first) if swapped else (first, second)
            if amount.money or price.money:
                return Row(line, amount, quantity=quantity, price=price, proven=True)
    return None


def _by_loose_numbers(line: Line, amounts: list[Amount], cells: dict[Column, Amount]) -> Row | None:
    apart = [amount for amount in amounts if _stands_apart(amount)]
    return row_by_arithmetic(line, _loose_numbers(amounts, cells)) or row_by_arithmetic(line, apart)


def _loose_numbers(amounts: list[Amount], cells: dict[Column, Amount]) -> list[Amount]:
    """With `2 150,00` as a quantity and a price as well, since columns may stand one space apart."""
    found = []
    for amount in amounts:
        count, space, price = amount.printed.digits.partition(" ")
        if space and amount is not amounts[-1] and (options := readings(price)):
            cut = amount.start + len(count)
            found.append(replace(amount, end=cut, value=Decimal(count), money=False))
            found.append(replace(amount, start=cut + 1, value=min(options.values())))
        elif amount.money or amount in cells.values() or _ends_the_text(amount):
            found.append(amount)
    return found


def _readings(quantity: Amount) -> list[Amount]:
    """Quantities do not always follow the document's decimal mark: `1.000` may be one."""
    others = set(readings(quantity.printed.digits).values()) - {abs(quantity.value)}
    return [quantity, *(replace(quantity, value=value) for value in others)]


def _multiplies(quantity: Decimal, price: Decimal, amount: Decimal, discounts: list[Decimal]) -> bool:
    if any(is_product(quantity / base, price, amount) for base in PRICE_BASES):
        return True
    return any(
        is_product(quantity, price * (1 - discount / 100), amount)
        or is_product(quantity, price, abs(amount) + discount)
        or is_product(quantity, price - discount, amount)
        for discount in discounts
    )


def is_product(quantity: Decimal, price: Decimal, amount: Decimal) -> bool:
    """The printed price may be rounded, and so may the amount."""
    slack = min(_HALF_A_CENT * (1 + abs(quantity)), abs(amount) / 200 + _HALF_A_CENT)
    return abs(abs(quantity * price) - abs(amount)) <= slack


def _stands_apart(amount: Amount) -> bool:
    phrase = amount.phrase
    if amount.end - amount.start == len(phrase.text):
        return True
    words = [token for token in phrase.tokens if token.kind == "word" and "filler" not in token.concepts]
    return len(words) <= 2 and all(token.start >= amount.start for token in words)


def _counts_the_text(amount: Amount, column: Column) -> bool:
    """A quantity set flush right, with the description close after it."""
    words = amount.phrase.words
    return column.kind == "quantity" and not amount.start and len(words) > 1 and words[1].x0 >= column.x1


def _ends_the_text(amount: Amount) -> bool:
    after = (token for token in amount.phrase.tokens if token.start >= amount.end and token.kind == "word")
    return all(token.end - token.start <= 4 for token in after) and ":" not in amount.phrase.text
