"""Cells laid out as a page: each starts at its column's left edge, well clear of its neighbour."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest
from string import ascii_uppercase

from services.domain.pages import Content, Word
from services.errors import TooLarge
from services.formats.characters import clean
from services.formats.refusals import SOME_FILE, check_page_count, empty
from services.formats.typesetting import LEADING, LINE, MARGIN, SIZE, page_of, set_line, text_width, usable_size

MAX_CELLS = 250_000
GUTTER = 3 * SIZE
OVERFLOW = 12 * SIZE
"""Text wider than this runs on over empty neighbours, as it does on the screen."""
MAX_BLANK_ROWS = 2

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
    value: Value = None
    formula: str | None = None
    number_format: str = "General"
    origin: tuple[int, int] | None = None
    """Its row and column in the file, if it was moved."""


@dataclass
class Sheet:
    name: str
    cells: list[Cell] = field(default_factory=list)
    hidden: bool = False
    addressed: bool = True
    """False for paragraphs, which a person would not look up by row and column."""

    def merge(self, ranges: list[tuple[int, int, int, int]]) -> None:
        """Each range is a first row and column, then a last row and column. Only its first cell shows."""
        by_row: dict[int, dict[int, Cell]] = defaultdict(dict)
        for cell in self.cells:
            by_row[cell.row][cell.column] = cell
        for top, left, bottom, right in ranges:
            if anchor := by_row[top].get(left):
                anchor.rows, anchor.columns = bottom - top + 1, right - left + 1
            for row in range(top, min(bottom, top + 100) + 1):
                for column, cell in by_row[row].items():
                    cell.hidden |= left <= column <= right and cell is not anchor


def check_cell_count(count: int, filename: str = SOME_FILE) -> None:
    if count > MAX_CELLS:
        message = f"{filename} is over the limit of {MAX_CELLS:,} filled cells. Send just the document's sheet."
        raise TooLarge("too_many_cells", message)


def check_sheets(sheets: list[Sheet], filename: str) -> None:
    check_page_count(len(sheets), filename)
    check_cell_count(sum(len(sheet.cells) for sheet in sheets), filename)
    if not any(cell.text.strip() or cell.formula for sheet in sheets for cell in sheet.cells):
        raise empty(f"{filename} has no filled cell.")


def lay_out(sheets: list[Sheet], *, stacked: bool = False) -> Content:
    """A page for each sheet that shows anything, or all on one. What is hidden anywhere goes with the first."""
    shown: list[list[Word]] = []
    hidden: list[Word] = []
    top = hidden_top = MARGIN
    for sheet in sheets:
        filled = sorted((cell for cell in sheet.cells if cell.text.strip()), key=lambda cell: (cell.row, cell.column))
        if words := _set(sheet, [cell for cell in filled if cell.hidden or sheet.hidden], hidden_top):
            hidden += words
            hidden_top = _bottom(words) + LINE
        if words := _set(sheet, [cell for cell in filled if not cell.hidden and not sheet.hidden], top):
            shown.append(words)
            top = _bottom(words) + LINE if stacked else MARGIN
    if stacked or not shown:
        shown = [[word for words in shown for word in words]]
    pages = [page_of(words, number, "flow" if stacked else "sheet") for number, words in enumerate(shown, 1)]
    pages[0].hidden = hidden
    return Content(pages=pages)


def _bottom(words: list[Word]) -> float:
    return max(word.y1 for word in words)


def column_name(column: int) -> str:
    return (column_name(column // 26 - 1) if column >= 26 else "") + ascii_uppercase[column % 26]


def column_number(name: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(name))) - 1


def _set(sheet: Sheet, cells: list[Cell], top: float) -> list[Word]:
    for cell in cells:
        cell.size = usable_size(cell.size)
        cell.text = "\n".join(_one_line(line) for line in clean(cell.text).splitlines() if line.strip())
    lefts, tops = _column_edges(cells), _row_edges(cells)
    prefix = f"{clean(sheet.name)}!" if sheet.name else ""
    words: list[Word] = []
    for cell in cells:
        row, column = cell.origin or (cell.row, cell.column)
        name = f"{prefix}{column_name(column)}{row + 1}" if sheet.addressed else None
        for index, line in enumerate(cell.text.split("\n")):
            y = top + tops[cell.row] + index * cell.size * LEADING
            words += set_line(line, MARGIN + lefts[cell.column], y, cell.size, cell.bold, name)
    return words


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _column_edges(cells: list[Cell]) -> dict[int, float]:
    spans = []
    for cell, following in zip_longest(cells, cells[1:]):
        width = max(text_width(line, cell.size) for line in cell.text.split("\n"))
        if width <= OVERFLOW or cell.rows > 1:
            spans.append((cell.column, cell.column + cell.columns, width + GUTTER))
        elif following and following.row == cell.row:
            spans.append((cell.column, following.column, width + GUTTER))
        else:
            spans.append((cell.column, cell.column + 1, GUTTER))
    return _edges(spans, SIZE, 1)


def _row_edges(cells: list[Cell]) -> dict[int, float]:
    spans = [(cell.row, cell.row + cell.rows, (cell.text.count("\n") + 1) * cell.size * LEADING) for cell in cells]
    return _edges(spans, LINE, MAX_BLANK_ROWS)


def _edges(spans: list[tuple[int, int, float]], step: float, most_steps: int) -> dict[int, float]:
    """The nearest edges that give each span from one index to another its room. Empty stretches shrink."""
    ending = defaultdict(list)
    for start, end, room in spans:
        ending[end].append((start, room))
    indices = sorted({start for start, _, _ in spans} | set(ending))
    edges = dict.fromkeys(indices[:1], 0.0)
    for before, index in pairwise(indices):
        least = edges[before] + step * min(index - before, most_steps)
        edges[index] = max([least, *(edges[start] + room for start, room in ending[index])])
    return edges
