"""Rows that a till prints in double height. The detector cuts them in two between a syllable's upper and lower part."""

from collections.abc import Iterator
from typing import NamedTuple

from services.ocr.detection import size_of
from services.ocr.hangul.rows import Bounds, Sheet, bounds_of, is_number
from services.ocr.lines import Line

TALL = 1.15  # line heights, as are the rest
TALLEST = 1.7
LEVEL_ENDS = 0.6
UNCUT = 0.8  # of the row's height


class TallRow(NamedTuple):
    whole: Line
    parts: list[Line]


def tall_rows(sheet: Sheet, lines: list[Line]) -> list[TallRow]:
    """What may be such rows. Only reading them can tell."""
    rows: list[TallRow] = []
    for bounds in (*_beside_tall_amounts(sheet, lines), *_halves(sheet, lines)):
        x0, y0, x1, y1 = bounds
        parts = [line for line in lines if x0 <= line.middle[0] <= x1 and y0 <= line.middle[1] <= y1]
        taken = any(part in row.parts for row in rows for part in parts)
        uncut = bool(parts) and all(size_of(part.quad)[1] > UNCUT * (y1 - y0) for part in parts)
        holds_an_amount = any(_is_amount(part) and is_number(part) for part in parts)
        if not (taken or uncut or holds_an_amount) and (whole := sheet.print_within(bounds)):
            rows.append(TallRow(whole, parts))
    return rows


def _beside_tall_amounts(sheet: Sheet, lines: list[Line]) -> Iterator[Bounds]:
    """Digits have no gap to be cut at, so the amount shows how high its label is."""
    margin = min(bounds_of([line])[0] for line in lines)
    for line in filter(_is_amount, lines):
        x0, y0, _, y1 = bounds_of([line])
        if size_of(line.quad)[1] > TALL * sheet.line_height and x0 - margin > sheet.line_height:
            yield margin, y0, x0, y1


def _is_amount(line: Line) -> bool:
    """However unsure its digits are: narrow ones read badly at first."""
    return sum(glyph.text.isdecimal() for glyph in line.glyphs) > max(2, len(line.glyphs) / 2)


def _halves(sheet: Sheet, lines: list[Line]) -> Iterator[Bounds]:
    """Two boxes of one length that overlap, and together are too low for two rows."""
    boxes = [bounds_of([line]) for line in lines if line.aspect > 1]
    for a0, top, a1, middle in boxes:
        for b0, below, b1, bottom in boxes:
            level = max(abs(a0 - b0), abs(a1 - b1)) < LEVEL_ENDS * sheet.line_height
            if level and top < below <= middle < bottom < top + TALLEST * sheet.line_height:
                yield min(a0, b0), top, max(a1, b1), bottom
