"""Finding the item table, across page breaks and section subtotals, and where the sums below it begin."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from math import inf

from services.reading.items.columns import Header, header_at
from services.reading.items.descriptions import describe
from services.reading.items.rows import Row, cells_of, complete, row_by_arithmetic, row_under
from services.reading.page.document import Document
from services.reading.page.labels import concepts, label_before
from services.reading.page.layout import Line, Phrase
from services.reading.page.spans import Amount
from services.reading.totals.roles import roles_of

_CLOSING_ROLES = frozenset({"total", "subtotal", "net", "tax", "due", "paid", "rounding", "withheld"})
_SUMMING = concepts("total subtotal")
_OF_ANOTHER_TABLE = concepts("tax base due payment date rate amount total")


@dataclass(eq=False)
class Table:
    header: Header | None
    rows: list[Row] = field(default_factory=list)
    adjustments: set[Row] = field(default_factory=set)
    """Rows for freight or a discount, and rows without a header. They may as well belong to the sums below."""
    section: list[Row] = field(default_factory=list)
    """The rows since the last sum. Those that do not multiply join the table once a subtotal bears them out."""

    def phrases(self) -> Iterator[Phrase]:
        """The text of the header and the rows. A side bar that shares their lines is not part of it."""
        columns = (
            [each for each in self.header.columns if not each.concepts & {"due", "invoice"}] if self.header else []
        )
        x0, x1 = (columns[0].x0, columns[-1].x1) if columns else (0, inf)
        lines = [
            *(self.header.lines if self.header else ()),
            *(row.line for row in self.rows if row not in self.adjustments),
        ]
        for line in lines:
            yield from (each for each in line.phrases if x0 - 2 * each.size < each.x1 and each.x0 < x1 + 5 * each.size)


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
        return sum(self.amounts, Decimal(0))


def find_tables(document: Document) -> list[Table]:
    tables: dict[tuple[str, ...], Table] = {}
    barriers: set[Line] = set()
    table, header, closed = None, None, False
    for line in document.lines:
        if line in barriers:
            continue
        if found := header_at(line, document):
            header, closed = found, False
            table = tables.setdefault(tuple(column.kind for column in found.columns), Table(found))
            barriers.update(found.lines)
        elif table and header and line in document.amounts:
            closed = _take(line, table, header, closed, document, barriers)
        elif table and table.rows and _heads_another_table(line):
            closed = True
    filled = [table for table in tables.values() if table.rows] or _without_a_header(document)
    for table in filled:
        barriers.update(row.line for row in table.rows)
        _complete_from_next_lines(table, document, barriers)
        describe(table.rows, table.header, barriers)
    return filled


def readings_of(tables: list[Table]) -> list[Reading]:
    """The likeliest first: net before gross amounts, and the longest table before others."""
    found = []
    for table in sorted(tables, key=lambda table: -sum(1 + row.proven for row in table.rows)):
        columns = sorted(table.header.of_kind("amount"), key=lambda column: column.gross) if table.header else []
        columns += table.header.of_kind("price")[1:] if table.header else []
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


def _take(line: Line, table: Table, header: Header, closed: bool, document: Document, barriers: set[Line]) -> bool:
    """Add the line to the table if it is a row. Returns whether the table is closed after it."""
    row = row_under(header, line, document.amounts[line])
    if row and row.proven and not _is_a_sum(line, row):
        table.rows.append(row)
        table.section.append(row)
        return False
    if not row and not document.money_on(line):
        return closed
    if "carried" in line.concepts:
        barriers.add(line)
        return closed
    roles, aligned = _roles_on(line, header, document)
    counted = row and row.quantity and not line.concepts & _SUMMING
    if (roles & _CLOSING_ROLES or (roles and not aligned)) and not counted:
        barriers.add(line)
        _end_section(table, document.money_on(line)[-1:] if "subtotal" in line.concepts else [])
        return bool(table.rows) or closed
    if row and row.amount.value and closed and aligned and not roles:
        table.section.append(row)
    if row and not closed and (row.amount.money or row.quantity or aligned):
        table.rows.append(row)
        table.adjustments.update([row] if roles and not row.quantity else [])
    return closed


def _end_section(table: Table, subtotals: list[Amount]) -> None:
    rows, table.section = table.section, []
    if rows and any(subtotal.value == sum(row.amount.value for row in rows) for subtotal in subtotals):
        taken = sum(row.proven for row in rows)
        if table.rows[len(table.rows) - taken :] == [row for row in rows if row.proven]:
            table.rows[len(table.rows) - taken :] = rows


def _is_a_sum(line: Line, row: Row) -> bool:
    """`Total 1 20.00 20.00` multiplies by accident."""
    return any(phrase.concepts & _SUMMING for phrase in line.phrases) and not any(each.unknown for each in line.phrases)


def _roles_on(line: Line, header: Header, document: Document) -> tuple[set[str], bool]:
    """The roles that the line's words give its last amount, and whether they stand where descriptions do."""
    last = (document.money_on(line) or document.amounts[line])[-1]
    wordy = [
        phrase
        for phrase in line.phrases[: last.phrase.index + 1]
        if phrase.unknown or phrase.concepts - {"filler", "percent"}
    ]
    if not wordy:
        return {"subtotal"} if len(line.phrases) == 1 and not header.of_kind("quantity") else set(), False
    phrase = next((each for each in reversed(wordy) if each.concepts & _SUMMING and not each.unknown), wordy[-1])
    label = label_before(phrase, last.start if phrase is last.phrase else None, prose=True)
    text_columns = [column for column in header.columns if column.kind in ("description", "item")]
    aligned = any(wordy[0].x0 < column.x1 for column in text_columns)
    if aligned and len(wordy) > 1 and wordy[0].unknown and not label.concepts & _SUMMING:
        return set(), True
    roles = {role for role, weight in roles_of(label).items() if weight > (0.5 if label.concepts & _SUMMING else 0.4)}
    if aligned and label.unknown and not label.concepts & _SUMMING:
        roles -= _CLOSING_ROLES
    return set(roles), aligned


def _heads_another_table(line: Line) -> bool:
    only = line.phrases[0]
    if len(line.phrases) == 1 and "tax" in only.concepts and only.concepts & {"total", "details"}:
        return not only.coded and only.unknown <= 1  # `VAT summary`
    headings = [phrase for phrase in line.phrases if phrase.concepts & _OF_ANOTHER_TABLE and not phrase.coded]
    wordy = sum(phrase.unknown > 1 for phrase in headings)
    return len(headings) - wordy >= 2 + bool(wordy)


def _without_a_header(document: Document) -> list[Table]:
    found = (row_by_arithmetic(line, amounts) for line, amounts in document.amounts.items() if len(amounts) > 2)
    rows = [row for row in found if row and not row.line.concepts & {"total", "subtotal", "tax"}]
    return [Table(None, rows, set(rows))] if rows else []


def _complete_from_next_lines(table: Table, document: Document, barriers: set[Line]) -> None:
    """An item on two lines has its amount on one, and its quantity and price on the other."""
    for row in table.rows:
        if table.header and not row.quantity and row not in table.adjustments:
            index = row.line.index
            for line in (*row.line.siblings[index + 1 : index + 2], *row.line.siblings[index - 1 : index]):
                if line not in barriers and not row.quantity:
                    complete(row, table.header, cells_of(document.amounts.get(line, []), table.header))
