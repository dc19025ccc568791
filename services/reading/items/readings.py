"""The ways in which a table may be read, and what each adds up to."""

from dataclasses import dataclass
from decimal import Decimal

from services.reading.items.columns import Column, Header
from services.reading.items.rows import Row
from services.reading.items.tables import Table
from services.reading.totals.arithmetic import HIGHEST_RATE
from services.reading.totals.ledger import LineSums
from services.values.amounts import ZERO


@dataclass
class Reading:
    """One way to read a table: which rows, and which of their amounts."""

    rows: list[Row]
    amounts: list[Decimal]
    headed: bool = True
    multiplied: bool = False
    """Whether the printed numbers are unit prices, and the amounts computed."""

    @property
    def total(self) -> Decimal:
        return sum(self.amounts, ZERO)


def readings_of(tables: list[Table]) -> list[Reading]:
    """The likeliest first: net before gross amounts, and the longest table before others."""
    found = []
    for table in sorted(tables, key=lambda table: -sum(1 + row.proven for row in table.rows)):
        columns = _columns_of_amounts(table.header, table.rows) if table.header else []
        goods = [row for row in table.rows if row not in table.adjustments]
        counted = [row for row in table.rows if row.quantity]
        for rows in {len(rows): rows for rows in (table.rows, goods, counted) if rows}.values():
            found += [Reading(rows, [row.cells.get(column, row.amount).value for row in rows]) for column in columns]
            found += [] if columns else [Reading(rows, [row.amount.value for row in rows], headed=False)]
        found += _multiplied_out(table)
    if len(tables) > 1:
        rows = [row for table in tables for row in table.rows]
        found.append(Reading(rows, [row.amount.value for row in rows]))
    return found


def _columns_of_amounts(header: Header, rows: list[Row]) -> list[Column]:
    """The net amounts may also stand under a second `Price`, or under a heading that we do not know."""
    named = [*_net_before_gross(header), *header.of_kind("price")[1:]]
    unnamed = [column for column in header.of_kind("other") if all(_has_money(row, column) for row in rows)]
    return [*named, *unnamed] if named else []


def _net_before_gross(header: Header) -> list[Column]:
    return sorted(header.of_kind("amount"), key=lambda column: column.gross)


def line_sums(tables: list[Table], readings: list[Reading]) -> LineSums:
    taxes = (_tax_in(table.header, table.rows) for table in tables if table.header)
    return LineSums([reading.total for reading in readings], [tax for tax in taxes if tax])


def _tax_in(header: Header, rows: list[Row]) -> Decimal:
    """The sum of the columns that hold amounts of tax, or else what lies between net and gross."""
    columns = [column for column in header.of_kind("tax") if not _holds_rates(column, rows)]
    tax = sum((row.cells[column].value for row in rows for column in columns if _has_money(row, column)), ZERO)
    if tax or not header.of_kind("amount")[-1].gross:
        return tax
    sums = [
        sum((row.cells[column].value for row in rows if column in row.cells), ZERO)
        for column in _net_before_gross(header)
    ]
    return max(sums[-1] - sums[0], ZERO)


def _holds_rates(column: Column, rows: list[Row]) -> bool:
    """Under `VAT (25%)` there may as well be amounts."""
    cells = (row.cells[column] for row in rows if column in row.cells)
    return bool(column.concepts & {"percent", "rate"}) and all(abs(cell.value) <= HIGHEST_RATE for cell in cells)


def _has_money(row: Row, column: Column) -> bool:
    cell = row.cells.get(column)
    return cell is not None and cell.money


def _multiplied_out(table: Table) -> list[Reading]:
    """A table may give quantities and prices but no amounts."""
    if not table.header or table.header.of_kind("price"):
        return []
    if not all(column.concepts & {"price", "rate"} for column in table.header.of_kind("amount")):
        return []
    amounts = [row.quantity.value * row.amount.value for row in table.rows if row.quantity]
    if len(amounts) < len(table.rows) or amounts == [row.amount.value for row in table.rows]:
        return []
    return [Reading(table.rows, amounts, multiplied=True)]
