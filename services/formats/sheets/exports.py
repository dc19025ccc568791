"""Exports from accounting systems, rearranged as an invoice is printed: details above, items in a table, sums below."""

import re
from dataclasses import replace
from itertools import takewhile

from services.domain.analysis import Reason
from services.formats.sheets.cells import Cell, Row, Sheet, by_row
from services.formats.sheets.headings import (
    LONGEST_HEADING,
    OF_MONEY,
    Meaning,
    in_words,
    is_a_lines_amount,
    is_document_number,
    is_of_an_item,
    meaning_of,
)

MIN_COLUMNS = 4
HEADING_ROWS = 15
TABLE_COLUMN = 2
"""Clear of the labels and their values."""


def unfold_rows(sheet: Sheet) -> list[Reason]:
    """For an export with one row an item, beside the invoice's number, date and vendor. Several give a finding."""
    rows = list(by_row(sheet.shown()).values())
    for place, headings in enumerate(rows[:HEADING_ROWS]):
        meanings = _meanings(headings)
        key = next((column for column, meaning in meanings.items() if is_document_number(meaning)), None)
        if key is None or not any(meaning & OF_MONEY for meaning in meanings.values()):
            continue
        below = [row for row in rows[place + 1 :] if _has_figure(row, set(row))]  # not a row of units
        records = [row for row in below if _is_a_record(row, key, meanings)]
        numbers = {record[key].text for record in records if _has_figure(record, {key})}
        if len(numbers) == 1 and key in records[0] and records[0] is below[0]:
            _rearrange(sheet, headings, records, meanings)
        elif len(numbers) > 1 and place == 0:  # under a heading, the same table is a statement
            message = f"The file lists {len(numbers)} invoices. Send each as a file of its own."
            return [Reason(code="multiple_documents", message=message)]
        break
    return []


def drop_heading_of_pairs(sheet: Sheet) -> None:
    """`Name` and `Value` over an invoice's number and date would make items of them."""
    rows = [row for row in list(by_row(sheet.shown()).values())[:HEADING_ROWS] if row.keys() >= {0, 1}]
    above_the_number = list(takewhile(lambda row: not is_document_number(meaning_of(row[0].text)), rows))
    if len(above_the_number) < len(rows):
        headings = {row[0].row for row in above_the_number if _heads_pairs(row)}
        sheet.cells = [cell for cell in sheet.cells if cell.row not in headings]


def tabulate_pairs(sheet: Sheet) -> None:
    """For an export with a name and a value on each row, where an item takes a row for each of its columns."""
    rows = by_row(sheet.shown()).values()
    if any(re.search(r"\d", cell.text) for row in rows for column, cell in row.items() if column > 1):
        return  # a further column may hold remarks, but no figures
    pairs = [(_without_number(row[0]), row[1]) for row in rows if row.keys() >= {0, 1}]
    pairs = [(label, value) for label, value in pairs if _is_an_items_label(meaning_of(label.text))]
    labels = {label.text: label for label, _ in reversed(pairs)}
    if len(labels) < 3 or pairs[-1][0].row - pairs[0][0].row >= 2 * len(pairs):
        return
    columns = {
        text: column for column, text in enumerate(dict.fromkeys(label.text for label, _ in pairs), TABLE_COLUMN)
    }
    top = row = pairs[0][0].row
    table = [_moved(label, top, columns[text]) for text, label in labels.items()]
    for label, value in pairs:
        row += columns[label.text] == TABLE_COLUMN
        table.append(_moved(value, row, columns[label.text]))
    emptied = {label.row for label, _ in pairs}
    others = [cell for cell in sheet.cells if cell.row not in emptied]
    sheet.cells = table + [_moved(cell, cell.row + (row - top) * (cell.row > top), cell.column) for cell in others]


def _heads_pairs(row: Row) -> bool:
    single_words = all(cell.text.strip().isalpha() for cell in row.values())
    return single_words and meaning_of(row[0].text) <= {"name"} and meaning_of(row[1].text) == {"amount"}


def _is_an_items_label(meaning: Meaning) -> bool:
    is_its_amount = is_a_lines_amount(meaning) and ("code" in meaning or meaning == {"amount"})  # as in `line_total`
    return (is_of_an_item(meaning) and "subtotal" not in meaning) or is_its_amount


def _without_number(label: Cell) -> Cell:
    return replace(label, text=" ".join(re.sub(r"\d+", "", in_words(label.text)).split()))


def _is_a_record(row: Row, key: int, meanings: dict[int, Meaning]) -> bool:
    """Some exports give the invoice's details in the first row only."""
    if not _has_figure(row, {key}) and any(meaning_of(cell.text) & {"total", "subtotal"} for cell in row.values()):
        return False
    quantities = {column for column, meaning in meanings.items() if "quantity" in meaning}
    return len(row) * 2 > len(meanings) or _has_figure(row, quantities)


def _has_figure(row: Row, columns: set[int]) -> bool:
    return any(column in row and re.search(r"\d", row[column].text) for column in columns)


def _meanings(row: Row) -> dict[int, Meaning]:
    texts = [cell.text for cell in row.values()]
    if len(row) < MIN_COLUMNS or any(len(text) > LONGEST_HEADING or re.search(r"\d{3}", text) for text in texts):
        return {}
    return {column: meaning_of(cell.text) for column, cell in row.items()}


def _item_columns(meanings: dict[int, Meaning], constant: set[int]) -> set[int]:
    """Where several columns could hold a line's amount, it is one that varies, and the first after the item's own."""
    own = {column for column, meaning in meanings.items() if is_of_an_item(meaning)}
    amounts = [column for column, meaning in meanings.items() if is_a_lines_amount(meaning)]
    if not (own and amounts):
        return own
    return own | {min(amounts, key=lambda column: (column in constant, column < min(own), column))}


def _is_constant(column: int, records: list[Row]) -> bool:
    return len({tuple(row[column].text.split()) for row in records if column in row}) == 1


def _in_printed_order(columns: set[int], meanings: dict[int, Meaning]) -> dict[int, int]:
    """The new place of each of an item's columns: what it is, how many, at what price, and the amount."""

    def rank(column: int) -> tuple[bool, ...]:
        meaning = meanings[column]
        return not is_of_an_item(meaning), bool(meaning & {"price", "rate"}), bool(meaning & {"quantity", "unit"})

    places = sorted(columns)
    return dict(zip(sorted(places, key=rank), places, strict=True))


def _rearrange(sheet: Sheet, headings: Row, records: list[Row], meanings: dict[int, Meaning]) -> None:
    constant = {column for column in headings if _is_constant(column, records)}
    of_items = _item_columns(meanings, constant)
    lifted = sorted((constant - of_items) & records[0].keys())
    sums = [column for column in lifted if meanings[column] & OF_MONEY and "number" not in meanings[column]]
    details = [column for column in lifted if column not in sums]
    moved = {id(row[column]) for row in (headings, *records) for column in lifted if column in row}
    top, bottom = next(iter(headings.values())).row, max(cell.row for cell in sheet.cells)
    # A sum under a column that holds the invoice's total repeats it, or is a multiple of it.
    moved |= {id(cell) for cell in sheet.cells if cell.row > top and cell.column in sums}
    room = len(details) + 1
    places = _in_printed_order(of_items, meanings)
    kept = [cell for cell in sheet.cells if id(cell) not in moved]
    cells = [cell for cell in kept if cell.row < top]
    cells += [_moved(cell, cell.row + room, places.get(cell.column, cell.column)) for cell in kept if cell.row >= top]
    for first_row, columns in ((top, details), (bottom + room + 2, sums)):
        for row, column in enumerate(columns, first_row):
            label = replace(headings[column], text=in_words(headings[column].text))
            cells += [_moved(label, row, 0), _moved(records[0][column], row, 1)]
    sheet.cells = cells


def _moved(cell: Cell, row: int, column: int) -> Cell:
    return replace(cell, row=row, column=column, origin=cell.origin or (cell.row, cell.column))
