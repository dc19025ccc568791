"""OpenDocument spreadsheets, which store each cell's text as it is shown."""

import re
from collections.abc import Iterator
from itertools import product

from services.domain.pages import Content
from services.formats import archive, markup, pictures
from services.formats.markup import Element, attributes
from services.formats.refusals import SOME_FILE, locked
from services.formats.sheets import content_of, display, formulas
from services.formats.sheets.cells import Cell, Sheet, check_cell_count, check_sheets, last_column
from services.formats.typesetting import SIZE

WHITE = "#ffffff"
SPACES = {"s": " ", "tab": " ", "line-break": "\n"}
FIELDS = {"date", "time", "sheet-name", "file-name", "title", "page-number", "page-count"}
"""Filled in at each printing."""
MONTH = re.compile(r"\d\d?\W\d{4}|\d{4}\W\d\d?")
REFERENCE = re.compile(r"\[\$?([^\].]*)\.([^\]:]+)(?::[^\].]*\.([^\]]+))?\]")

Styles = dict[str, dict[str, str]]


def check(data: bytes, filename: str) -> None:
    check_sheets(_load(data, filename), filename)


def extract(data: bytes) -> Content:
    sheets = _load(data, SOME_FILE)
    formulas.calculate_missing(sheets)
    for sheet in sheets:
        for cell in sheet.cells:
            if not cell.text or (cell.formula and cell.value and not cell.text.strip("0.,")):
                display.show(cell)
    return content_of(sheets)


def _load(data: bytes, filename: str) -> list[Sheet]:
    package = archive.open_office_file(data, filename)
    manifest = "META-INF/manifest.xml"
    if manifest in package.NameToInfo and b"encryption-data" in archive.read(package, manifest):
        raise locked(filename)
    content = archive.read(package, "content.xml")
    check_cell_count(content.count(b"value-type=") // 2, filename)  # LibreOffice states the type twice
    root = markup.parse(content)
    styles = _styles(root)
    _drop_struck_words(root, styles)
    page_styles = {attributes(page)["name"]: page for page in markup.part(package, "styles.xml").iter("master-page")}
    sheets: list[Sheet] = []
    count = 0
    for table in root.iterfind("body/spreadsheet/table"):
        own = attributes(table)
        style = styles.get(own.get("style-name", ""), {})
        sheet = Sheet(own.get("name", ""), hidden=style.get("display") == "false")
        sheet.last_printed_column = last_column(own.get("print-ranges", ""))
        if (page := page_styles.get(style.get("master-page-name", ""))) is not None:
            sheet.header, sheet.footer = _margin(page.find("header")), _margin(page.find("footer"))
        for cell in _cells(table, styles):
            count += 1
            check_cell_count(count, filename)
            sheet.cells.append(cell)
        sheet.add_text_boxes(list(_text_boxes(table)))
        sheet.pictures = [
            pictures.of_lengths(frame) for frame in table.iter("frame") if frame.find("image") is not None
        ]
        sheets.append(sheet)
    return sheets


def _styles(root: Element) -> Styles:
    return {
        attributes(style)["name"]: {key: value for part in (style, *style) for key, value in attributes(part).items()}
        for style in root.iter("style")
    }


def _drop_struck_words(root: Element, styles: Styles) -> None:
    for span in list(root.iter("span")):
        if _is_struck(styles.get(attributes(span).get("style-name", ""), {})):
            span.clear(keep_tail=True)


def _cells(table: Element, styles: Styles) -> Iterator[Cell]:
    hidden_columns = [span for span, _, own in _repeats(table.iter("table-column"), "columns") if _is_hidden(own)]
    for rows, line, own_row in _repeats(table.iter("table-row"), "rows"):
        for columns, element, own in _repeats(line, "columns"):
            text = _paragraphs(element)
            if not (text or "value" in own or "date-value" in own or "formula" in own):
                continue
            check_cell_count(len(rows) * len(columns))
            for row, column in product(rows, columns):
                cell = _cell(row, column, text, own, styles.get(own.get("style-name", ""), {}))
                cell.hidden |= _is_hidden(own_row) or element.tag == "covered-table-cell"
                cell.hidden |= any(column in span for span in hidden_columns)
                yield cell


def _text_boxes(table: Element) -> Iterator[Cell]:
    """A shape hangs on the sheet, which we take for its first cell, or on a cell."""
    holders = [(0, 0, shapes) for shapes in table.iterchildren("shapes")]
    for rows, line, own in _repeats(table.iter("table-row"), "rows"):
        if not _is_hidden(own) and line.xpath("*/frame|*/custom-shape"):
            holders += [(rows[0], columns[0], element) for columns, element, _ in _repeats(line, "columns")]
    for row, column, holder in holders:
        for shape in holder.xpath("frame/text-box|custom-shape"):
            yield Cell(row, column, _paragraphs(shape))


def _margin(element: Element | None) -> list[str]:
    if element is None or attributes(element).get("display") == "false":
        return []
    return [_paragraphs(region) for region in (element, *element.xpath("region-left|region-center|region-right"))]


def _cell(row: int, column: int, text: str, own: dict[str, str], style: dict[str, str]) -> Cell:
    ground = style.get("background-color", WHITE).replace("transparent", WHITE)
    size = style.get("font-size", "")
    return Cell(
        row,
        column,
        text=text if MONTH.fullmatch(text) else own.get("date-value", "")[:10] or text,
        rows=int(own.get("number-rows-spanned", 1)),
        columns=int(own.get("number-columns-spanned", 1)),
        size=float(size.removesuffix("pt")) if size.endswith("pt") else SIZE,
        bold=style.get("font-weight") == "bold",
        hidden=style.get("color", "").lower() == ground.lower(),
        struck=_is_struck(style),
        value=float(own["value"]) if "value" in own else text or None,
        formula=_as_excel(own["formula"]) if "formula" in own else None,
        number_format="General%" if own.get("value-type") == "percentage" else "General",
    )


def _repeats(elements: Iterator[Element], unit: str) -> Iterator[tuple[range, Element, dict[str, str]]]:
    start = 0
    for element in elements:
        own = attributes(element)
        span = range(start, start + int(own.get(f"number-{unit}-repeated", 1)))
        yield span, element, own
        start = span.stop


def _is_struck(style: dict[str, str]) -> bool:
    return style.get("text-line-through-style", "none") != "none"


def _is_hidden(own: dict[str, str]) -> bool:
    return own.get("visibility", "visible") != "visible"


def _paragraphs(element: Element) -> str:
    return "\n".join(map(_text, element.iterchildren("p")))


def _text(element: Element) -> str:
    inner = "".join(SPACES.get(child.tag, "") + _text(child) + (child.tail or "") for child in element)
    return "" if element.tag in FIELDS else (element.text or "") + inner


def _as_excel(formula: str) -> str:
    def reference(match: re.Match[str]) -> str:
        sheet, first, last = match.groups()
        return (f"{sheet}!" if sheet else "") + first + (f":{last}" if last else "")

    return REFERENCE.sub(reference, formula.partition("=")[2]).replace(";", ",")
