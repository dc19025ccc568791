"""An Excel workbook, written row by row. Every cell is given its type, so text never turns into a formula or number."""

from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook

from services.export.rows import LINE_COLUMNS, Entry, Row

SHEET_ROWS = 1_048_576
MOST_DECIMALS = 8
WIDE_COLUMNS = ("vendor_name", "buyer_name", "description", "iban", "filename", "document_id")
WIDE, NARROW = 38, 17


class Book:
    def __init__(self, path: Path, columns: Sequence[str]) -> None:
        self.path = path
        self._workbook = Workbook(path, {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True})
        self._documents = _Sheet(self._workbook, "Documents", columns)
        self._lines = _Sheet(self._workbook, "Line items", LINE_COLUMNS)

    def add(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            self._documents.add(entry.row())
            for line in entry.line_rows():
                self._lines.add(line)

    def close(self) -> None:
        self._workbook.close()


class _Sheet:
    """Goes on in another sheet when Excel's rows run out."""

    def __init__(self, workbook: Workbook, name: str, columns: Sequence[str]) -> None:
        self._workbook, self._name, self._columns = workbook, name, columns
        self._bold = workbook.add_format({"bold": True})
        self._text = workbook.add_format({"num_format": "@"})
        self._date = workbook.add_format({"num_format": "yyyy-mm-dd"})
        self._numbers = [
            workbook.add_format({"num_format": f"#,##0.{'0' * places}".rstrip(".")})
            for places in range(MOST_DECIMALS + 1)
        ]
        self._count = self._row = 0
        self._sheet = self._begin()

    def add(self, row: Row) -> None:
        if self._row == SHEET_ROWS:
            self._sheet = self._begin()
        for column, name in enumerate(self._columns):
            match cell := row.get(name):
                case str():
                    self._sheet.write_string(self._row, column, cell, self._text)
                case date():
                    self._sheet.write_datetime(self._row, column, cell, self._date)
                case Decimal() | int():
                    places = len(f"{Decimal(cell):f}".partition(".")[2])
                    self._sheet.write_number(self._row, column, cell, self._numbers[min(places, MOST_DECIMALS)])
        self._row += 1

    def _begin(self) -> Any:
        self._count, self._row = self._count + 1, 1
        sheet = self._workbook.add_worksheet(self._name if self._count == 1 else f"{self._name} {self._count}")
        for column, name in enumerate(self._columns):
            sheet.set_column(column, column, WIDE if name in WIDE_COLUMNS else NARROW)
            sheet.write_string(0, column, name, self._bold)
        sheet.freeze_panes(1, 0)
        return sheet
