"""Values as spreadsheet programs and exports spoil them: mended where that is sure, and otherwise reported."""

import re
from collections.abc import Iterator
from decimal import Decimal

from services.domain.analysis import Reason
from services.formats.sheets import display
from services.formats.sheets.cells import Cell, Sheet
from services.formats.sheets.headings import OF_AN_ITEM, OF_MONEY, Meaning, meaning_of

EXPONENT = re.compile(r"-?\d(?:([.,])\d+)?E[+-]\d\d", re.IGNORECASE)
SHORTENED_FROM = 10**11
"""Excel writes numbers of twelve digits or more with an exponent, and drops their last digits."""
ROUNDED_FROM = 10**15
"""A cell keeps no more than fifteen digits of a number."""
DAY_NUMBERS = range(43_200, 50_000)
"""2018 to 2036. None of these is also a date written without separators."""
SUSPECT = re.compile(r"\d{5}|\d+\.\d{3}0|\d{16,}|" + EXPONENT.pattern, re.IGNORECASE)
NO_VALUE = {"NULL", "null", "\\N"}
IDENTIFYING = {"invoice", "credit_note", "receipt", "reference", "order", "account", "tax_id"}
OF_A_LABEL = IDENTIFYING | OF_MONEY | {"number", "date"}


def repair(sheet: Sheet) -> Iterator[Reason]:
    """A cell's label is the text to its left or, if that is no label, the nearest above it."""
    left: dict[int, str] = {}
    above: dict[int, str] = {}
    for cell in sorted(sheet.shown(), key=lambda cell: (cell.row, cell.column)):
        text = cell.text.strip()
        if text in NO_VALUE:
            cell.text = ""
        elif SUSPECT.fullmatch(text):
            beside = meaning_of(left.get(cell.row, ""))
            meaning = beside if beside & OF_A_LABEL else meaning_of(above.get(cell.column, ""))
            if not _has_lost_digits(cell):
                cell.text = _mended(cell, meaning)
            elif _identifies(meaning):
                yield _lost_digits(text)
        if text[0].isalpha() and not re.search(r"\d", text):
            left[cell.row] = above[cell.column] = text
        else:
            left.pop(cell.row, None)


def _has_lost_digits(cell: Cell) -> bool:
    if isinstance(cell.value, float):
        return cell.value >= ROUNDED_FROM
    return bool(EXPONENT.fullmatch(cell.text.strip())) and abs(_number(cell.text)) >= SHORTENED_FROM


def _mended(cell: Cell, meaning: Meaning) -> str:
    text = cell.text.strip()
    if exponent := EXPONENT.fullmatch(text):
        return display.plain(_number(text), 0).replace(".", exponent[1] or ".")
    if text.isdecimal() and "date" in meaning and not meaning & {"number", *OF_MONEY} and int(text) in DAY_NUMBERS:
        return display.day_or_time(int(text), is_date=True)
    is_padded = isinstance(cell.value, float) and "." in text and ".0000" not in cell.number_format
    return text[:-1] if is_padded and _identifies(meaning) else cell.text


def _identifies(meaning: Meaning) -> bool:
    if "number" in meaning:
        return not meaning & (OF_AN_ITEM | {"code", "phone", "delivery"})
    return bool(meaning & IDENTIFYING) and not meaning & (OF_MONEY | OF_AN_ITEM)


def _number(text: str) -> Decimal:
    return Decimal(text.replace(",", "."))


def _lost_digits(text: str) -> Reason:
    message = (
        f"The spreadsheet program has dropped the last digits of the number “{text}”. "
        "Type it in, or store it as text and send the file again."
    )
    return Reason(code="lost_digits", message=message)
