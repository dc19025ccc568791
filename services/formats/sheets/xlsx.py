"""XLSX, read from its XML: the quick libraries leave out number formats and what is hidden."""

import datetime
import re
import zipfile

from services.domain.pages import Content
from services.formats import archive, markup
from services.formats.markup import Element
from services.formats.refusals import SOME_FILE, check_page_count, empty
from services.formats.sheets import content_of, display, formulas
from services.formats.sheets.grid import Cell, Sheet, Value, check_cell_count, column_number
from services.formats.sheets.xlsx_styles import YES, Style, read_styles
from services.formats.typesetting import SIZE

ADDRESS = re.compile(r"\$?([A-Z]+)\$?(\d+)")
ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
THINNEST_ROW, THINNEST_COLUMN = 2.0, 0.2


def check(data: bytes, filename: str) -> None:
    package = archive.open_office_file(data, filename)
    check_page_count(len(_part(package, "xl/workbook.xml").findall("sheets/sheet")), filename)
    sheets = [archive.read(package, name) for name in package.namelist() if re.match(r"xl/worksheets/[^/]+$", name)]
    cells = sum(sheet.count(b"</c>") + sheet.count(b":c>") for sheet in sheets)
    check_cell_count(cells, filename)
    if not cells:
        raise empty(f"{filename} has no filled cell.")


def extract(data: bytes) -> Content:
    package = archive.open_office_file(data, SOME_FILE)
    workbook = _part(package, "xl/workbook.xml")
    links = _links(package, "xl/workbook.xml")
    strings = [_text(item) for item in _part(package, links.get("sharedStrings"))]
    styles = read_styles(_part(package, links.get("styles")))
    sheets = []
    for entry in map(markup.attributes, workbook.iterfind("sheets/sheet")):
        sheet = Sheet(entry["name"], hidden=entry.get("state", "visible") != "visible")
        path = links.get(entry.get("id", ""), "")
        _read_cells(sheet, _part(package, path), strings, styles)
        _add_text_boxes(sheet, _part(package, _links(package, path).get("drawing")))
        sheets.append(sheet)
    formulas.calculate_missing(sheets)
    from_1904 = markup.attributes(workbook.find("workbookPr")).get("date1904") in YES
    for sheet in sheets:
        for cell in sheet.cells:
            display.show(cell, from_1904=from_1904)
    return content_of(sheets)


def _part(package: zipfile.ZipFile, name: str | None) -> Element:
    return markup.parse(archive.read(package, name) if name and name in package.NameToInfo else b"<absent/>")


def _links(package: zipfile.ZipFile, path: str) -> dict[str, str]:
    """The parts that one refers to, both by id and by kind."""
    folder, _, name = path.rpartition("/")
    return {
        key: archive.resolve(folder, link.get("Target"))
        for link in _part(package, f"{folder}/_rels/{name}.rels")
        for key in (link.get("Id"), link.get("Type").rpartition("/")[2])
    }


def _add_text_boxes(sheet: Sheet, drawing: Element) -> None:
    """Templates put letterheads and titles in shapes. Each goes to the cell under its corner, or the next free one."""
    taken = {(cell.row, cell.column) for cell in sheet.cells}
    for shape in drawing.xpath("*[from]//sp[txBody and not(nvSpPr/cNvPr/@hidden = 1)]"):
        corner = shape.xpath("ancestor::*/from")[0]
        row, column = int(corner.findtext("row")), int(corner.findtext("col"))
        while (row, column) in taken:
            column += 1
        taken.add((row, column))
        sheet.cells.append(Cell(row, column, value="\n".join(map(_text, shape.iterfind("txBody/p")))))


def _read_cells(sheet: Sheet, root: Element, strings: list[str], styles: list[Style]) -> None:
    hidden_columns = [
        range(int(column.get("min")) - 1, int(column.get("max")))
        for column in root.iterfind("cols/col")
        if column.get("hidden") in YES or float(column.get("width", 1)) < THINNEST_COLUMN
    ]
    # A table's style can put a dark ground under white headings, without the cells saying so.
    styled_elsewhere = root.find("tableParts/tablePart") is not None or root.find("conditionalFormatting") is not None
    shared: dict[str, Cell] = {}
    row = -1
    for line in root.iterfind("sheetData/row"):
        row, column = int(line.get("r", row + 2)) - 1, -1
        row_hidden = line.get("hidden") in YES or float(line.get("ht", SIZE)) < THINNEST_ROW
        for element in line.iterchildren("c"):
            column = _position(element.get("r"))[1] if element.get("r") else column + 1
            if not len(element):
                continue
            index = int(element.get("s", 0))
            style = styles[index] if index < len(styles) else Style()
            cell = Cell(row, column, size=style.size, bold=style.bold, number_format=style.number_format)
            cell.value, cell.formula = _value(element, strings), _formula(element.find("f"), cell, shared)
            blends_in = style.invisible and not (styled_elsewhere and not re.search(r"\d", str(cell.value)))
            cell.hidden = row_hidden or blends_in or any(column in columns for columns in hidden_columns)
            sheet.cells.append(cell)
    corners = [merged.get("ref").partition(":") for merged in root.iterfind("mergeCells/mergeCell")]
    sheet.merge([(*_position(first), *_position(last or first)) for first, _, last in corners])


def _position(address: str) -> tuple[int, int]:
    letters, digits = ADDRESS.findall(address)[0]
    return int(digits) - 1, column_number(letters)


def _value(element: Element, strings: list[str]) -> Value:
    kind, text = element.get("t", "n"), element.findtext("v")
    if kind == "inlineStr":
        return _text(element.find("is")) if element.find("is") is not None else text
    if not text or kind == "e":
        return None
    if kind == "s":
        return strings[int(text)]
    if kind == "d":
        return display.serial(datetime.datetime.fromisoformat(text))
    if kind == "b":
        return text in YES
    return float(text) if kind == "n" else str(text)


def _formula(element: Element | None, cell: Cell, shared: dict[str, Cell]) -> str | None:
    if element is None:
        return None
    if element.text:
        shared[element.get("si")] = cell
        return str(element.text)
    first = shared.get(element.get("si"))
    return formulas.shift(first.formula or "", cell.row - first.row, cell.column - first.column) if first else None


def _text(item: Element) -> str:
    text = "".join(piece.text or "" for piece in item.iter("t") if piece.getparent().tag != "rPh")  # not furigana
    return ESCAPE.sub(lambda code: chr(int(code[1], 16)), text)
