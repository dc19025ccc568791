"""Sheets and their cells, as every workbook format and Word's tables give them."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from string import ascii_uppercase

from services.errors import TooLarge
from services.formats.pictures import Picture, nothing_to_read
from services.formats.refusals import SOME_FILE, check_page_count
from services.formats.typesetting import SIZE

MAX_CELLS = 250_000
TALLEST_MERGE = 100
ADDRESS = re.compile(r"\$?([A-Z]+)\$?(\d+)")

Value = str | float | bool | None


@dataclass(slots=True)
class Cell:
    """Rows and columns count from 0."""

    row: int
    column: int
    text: str = ""
    rows: int = 1
    columns: int = 1
    size: float = SIZE
    bold: bool = False
    hidden: bool = False
    struck: bool = False
    indent: float = 0
    value: Value = None
    formula: str | None = None
    number_format: str = "General"
    origin: tuple[int, int] | None = None
    """Its row and column in the file, if it was moved."""


Row = dict[int, Cell]


@dataclass
class Sheet:
    name: str
    cells: list[Cell] = field(default_factory=list)
    hidden: bool = False
    addressed: bool = True
    """False for paragraphs, which a person would not look up by row and column."""
    header: list[str] = field(default_factory=list)
    footer: list[str] = field(default_factory=list)
    """What is printed above and below the cells, from left to right."""
    last_printed_column: int | None = None
    pictures: list[Picture] = field(default_factory=list)

    def shown(self) -> list[Cell]:
        return [] if self.hidden else [cell for cell in self.cells if not cell.hidden and cell.text.strip()]

    def merge(self, ranges: list[tuple[int, int, int, int]]) -> None:
        """Each range is a first row and column, then a last row and column. Only its first cell shows."""
        rows = by_row(self.cells)
        for top, left, bottom, right in ranges:
            if anchor := rows.get(top, {}).get(left):
                anchor.rows, anchor.columns = bottom - top + 1, right - left + 1
            for row in range(top, min(bottom, top + TALLEST_MERGE) + 1):
                for column, cell in rows.get(row, {}).items():
                    cell.hidden |= left <= column <= right and cell is not anchor

    def add_text_boxes(self, boxes: list[Cell]) -> None:
        """Templates put letterheads in shapes. Each goes to the cell under its corner, or the next free one."""
        taken = {(cell.row, cell.column) for cell in self.cells}
        for box in boxes:
            while (box.row, box.column) in taken:
                box.column += 1
            taken.add((box.row, box.column))
            self.cells.append(box)


def by_row(cells: list[Cell]) -> dict[int, Row]:
    rows: dict[int, Row] = defaultdict(dict)
    for cell in cells:
        rows[cell.row][cell.column] = cell
    return dict(sorted(rows.items()))


def position(address: str) -> tuple[int, int]:
    letters, digits = ADDRESS.findall(address)[0]
    return int(digits) - 1, column_number(letters)


def column_name(column: int) -> str:
    return (column_name(column // 26 - 1) if column >= 26 else "") + ascii_uppercase[column % 26]


def column_number(name: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(name))) - 1


def last_column(ranges: str) -> int | None:
    """Of ranges such as `Invoice!$A$1:$F$46` or `Invoice.A1:Invoice.F46`. None for whole rows or a formula."""
    ends = re.findall(r":(?:[^:]*\.)?\$?([A-Z]{1,3})\$?\d*(?=[, ]|$)", ranges)
    return max(map(column_number, ends)) if ends and not ranges.endswith(")") else None


def check_cell_count(count: int, filename: str = SOME_FILE) -> None:
    if count > MAX_CELLS:
        message = f"{filename} is over the limit of {MAX_CELLS:,} filled cells. Send just the document's sheet."
        raise TooLarge("too_many_cells", message)


def check_sheets(sheets: list[Sheet], filename: str) -> None:
    check_page_count(len(sheets), filename)
    check_cell_count(sum(len(sheet.cells) for sheet in sheets), filename)
    if not any(cell.text.strip() or cell.formula for sheet in sheets for cell in sheet.cells):
        raise nothing_to_read(filename, "has no filled cell", has_pictures=any(sheet.pictures for sheet in sheets))
