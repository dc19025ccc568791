"""The item table, by its column headings. A till roll puts an item's name on one line and its figures on the next."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import combinations

from services.domain.analysis import LineItem
from services.reading.items.writing import line_item
from services.reading.korean.form import QUALIFIERS, Form
from services.reading.korean.pieces import HANGUL, Piece, piece_of
from services.reading.korean.won import amounts_in
from services.reading.page.layout import Line

AMOUNT_COLUMNS = ("net", "amount", "total", "sum")
FIGURE_COLUMNS = ("quantity", "price", "tax", "discount", *AMOUNT_COLUMNS)
SUMS = ("sum", "total", "payable", "net", "taxable", "exempt", "tax", "arrears", "tendered", "paid", "change")
TOKEN = re.compile(r"\S+")
COUNT = re.compile(r"(-?\d[\d,]*(?:\.\d+)?)(?:[가-힣]{1,2}|ea|box|set|kg)?", re.IGNORECASE)
ROW_MARK = re.compile(r"[\d*#./-]+")
"""A row's number, date or bar code."""
_WON = r"\d{1,3}(?:[.,]\d{3})+|\d{3}"
BARE_ROW = re.compile(rf"\W*(?P<name>.+?) (?:(?P<price>{_WON}) )?(?P<count>[1-9]\d?)개? (?P<amount>{_WON})원?")
MOST_LINES_WITHOUT_FIGURES = 6
ROUNDED_OFF = 10
"""Won. Fuel is sold by the fraction of a litre."""

Figure = tuple[str | None, Decimal]
"""The role of a column, and the number in it."""


@dataclass
class Row:
    line: Line
    name: list[str]
    amount: int
    quantity: Decimal | None
    price: Decimal | None
    tax: int

    def item(self, sign: int) -> LineItem:
        quantity, price = self.quantity, self.price
        if price and price < 0:
            price *= sign
        elif quantity:
            quantity *= sign
        return line_item(self.line, " ".join(self.name), quantity, price, Decimal(self.amount * sign))


@dataclass
class Table:
    rows: list[Row] = field(default_factory=list)
    lines: set[Line] = field(default_factory=set)
    """Those of the headings and the rows, which hold no sums."""

    @property
    def amount(self) -> int:
        return sum(row.amount for row in self.rows)

    @property
    def tax(self) -> int:
        return sum(row.tax for row in self.rows)


def read_table(form: Form, *, is_slip: bool) -> Table:
    """Headings that come again continue the table on a new page, unless the rows come again too: that is a copy."""
    table, seen = Table(), set()
    for line, pieces in form.rows.items():
        columns = [piece for piece in pieces if piece.role not in (None, *QUALIFIERS)]
        if _are_headings(columns) and not amounts_in([piece for piece in pieces if not piece.role]):
            rows = list(_rows(form, line, columns))
            table.lines |= {line, *(row.line for row in rows)}
            if (texts := tuple(row.line.text for row in rows)) not in seen:
                seen.add(texts)
                table.rows += rows
    return _without_headings(form) if is_slip and not table.lines else table


def _without_headings(form: Form) -> Table:
    """Small tills print none. Their rows stand right above the first sum, and end in a count and an amount."""
    rows: list[Row] = []
    for line, pieces in form.rows.items():
        found = None if any(piece.role in SUMS for piece in pieces) else BARE_ROW.fullmatch(line.text)
        if found and HANGUL.search(found["name"]):
            count, amount = Decimal(found["count"]), int(re.sub("[.,]", "", found["amount"]))
            price = Decimal(re.sub("[.,]", "", found["price"])) if found["price"] else None
            if price is None or price * count == amount:
                rows.append(Row(line, found["name"].split(), amount, count, price, 0))
        elif rows and _ends_the_table(pieces):
            break
    rows = [row for row in rows if "합계" not in "".join(row.name)]
    return Table(rows, {row.line for row in rows})


def _are_headings(columns: list[Piece]) -> bool:
    found = {column.role for column in columns}
    return bool(found & {"description", "quantity", "price"}) and not found.isdisjoint(AMOUNT_COLUMNS)


def _rows(form: Form, heading: Line, columns: list[Piece]) -> Iterator[Row]:
    waiting: list[str] = []
    idle = count = running = 0
    for line in heading.siblings[heading.index + 1 :]:
        if _ends_the_table(form.rows.get(line, [])) or idle > MOST_LINES_WITHOUT_FIGURES:
            return
        name, figures = _cells(line, columns)
        by_role = dict(figures)
        amount = next((by_role[role] for role in AMOUNT_COLUMNS if role in by_role), None)
        if amount is None or not (name or waiting or "price" in by_role):
            waiting, idle = name, idle + bool(name)
            continue
        if form.scanned and count > 1 and amount == running and len(figures) == 1:
            return  # the sum, whose label OCR lost
        if amount or name:
            quantity, price = _factors(figures, amount, form.scanned)
            yield Row(line, name or waiting, int(amount), quantity, price, int(by_role.get("tax", 0)))
        waiting, idle, count, running = [], 0, count + 1, running + int(amount)


def _factors(figures: list[Figure], amount: Decimal, scanned: bool) -> tuple[Decimal | None, Decimal | None]:
    """Quantity and price. On a scan, where a heading may be lost or a digit misread, they must make the amount."""
    by_role = dict(figures)
    quantity, price = by_role.get("quantity"), by_role.get("price")
    if not scanned or (quantity and price and abs(quantity * price - amount) < ROUNDED_OFF):
        return quantity, price
    pairs = combinations(sorted((value for _, value in figures), key=abs), 2)
    return next(((less, more) for less, more in pairs if less * more == amount), (None, None))


def _ends_the_table(pieces: list[Piece]) -> bool:
    labels = [piece for piece in pieces if piece.role]
    texts = [piece for piece in pieces if not piece.role and re.search("[가-힣A-Za-z]{2}", piece.text)]
    starts_with_a_sum = bool(labels) and labels[0].role in SUMS and not (texts and texts[0].x0 < labels[0].x0)
    goes_on_as_a_name = bool(labels and texts) and texts[0].span.phrase is labels[0].span.phrase
    is_the_foot = len(labels) > 1 and not texts and all(label.role == "stop" for label in labels)
    return (starts_with_a_sum and not goes_on_as_a_name) or is_the_foot or _are_headings(labels)


def _cells(line: Line, columns: list[Piece]) -> tuple[list[str], list[Figure]]:
    named = next((column for column in columns if column.role == "description"), None)
    later = [column for column in columns if column.x0 > named.x0] if named else []
    first_figures = next((column for column in later if column.role in FIGURE_COLUMNS), columns[-1])
    name: list[str] = []
    figures: list[Figure] = []
    for phrase in line.phrases:
        for found in TOKEN.finditer(phrase.text):
            token = piece_of(phrase, *found.span())
            column = min(columns, key=lambda column: _distance(token, column))
            value = _figure(token, column)
            in_name = phrase.x0 < (later[0] if later else first_figures).x0 - token.size
            if value is not None and column.role in FIGURE_COLUMNS and not (in_name and _distance(token, column) > 0):
                figures.append((column.role, value))
            elif in_name and (name or not ROW_MARK.fullmatch(token.text)) and token.x0 < first_figures.x1:
                name.append(token.text)
    return name, figures


def _figure(token: Piece, column: Piece) -> Decimal | None:
    if column.role == "quantity":
        count = COUNT.fullmatch(token.text)
        return Decimal(count[1].replace(",", "")) if count else None
    amounts = amounts_in([token])
    return Decimal(amounts[0].value) if amounts and len(amounts[0].piece.text) >= len(token.text) - 1 else None


def _distance(token: Piece, column: Piece) -> float:
    """Negative where they overlap. Figures are set to the right of their cell, so the heading to the left is nearer."""
    return max(column.x0 - token.x1, (token.x0 - column.x1) / 3)
