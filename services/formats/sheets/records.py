"""Exports from accounting systems, where every row repeats the invoice's number, date and vendor beside one item.

They are rearranged as an invoice is printed: details above, items in a table, sums below.
"""

import re
from collections import defaultdict
from dataclasses import replace

from services.domain.analysis import Reason
from services.formats.sheets.grid import Cell, Sheet
from services.reading.page.tokens import tokenise

Row = dict[int, Cell]

MIN_COLUMNS = 4
HEADING_ROWS = 15
LONGEST_HEADING = 40
WORD_BREAK = re.compile(r"_|(?<=[a-z])(?=[A-Z])")
NAMES_A_DOCUMENT = {"invoice", "credit_note", "receipt"}
OF_AN_ITEM = {"description", "item", "quantity", "price", "unit"}
OF_MONEY = {"amount", "total", "subtotal", "net", "gross", "tax", "discount", "charge", "balance"}
OF_THE_WHOLE = {"invoice", "grand", "subtotal", "due", "balance", "tax", "discount", "charge"}


def unfold(sheet: Sheet) -> list[Reason]:
    """Rearranges the sheet if it is such an export of one invoice. One of several invoices gives a finding."""
    rows: dict[int, Row] = defaultdict(dict)
    for cell in sheet.cells:
        if cell.text.strip() and not cell.hidden and not sheet.hidden:
            rows[cell.row][cell.column] = cell
    order = sorted(rows)
    for place, top in enumerate(order[:HEADING_ROWS]):
        meanings = _meanings(rows[top])
        key = next((column for column, meaning in meanings.items() if _is_its_number(meaning)), None)
        records = [rows[row] for row in order[place + 1 :] if len(rows[row]) * 2 > len(rows[top])]
        if key is None or not records or not any(meaning & OF_MONEY for meaning in meanings.values()):
            continue
        numbers = {record[key].text for record in records if key in record and re.search(r"\d", record[key].text)}
        if len(numbers) == 1 and key in records[0] and records[0][key].row == order[place + 1]:
            _rearrange(sheet, rows[top], records, meanings)
        elif len(numbers) > 1 and place == 0:  # under a heading, the same table is a statement
            message = f"The file lists {len(numbers)} invoices. Send each as a file of its own."
            return [Reason(code="multiple_documents", message=message)]
        break
    return []


def _meanings(row: Row) -> dict[int, set[str]]:
    texts = {column: WORD_BREAK.sub(" ", cell.text) for column, cell in row.items()}
    if len(row) < MIN_COLUMNS or any(
        len(text) > LONGEST_HEADING or re.search(r"\d{3}", text) for text in texts.values()
    ):
        return {}
    return {column: {name for token in tokenise(text) for name in token.concepts} for column, text in texts.items()}


def _is_its_number(meaning: set[str]) -> bool:
    return bool(meaning & NAMES_A_DOCUMENT) and ("number" in meaning or len(meaning) == 1)


def _rearrange(sheet: Sheet, headings: Row, records: list[Row], meanings: dict[int, set[str]]) -> None:
    of_items = {column for column, meaning in meanings.items() if meaning & OF_AN_ITEM}
    if of_items:
        of_items |= set([column for column in sorted(meanings) if _is_a_lines_amount(meanings[column])][:1])
    shared = [column for column in sorted(headings.keys() - of_items) if column in records[0]]
    lifted = [column for column in shared if len({row[column].text for row in records if column in row}) == 1]
    sums = [column for column in lifted if meanings[column] & OF_MONEY and "number" not in meanings[column]]
    details = [column for column in lifted if column not in sums]
    moved = {id(row[column]) for row in (headings, *records) for column in lifted if column in row}
    top, bottom = next(iter(headings.values())).row, max(cell.row for cell in sheet.cells)
    room = len(details) + 1
    cells = [
        _moved(cell, cell.row + room * (cell.row >= top), cell.column) for cell in sheet.cells if id(cell) not in moved
    ]
    for first_row, columns in ((top, details), (bottom + room + 2, sums)):
        for row, column in enumerate(columns, first_row):
            label = replace(headings[column], text=WORD_BREAK.sub(" ", headings[column].text))
            cells += [_moved(label, row, 0), _moved(records[0][column], row, 1)]
    sheet.cells = cells


def _is_a_lines_amount(meaning: set[str]) -> bool:
    return bool(meaning & OF_MONEY) and not meaning & OF_THE_WHOLE


def _moved(cell: Cell, row: int, column: int) -> Cell:
    return replace(cell, row=row, column=column, origin=(cell.row, cell.column))
