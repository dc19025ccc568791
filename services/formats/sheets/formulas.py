"""Values for formulas that were saved without one, as programs that write workbooks do."""

import datetime
import re

from services.formats.sheets.display import serial
from services.formats.sheets.grid import Sheet, Value, column_name, column_number

VOLATILE = re.compile(r"\b(TODAY|NOW|RAND\w*)\(", re.IGNORECASE)
"""These would give the day of reading, not the day of writing."""
REFERENCE = re.compile(r'"[^"]*"|(?<![\w.])(\$?)([A-Z]{1,3})(\$?)(\d+)(?![\w(!])')


def calculate_missing(sheets: list[Sheet]) -> None:
    formulas = [(sheet, cell) for sheet in sheets for cell in sheet.cells if cell.formula]
    all_placeholders = not any(cell.value for _, cell in formulas)  # some writers store 0 for every formula
    missing = [(sheet, cell) for sheet, cell in formulas if cell.value is None or all_placeholders]
    if not missing:
        return
    import formualizer

    workbook = formualizer.Workbook()
    for sheet in sheets:
        workbook.add_sheet(sheet.name)
    for _, cell in missing:
        cell.value = None
    for sheet in sheets:
        for cell in sheet.cells:
            if cell.value is not None:
                workbook.set_value(sheet.name, cell.row + 1, cell.column + 1, cell.value)
    for sheet, cell in missing:
        place = (sheet.name, cell.row + 1, cell.column + 1)
        try:
            workbook.set_formula(*place, "=NA()" if VOLATILE.search(cell.formula or "") else f"={cell.formula}")
        except Exception:  # what depends on it then has no value either
            workbook.set_formula(*place, "=NA()")
    workbook.evaluate_all()
    for sheet, cell in missing:
        cell.value = _value(workbook.get_value(sheet.name, cell.row + 1, cell.column + 1))
        if isinstance(workbook.get_value(sheet.name, cell.row + 1, cell.column + 1), datetime.date):
            cell.number_format = "yyyy-mm-dd"


def shift(formula: str, rows: int, columns: int) -> str:
    """The formula as it reads when copied so many rows down and columns to the right."""

    def move(match: re.Match[str]) -> str:
        if match[2] is None:
            return match[0]
        column = match[2] if match[1] else column_name(column_number(match[2]) + columns)
        return f"{match[1]}{column}{match[3]}{int(match[4]) + (0 if match[3] else rows)}"

    return REFERENCE.sub(move, formula)


def _value(result: object) -> Value:
    if isinstance(result, datetime.date):
        return serial(result)
    return result if isinstance(result, str | float | int) else None
