"""XLSX, read from its XML: the quick libraries leave out number formats and what is hidden."""

import datetime
import re
import zipfile

from services.domain.pages import Content
from services.formats import archive, markup, pictures
from services.formats.markup import Element, links, part
from services.formats.refusals import SOME_FILE, check_page_count
from services.formats.sheets import content_of, display, formulas, references
from services.formats.sheets.cells import Cell, Sheet, Value, check_cell_count, last_column, position
from services.formats.sheets.xlsx_parts import defined_names, margin, pictures_in, table_names, text_boxes, text_of
from services.formats.sheets.xlsx_styles import YES, Style, read_styles
from services.formats.typesetting import SIZE

WORKBOOK = "xl/workbook.xml"
PRINT_AREA = "_xlnm.print_area"
THINNEST_ROW, THINNEST_COLUMN = 2.0, 0.2


def check(data: bytes, filename: str) -> None:
    package = archive.open_office_file(data, filename)
    check_page_count(len(part(package, WORKBOOK).findall("sheets/sheet")), filename)
    sheets = [archive.read(package, name) for name in package.namelist() if re.match(r"xl/worksheets/[^/]+$", name)]
    cells = sum(sheet.count(b"</c>") + sheet.count(b":c>") for sheet in sheets)
    check_cell_count(cells, filename)
    if not cells:
        raise pictures.nothing_to_read(filename, "has no filled cell", has_pictures=pictures.any_in(package))


def extract(data: bytes) -> Content:
    package = archive.open_office_file(data, SOME_FILE)
    workbook = part(package, WORKBOOK)
    sheets, tables = _read_sheets(package, workbook)
    for index, sheet in enumerate(sheets):
        names = defined_names(workbook, index)
        sheet.last_printed_column = last_column(names.get(PRINT_AREA, ""))
        _spell_out_names(sheet, tables | names)
    formulas.calculate_missing(sheets)
    from_1904 = markup.attributes(workbook.find("workbookPr")).get("date1904") in YES
    for sheet in sheets:
        for cell in sheet.cells:
            display.show(cell, from_1904=from_1904)
    return content_of(sheets)


def _read_sheets(package: zipfile.ZipFile, workbook: Element) -> tuple[list[Sheet], references.Names]:
    paths = links(package, WORKBOOK)
    strings = [text_of(item) for item in part(package, paths.get("sharedStrings"))]
    styles = read_styles(part(package, paths.get("styles")))
    sheets, tables = [], references.Names()
    for entry in map(markup.attributes, workbook.iterfind("sheets/sheet")):
        path = paths.get(entry.get("id", ""), "")
        root, own_paths = part(package, path), links(package, path)
        sheet = Sheet(entry["name"], hidden=entry.get("state", "visible") != "visible")
        sheet.header, sheet.footer = margin(root, "Header"), margin(root, "Footer")
        _read_cells(sheet, root, strings, styles)
        drawing = part(package, own_paths.get("drawing"))
        sheet.add_text_boxes(list(text_boxes(drawing)))
        sheet.pictures = list(pictures_in(root, drawing))
        parts = [part(package, own_paths.get(link)) for link in root.xpath("tableParts/*/@*[local-name() = 'id']")]
        tables |= table_names(sheet.name, [table for table in parts if table.tag == "table"])
        sheets.append(sheet)
    return sheets, tables


def _spell_out_names(sheet: Sheet, names: references.Names) -> None:
    for cell in sheet.cells:
        if cell.formula and not cell.value:
            cell.formula = references.without_names(sheet.name, cell, names)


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
            column = position(element.get("r"))[1] if element.get("r") else column + 1
            if not len(element):
                continue
            index = int(element.get("s", 0))
            style = styles[index] if index < len(styles) else Style()
            cell = Cell(row, column, size=style.size, bold=style.bold, number_format=style.number_format)
            cell.value, cell.formula = _value(element, strings), _formula(element.find("f"), cell, shared)
            cell.struck = style.struck
            blends_in = style.invisible and not (styled_elsewhere and not re.search(r"\d", str(cell.value)))
            cell.hidden = row_hidden or blends_in or any(column in columns for columns in hidden_columns)
            sheet.cells.append(cell)
    corners = [merged.get("ref").partition(":") for merged in root.iterfind("mergeCells/mergeCell")]
    sheet.merge([(*position(first), *position(last or first)) for first, _, last in corners])


def _value(element: Element, strings: list[str]) -> Value:
    kind, text = element.get("t", "n"), element.findtext("v")
    if kind == "inlineStr":
        return text_of(element.find("is")) if element.find("is") is not None else text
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
    return references.shift(first.formula or "", cell.row - first.row, cell.column - first.column) if first else None
