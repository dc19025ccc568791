"""The three formats. Each turns pages of entries into chunks of a file, holding one page at a time."""

import asyncio
import codecs
import csv
import io
import json
import tempfile
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from services.export.rows import LINE_COLUMNS, Cell, Entry, Row

FORMULA_STARTS = tuple("=+-@＝＋－＠")
CHUNK_BYTES = 1 << 20


@dataclass(frozen=True)
class Table:
    pages: AsyncIterator[list[Entry]]
    columns: Sequence[str]
    """Those of a document's row."""
    of_lines: bool
    decimal_comma: bool
    is_batch: bool

    def line_rows(self, entry: Entry) -> list[Row]:
        """No later batch gives a document again, so one that has no lines must show all the same."""
        return entry.line_rows(at_least_one=self.is_batch)


async def write_csv(table: Table) -> AsyncIterator[bytes]:
    columns = LINE_COLUMNS if table.of_lines else table.columns

    def encode(rows: Iterable[Iterable[str]]) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=";" if table.decimal_comma else ",").writerows(rows)
        return text.getvalue().encode()

    def cells(row: Row) -> list[str]:
        return [_csv_cell(row.get(name), table.decimal_comma) for name in columns]

    yield codecs.BOM_UTF8 + encode([columns])  # without the mark, Excel assumes the system's code page
    async for page in table.pages:
        rows = (row for entry in page for row in (table.line_rows(entry) if table.of_lines else [entry.row()]))
        yield encode(map(cells, rows))


async def write_jsonl(table: Table) -> AsyncIterator[bytes]:
    def objects(entry: Entry) -> Sequence[object]:
        return table.line_rows(entry) if table.of_lines else [{**entry.row(), "line_items": entry.lines()}]

    async for page in table.pages:
        lines = (json.dumps(each, ensure_ascii=False, default=_text) for entry in page for each in objects(entry))
        yield "".join(f"{line}\n" for line in lines).encode()


async def write_xlsx(table: Table) -> AsyncIterator[bytes]:
    """A workbook is a zip of finished sheets, so it is built on disk first."""
    from services.export.workbook import Book

    with tempfile.TemporaryDirectory(prefix="docagent-export-") as folder:
        book = Book(Path(folder) / "export.xlsx", table.columns)
        async for page in table.pages:
            await asyncio.to_thread(book.add, page)
        await asyncio.to_thread(book.close)
        with book.path.open("rb") as file:
            while chunk := file.read(CHUNK_BYTES):
                yield chunk


WRITERS: dict[str, Callable[[Table], AsyncIterator[bytes]]] = {
    "csv": write_csv,
    "xlsx": write_xlsx,
    "jsonl": write_jsonl,
}
MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "jsonl": "application/jsonl; charset=utf-8",
}


def _csv_cell(cell: Cell, decimal_comma: bool) -> str:
    if isinstance(cell, str):
        return f"'{cell}" if cell.lstrip().startswith(FORMULA_STARTS) else cell
    return _text(cell).replace(".", ",") if decimal_comma else _text(cell)


def _text(cell: Cell) -> str:
    return "" if cell is None else f"{cell:f}" if isinstance(cell, Decimal) else str(cell)
