"""What a workbook holds beside the document: struck-out cells, a template's instructions, and lists to look up."""

from statistics import median

from services.formats.sheets.cells import Sheet
from services.formats.sheets.headings import NAMES_A_DOCUMENT, OF_AN_ITEM, Meaning, meaning_of

BEARS_ON_PAYMENT = {"total", "subtotal", "amount", "due", "balance", "iban", "account", "bank"}
NAMES_AN_ANNEX = {"delivery_note", "other_document"}
"""A packing list or a timesheet has totals, but not of money."""


def drop_struck_cells(sheet: Sheet) -> None:
    sheet.cells = [cell for cell in sheet.cells if not cell.struck]


def drop_template_credits(sheet: Sheet) -> None:
    """The maker of a template signs its footer, and would pass for the vendor."""
    sheet.footer = ["\n".join(line for line in text.splitlines() if "©" not in line) for text in sheet.footer]


def hide_margin_notes(sheet: Sheet) -> None:
    """Text to the right of the print area. A number there may mean that the area was set too narrow."""
    if sheet.last_printed_column is None:
        return
    shown = sheet.shown()
    notes = [cell for cell in shown if cell.column > sheet.last_printed_column]
    if 2 * len(notes) < len(shown) and not any(_is_a_figure(cell.text) for cell in notes):
        for cell in notes:
            cell.hidden = True


def without_side_sheets(sheets: list[Sheet]) -> list[Sheet]:
    """Beside a whole invoice: annexes, and sheets with no sum, account or document number."""
    if sum(bool(sheet.shown()) for sheet in sheets) < 2:
        return sheets
    labels = [_labels(sheet) for sheet in sheets]
    if not any(map(_is_a_whole_invoice, labels)):
        return sheets
    return [sheet for sheet, own in zip(sheets, labels, strict=True) if _matters(own) or not sheet.shown()]


def _labels(sheet: Sheet) -> list[Meaning]:
    """None of an annex's count."""
    shown = sheet.shown()
    body_size = median([cell.size for cell in shown] or [0])
    titles: Meaning = meaning_of(sheet.name).union(*(meaning_of(cell.text) for cell in shown if cell.size > body_size))
    if titles & NAMES_AN_ANNEX and not titles & NAMES_A_DOCUMENT:
        return []
    return [meaning_of(text) for text in {cell.text for cell in shown}]


def _is_a_figure(text: str) -> bool:
    return sum(map(str.isdigit, text)) > sum(map(str.isalpha, text))


def _is_a_whole_invoice(labels: list[Meaning]) -> bool:
    concepts: Meaning = set().union(*labels)
    return all(concepts & needed for needed in (NAMES_A_DOCUMENT, OF_AN_ITEM, {"date"}, {"total"}))


def _matters(labels: list[Meaning]) -> bool:
    return any(label & BEARS_ON_PAYMENT or (label & NAMES_A_DOCUMENT and "number" in label) for label in labels)
