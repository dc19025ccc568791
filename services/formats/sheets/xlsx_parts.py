"""The parts of an XLSX around the cells: names, tables, text boxes, pictures, and the printed header and footer."""

import re
from collections.abc import Iterator

from services.formats import pictures
from services.formats.markup import Element
from services.formats.pictures import Picture
from services.formats.sheets.cells import Cell, position
from services.formats.sheets.references import Names, Table
from services.formats.sheets.xlsx_styles import is_set

ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
MARGIN_CODE = re.compile(r'&(?:"[^"]*"|K\w\w[\w+-]\w{3}|\d{1,3}|.)')
"""A font, a colour, a size, or one letter: a place, a style, or a field such as the page or the day of printing."""
MARGIN_MARKS = {"&L": "\0", "&C": "\0", "&R": "\0", "&&": "&"}


def text_of(item: Element) -> str:
    """Without furigana and words that are struck out."""
    runs = ((piece.text or "", piece.getparent()) for piece in item.iter("t"))
    return _unescaped("".join(text for text, run in runs if run.tag != "rPh" and not is_set(run, "rPr/strike")))


def defined_names(workbook: Element, sheet_index: int) -> dict[str, str]:
    """Those of the whole workbook, overruled by the sheet's own."""
    return {
        name.get("name").lower(): name.text or ""
        for scope in (None, str(sheet_index))
        for name in workbook.iterfind("definedNames/definedName")
        if name.get("localSheetId") == scope
    }


def table_names(sheet_name: str, tables: list[Element]) -> Names:
    names: Names = {}
    for table in tables:
        first, _, last = table.get("ref").partition(":")
        (top, left), (bottom, _) = position(first), position(last or first)
        rows = range(top + int(table.get("headerRowCount", 1)), bottom + 1 - int(table.get("totalsRowCount", 0)))
        columns = [_unescaped(column.get("name")).lower() for column in table.iterfind("tableColumns/*")]
        names[table.get("displayName").lower()] = Table(sheet_name, left, columns, rows)
    return names


def text_boxes(drawing: Element) -> Iterator[Cell]:
    for shape in drawing.xpath("*[from]//sp[txBody and not(nvSpPr/cNvPr/@hidden = 1)]"):
        corner = shape.xpath("ancestor::*/from")[0]
        text = "\n".join(map(text_of, shape.iterfind("txBody/p")))
        yield Cell(int(corner.findtext("row")), int(corner.findtext("col")), value=text)


def pictures_in(sheet: Element, drawing: Element) -> Iterator[Picture]:
    for picture in drawing.xpath("//pic[not(nvPicPr/cNvPr/@hidden = 1)]"):
        extents = picture.xpath("(../ext|spPr/xfrm/ext)[@cx > 0]")
        yield pictures.of_extent(extents[0]) if extents else _cells_covered(picture)
    if sheet.find("legacyDrawingHF") is not None or sheet.xpath("sheetData/row/c[@vm and @t = 'e']"):
        yield pictures.LOGO  # in the printed header, or placed in a cell
    if sheet.find("oleObjects") is not None:
        yield pictures.DOCUMENT


def _cells_covered(picture: Element) -> Picture:
    columns, rows = (picture.xpath(f"sum(ancestor::*/to/{n}) - sum(ancestor::*/from/{n})") for n in ("col", "row"))
    return pictures.of_cells(columns, rows)


def margin(sheet: Element, kind: str) -> list[str]:
    """The texts of the first page's `Header` or `Footer`."""
    page = "first" if sheet.xpath("headerFooter[@differentFirst = '1' or @differentFirst = 'true']") else "odd"
    coded = _unescaped(sheet.findtext(f"headerFooter/{page}{kind}") or "")
    return MARGIN_CODE.sub(lambda code: MARGIN_MARKS.get(code[0], ""), coded).split("\0")


def _unescaped(text: str) -> str:
    return ESCAPE.sub(lambda code: chr(int(code[1], 16)), text)
