"""Finding the item table, across page breaks and section subtotals."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import pairwise, product
from math import inf

from services.reading.items.columns import Header, header_at
from services.reading.items.descriptions import MAX_WRAPPED_LINES, describe
from services.reading.items.endings import (
    SUMMING,
    heads_another_table,
    is_brought_forward,
    is_called_a_sum,
    speaks_of_a_sum,
    sums_up,
    wording_of,
)
from services.reading.items.rows import Row, cells_of, complete, row_by_arithmetic, row_under
from services.reading.page.document import Document
from services.reading.page.layout import Line, Phrase


@dataclass(eq=False)
class Table:
    header: Header | None
    rows: list[Row] = field(default_factory=list)
    adjustments: set[Row] = field(default_factory=set)
    """Rows for freight or a discount, and rows without a header. They may as well belong to the sums below."""
    section: list[Row] = field(default_factory=list)
    """The rows since the last sum. Those that do not multiply join the table once a subtotal bears them out."""
    between: list[Line] = field(default_factory=list)
    """The lines of text between two rows."""

    def phrases(self) -> Iterator[Phrase]:
        """The text of the header and the rows. A side bar that shares their lines is not part of it."""
        columns = self.header.columns if self.header else []
        columns = [column for column in columns if not column.concepts & {"due", "invoice"}]
        x0, x1 = (columns[0].x0, columns[-1].x1) if columns else (0, inf)
        lines = [
            *(self.header.lines if self.header else ()),
            *(row.line for row in self.rows if row not in self.adjustments),
            *self.between,
        ]
        for line in lines:
            yield from (each for each in line.phrases if x0 - 2 * each.size < each.x1 and each.x0 < x1 + 5 * each.size)

    def end_section(self, subtotal: Decimal | None) -> None:
        rows, self.section = self.section, []
        proven = [row for row in rows if row.proven]
        start = len(self.rows) - len(proven)
        if rows and subtotal == sum(row.amount.value for row in rows) and self.rows[start:] == proven:
            self.rows[start:] = rows


def find_tables(document: Document) -> list[Table]:
    walk = _Walk(document)
    for line in document.lines:
        walk.visit(line)
    tables = [table for table in walk.tables.values() if table.rows]
    tables = [table for table in tables if not _is_a_box_of_sums(table, tables)] or _without_a_header(document)
    barriers = walk.barriers
    for table in tables:
        barriers.update(row.line for row in table.rows)
        _complete_from_next_lines(table, document, barriers)
        _count_like_the_other_rows(table.rows)
        describe(table.rows, table.header, barriers)
        if table.header:
            table.between = _between([table.header.lines[-1], *(row.line for row in table.rows)], document)
    return tables


@dataclass
class _Walk:
    """Goes down the document, adding each row to the table of the last header."""

    document: Document
    tables: dict[tuple[str, ...], Table] = field(default_factory=dict)
    """By the kinds of their columns, so that a repeated header continues its table."""
    barriers: set[Line] = field(default_factory=set)
    """The headers and the sums."""
    table: Table | None = None
    header: Header | None = None
    closed: bool = False
    """Whether a sum has followed the rows. Only a row that multiplies opens the table again."""

    def visit(self, line: Line) -> None:
        if line in self.barriers:
            return
        if header := header_at(line, self.document):
            self.header, self.closed = header, False
            self.table = self.tables.setdefault(tuple(column.kind for column in header.columns), Table(header))
            self.barriers.update(header.lines)
        elif self.table and self.table.rows and heads_another_table(line, self.document):
            self.closed = True
            if "tax" in line.concepts:  # a rate times its base is no row
                self.header = None
        elif self.table and self.header and line in self.document.amounts:
            self._take(line, self.table, self.header)

    def _take(self, line: Line, table: Table, header: Header) -> None:
        row = row_under(header, line, self.document.amounts[line])
        if row and table.header and header is not table.header:
            same = dict(zip(header.columns, table.header.columns, strict=True))
            row.cells = {same[column]: cell for column, cell in row.cells.items()}
        if row and row.proven and not is_called_a_sum(line) and not (self.closed and speaks_of_a_sum(line)):
            table.rows.append(row)
            table.section.append(row)
            self.closed = False
        elif row and not self.closed and sums_up(line, table.rows, self.document):
            self.barriers.add(line)
            self.closed = True
        elif row or self.document.money_on(line):
            self._take_by_its_words(line, row, table, header)

    def _take_by_its_words(self, line: Line, row: Row | None, table: Table, header: Header) -> None:
        if is_brought_forward(line, self.document):
            self.barriers.add(line)
            return
        wording = wording_of(line, header, self.document)
        is_first = not table.rows and line.index == header.lines[-1].index + 1 and "previous" not in line.concepts
        is_goods = row and (row.quantity or (is_first and wording.aligned)) and not line.concepts & SUMMING
        if wording.closes and not is_goods:
            money = self.document.money_on(line)
            table.end_section(money[-1].value if money and "subtotal" in line.concepts else None)
            self.barriers.add(line)
            self.closed |= bool(table.rows)
        elif row and self.closed:
            if row.amount.value and wording.aligned and not wording.roles:
                table.section.append(row)
        elif row and (row.amount.money or row.quantity or wording.aligned):
            table.rows.append(row)
            if wording.roles and not is_goods:
                table.adjustments.add(row)


def _is_a_box_of_sums(table: Table, tables: list[Table]) -> bool:
    """Headings over a single row that restates what another table adds up to."""
    if len(table.rows) > 1 or table.rows[0].proven:
        return False
    sums = {sum(row.amount.value for row in other.rows) for other in tables if len(other.rows) > 1}
    return any(cell.value in sums for cell in table.rows[0].cells.values())


def _between(rows: list[Line], document: Document) -> list[Line]:
    found = []
    for first, second in pairwise(rows):
        lines = first.siblings[first.index + 1 : second.index] if first.page is second.page else []
        if len(lines) <= MAX_WRAPPED_LINES and not any(map(document.money_on, lines)):
            found += lines
    return found


def _without_a_header(document: Document) -> list[Table]:
    found = (row_by_arithmetic(line, amounts) for line, amounts in document.amounts.items() if len(amounts) > 2)
    rows = [row for row in found if row and not speaks_of_a_sum(row.line)]
    return [Table(None, rows, set(rows))] if rows else []


def _count_like_the_other_rows(rows: list[Row]) -> None:
    """The rows that multiply show which column holds the quantity, whatever its heading."""
    if all(row.quantity for row in rows):
        return
    counted = (row for row in rows if row.proven)
    columns = {column for row in counted for column, cell in row.cells.items() if cell is row.quantity}
    for row, column in product(rows, columns if len(columns) == 1 else ()):
        row.quantity = row.quantity or row.cells.get(column)


def _complete_from_next_lines(table: Table, document: Document, barriers: set[Line]) -> None:
    """An item on two lines has its amount on one, and its quantity and price on the other."""
    for row in table.rows:
        if table.header and not row.quantity and row not in table.adjustments:
            index = row.line.index
            for line in (*row.line.siblings[index + 1 : index + 2], *row.line.siblings[index - 1 : index]):
                if line not in barriers and not row.quantity:
                    complete(row, table.header, cells_of(document.amounts.get(line, []), table.header))
