"""The header of an item table, and what each of its columns holds."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from services.reading.page.document import Document
from services.reading.page.grouping import wider_than_a_space
from services.reading.page.labels import concepts
from services.reading.page.layout import Line, Phrase
from services.reading.page.spans import Span
from services.values.currencies import currencies_of
from services.values.vocabulary import Concepts

Kind = Literal["description", "item", "quantity", "price", "amount", "discount", "tax", "code", "other"]

_SUMS = concepts("total amount subtotal net gross base")
_HEADS = _SUMS | concepts("description item quantity price name rate excluding including")
_STANDS_ALONE = concepts("description quantity")
_NEVER_IN_A_HEADER = concepts("phone web iban tax_id greeting")
HEADER_LEADING = 0.9
"""The largest gap between the lines of one header, in type sizes."""
SIDE_BAR = 5
"""How far left of the table, in type sizes, text has nothing to do with it."""
MAX_HEADER_LINES = 4


@dataclass(slots=True, eq=False)
class Column:
    x0: float
    x1: float
    concepts: Concepts
    kind: Kind = "other"

    @property
    def gross(self) -> bool:
        return "gross" in self.concepts or "including" in self.concepts


@dataclass
class Header:
    lines: list[Line]
    columns: list[Column]

    def of_kind(self, kind: Kind) -> list[Column]:
        return [column for column in self.columns if column.kind == kind]

    def column_at(self, x0: float, x1: float) -> Column:
        """The column that overlaps most, or else the one best aligned."""
        over = [column for column in self.columns if column.x0 < x1 and x0 < column.x1]
        if len(over) == 1:
            return over[0]
        if over:
            return max(over, key=lambda column: min(x1, column.x1) - max(x0, column.x0))
        return min(self.columns, key=lambda column: min(abs(x0 - column.x0), abs(x1 - column.x1)))


def header_at(line: Line, document: Document) -> Header | None:
    if len(line.concepts & _HEADS) < 2:
        return None
    if sum(not phrase.concepts.isdisjoint(_HEADS) for phrase in line.phrases) < min(2, len(line.phrases)):
        return None
    if not _reads_as_headings(line, document):
        return None
    lines = sorted([line, *_stacked(line, -1, document), *_stacked(line, 1, document)], key=lambda line: line.index)
    described = (each for each in lines if "description" in each.concepts and len(each.phrases) > len(line.phrases))
    header = Header(lines, _columns(next(described, line), lines))
    if not header.of_kind("description") and header.columns and header.columns[0].concepts == {"details"}:
        header.columns[0].kind = "description"
    if not _heads_items(line, {column.kind for column in header.columns}):
        return None
    if not header.of_kind("amount"):
        _stand_in_for_the_amount(header).kind = "amount"
    if not header.of_kind("description") and header.of_kind("item"):
        header.of_kind("item")[-1].kind = "description"
    return header


def _heads_items(line: Line, kinds: set[Kind]) -> bool:
    names_goods = kinds & {"description", "item", "quantity"} or ("amount" in kinds and "price" in line.concepts)
    breaks_down_tax = "base" in line.concepts and not kinds & {"quantity", "price", "description"}
    closes = "description" not in kinds and any(each.concepts >= {"total", "document"} for each in line.phrases)
    return bool(kinds & {"amount", "price"} and names_goods and not (breaks_down_tax or closes))


def _stand_in_for_the_amount(header: Header) -> Column:
    """The last column if its heading says nothing that we know, and else the last of the prices."""
    last = header.columns[-1]
    is_known = last.concepts - {"filler", "item"} or last is header.columns[0]
    return header.of_kind("price")[-1] if is_known else last


def _reads_as_headings(line: Line, document: Document) -> bool:
    if any(date.phrase.index or len(line.phrases) < 4 for date in document.dates.get(line, ())):
        return False  # unless it stands in a side bar
    if any(not amount.printed.percent for amount in document.money_on(line)):
        return False
    unknown = sum(phrase.unknown for phrase in line.phrases)
    known = sum(bool(token.concepts - {"filler"}) for phrase in line.phrases for token in phrase.tokens)
    is_prose = len(line.phrases) == 1 and (unknown > 1 or (line in document.amounts and ":" in line.text))
    stray = line.concepts & _NEVER_IN_A_HEADER - ({"tax_id"} if "code" in line.concepts else set())  # `Tax code`
    return known >= 0.6 * unknown and known > 0 and not is_prose and not stray


def _stacked(line: Line, step: int, document: Document) -> list[Line]:
    """The lines over or under this one on which its headings wrap."""
    found: list[Line] = []
    while len(found) < MAX_HEADER_LINES - 1 and 0 <= line.index + step < len(line.siblings):
        other = line.siblings[line.index + step]
        gap = max(other.y0 - line.y1, line.y0 - other.y1)
        if gap > HEADER_LEADING * line.phrases[0].size or not _reads_as_headings(other, document):
            break
        if (
            other.concepts == {"invoice"}
            or _is_plain_text_under(line, other)
            or any(phrase.coded or phrase.unknown > 1 or phrase.words[0].cell for phrase in other.phrases)
        ):
            break
        found.append(line := other)
    return found


def _is_plain_text_under(headings: Line, line: Line) -> bool:
    """An item's name may be made of the same words as a heading."""
    only = line.phrases[0]
    return len(line.phrases) == 1 and only.unknown > 0 and headings.phrases[0].words[0].bold and not only.words[0].bold


def _columns(main: Line, lines: list[Line]) -> list[Column]:
    headings = (phrase for phrase in main.phrases if not phrase.coded or phrase.concepts & (_HEADS | {"tax"}))
    columns = [column for phrase in headings for column in _cells(phrase)]
    for cell in (cell for line in lines if line is not main for phrase in line.phrases for cell in _cells(phrase)):
        under = [column for column in columns if column.x0 < cell.x1 and cell.x0 < column.x1]
        if not under and cell.x1 > columns[0].x0 - SIDE_BAR * main.phrases[0].size:
            columns.append(cell)
        elif len(under) == 1:
            column = under[0]
            column.x0, column.x1 = min(column.x0, cell.x0), max(column.x1, cell.x1)
            column.concepts |= cell.concepts
    for column in columns:
        column.kind = kind_of(column.concepts)
    last = main.phrases[-1]
    for column in columns if currencies_of(last.text) else ():
        if column.kind == "other" and column.x0 == last.x0:  # headed by the currency alone
            column.kind = "amount"
    return sorted(columns, key=lambda column: column.x0)


def _cells(phrase: Phrase) -> list[Column]:
    """One phrase may hold several headings that stand a mere space apart."""
    cells: list[Column] = []
    spaced = [word for previous, word in pairwise(phrase.words) if wider_than_a_space(previous, word)]
    for token in phrase.tokens:
        words = Span(phrase, token.start, token.end).words
        found = token.concepts
        apart = bool(cells) and words[0].x0 >= cells[-1].x1
        if cells and not (apart and (words[0] in spaced or _begins_a_heading(cells[-1].concepts, found))):
            cells[-1].x1 = words[-1].x1
            cells[-1].concepts |= found
        else:
            cells.append(Column(words[0].x0, words[-1].x1, found))
    return cells


def _begins_a_heading(so_far: Concepts, found: Concepts) -> bool:
    if "filler" in so_far and "quantity" not in so_far:
        return False
    if found & _STANDS_ALONE:
        return bool(so_far - {"item", "total", "unit", "delivery", "order", "invoice", "about"}) and not found <= so_far
    if so_far & _STANDS_ALONE:
        return bool(found & (_SUMS | {"price", "unit", "tax", "rate", "discount"}))
    return bool(so_far & {"price", "percent"} and found & {"amount", "code"})


def kind_of(found: Concepts) -> Kind:
    if "description" in found and "amount" not in found:
        return "description"
    if "discount" in found and not found & {"including", "excluding"}:
        return "discount"
    if "tax" in found and not found & {"including", "excluding", "base", "net", "gross", "quantity"}:
        return "tax"
    if "price" in found or ("unit" in found and found & _SUMS):
        return "amount" if "total" in found and "unit" not in found else "price"
    if "quantity" in found:
        return "quantity"
    if found & _SUMS or {"excluding", "tax"} <= found or {"including", "tax"} <= found:
        return "other" if found & {"due", "balance", "paid"} and "total" not in found else "amount"
    if found == {"charge"}:
        return "amount"
    if "rate" in found:
        return "tax" if "percent" in found else "price"
    if found & {"code", "number", "reference"}:
        return "code"
    return "item" if found & {"item", "name"} and "date" not in found else "other"
