"""The binary workbooks of Excel 97 to 2003."""

import io
import re
import struct
from collections.abc import Iterator

import xlrd

from services.domain.pages import Content
from services.formats.pictures import Picture, of_cells
from services.formats.refusals import SOME_FILE, locked
from services.formats.sheets import content_of, display
from services.formats.sheets.cells import Cell, Sheet, check_cell_count, check_sheets

FILLED = (xlrd.XL_CELL_TEXT, xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE)
WHITE = (255, 255, 255)
TWIPS = 20
CURRENCY_FORMATS = (5, 6, 7, 8, 42, 44)
PICTURE_ANCHOR = re.compile(rb"\x04\x41.{4,600}?\x00\x00\x10\xf0\x12\x00\x00\x00..(.{16})", re.DOTALL)
"""A shape's property that names its picture, then the record of the cells that it covers. xlrd reads neither."""


def check(data: bytes, filename: str) -> None:
    check_sheets(_load(data, filename), filename)


def extract(data: bytes) -> Content:
    return content_of(_load(data, SOME_FILE))


def _load(data: bytes, filename: str) -> list[Sheet]:
    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, ragged_rows=True, on_demand=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise locked(filename) from None
        raise
    sheets, count = [], 0
    for source in book:
        places = [
            (row, column)
            for row in range(source.nrows)
            for column, kind in enumerate(source.row_types(row))
            if kind in FILLED
        ]
        count += len(places)
        check_cell_count(count, filename)
        sheet = Sheet(source.name, [_cell(book, source, *place) for place in places], hidden=bool(source.visibility))
        sheet.merge([(top, left, bottom - 1, right - 1) for top, bottom, left, right in source.merged_cells])
        sheet.last_printed_column = _last_printed_column(book, source.number)
        sheets.append(sheet)
    min(sheets, key=lambda sheet: sheet.hidden).pictures = list(_pictures(data))
    return sheets


def _pictures(data: bytes) -> Iterator[Picture]:
    for anchor in PICTURE_ANCHOR.finditer(data):
        left, top, right, bottom = struct.unpack("<8H", anchor[1])[::2]
        yield of_cells(right - left, bottom - top)


def _last_printed_column(book: xlrd.Book, sheet_index: int) -> int | None:
    area = book.name_and_scope_map.get(("print_area", sheet_index))
    if area is None or area.result is None or area.result.kind != xlrd.oREF or not area.result.value:
        return None
    return int(max(part.colxhi for part in area.result.value)) - 1


def _number_format(book: xlrd.Book, key: int) -> str:
    """The file's own spelling of a built-in format has its currency sign. That of xlrd is always the dollar."""
    stored = book.format_map.get(key)
    if stored in book.format_list and (key in CURRENCY_FORMATS or key not in display.BUILT_IN_FORMATS):
        return str(stored.format_str)
    return display.BUILT_IN_FORMATS.get(key, "General")


def _cell(book: xlrd.Book, source: xlrd.sheet.Sheet, row: int, column: int) -> Cell:
    style = book.xf_list[source.cell_xf_index(row, column)]
    font = book.font_list[style.font_index]
    cell = Cell(row, column, size=font.height / TWIPS, bold=font.weight > 500, value=source.cell_value(row, column))
    cell.struck = bool(font.struck_out)
    cell.number_format = _number_format(book, style.format_key)
    ground = book.colour_map.get(style.background.pattern_colour_index) if style.background.fill_pattern else WHITE
    cell.hidden = (ground is not None and book.colour_map.get(font.colour_index) == ground) or any(
        line is not None and line.hidden for line in (source.rowinfo_map.get(row), source.colinfo_map.get(column))
    )
    display.show(cell, from_1904=bool(book.datemode))
    return cell
