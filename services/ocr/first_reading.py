"""A page's picture in, its words out."""

import numpy as np

from services.domain.pages import Page, Word
from services.ocr import hangul, pictures
from services.ocr.detection import Quad, cut, frame_of, projected, rectangle, size_of
from services.ocr.lines import Line
from services.ocr.models import Grey
from services.ocr.outline import page_corners
from services.ocr.pace import is_a_sheet, read_lines
from services.ocr.search import line_height
from services.ocr.straighten import locate
from services.ocr.type_size import fit_to_their_type

SMALL_LINE = 26  # pixels, with its margins


def read_page(data: bytes, media_type: str, page: Page) -> Page:
    picture = pictures.stored(data, media_type, page)
    quads, turns = locate(picture)
    if _lost_detail(picture, quads):
        reduced, picture = picture, pictures.stored(data, media_type, page, 2 * pictures.READING_SIDE)
        quads = [quad * np.float32(len(picture) / len(reduced)) for quad in quads]
    corners = page_corners(picture, quads, turns)
    lines = _cut_lines(picture, quads, corners)
    read_lines(lines)
    if hangul.is_korean(lines):
        lines = hangul.read_korean(cut(picture, corners), lines)
    elif is_a_sheet(lines):
        fit_to_their_type(lines)
    width, height = size_of(corners)
    fractions = (corners / picture.shape[::-1]).astype(np.float64).round(5)
    return Page(
        number=page.number,
        width=round(width, 1),
        height=round(height, 1),
        kind="scan",
        words=[word for line in lines for word in line.words()],
        hidden=_moved(page, picture, corners),
        corners=None if np.allclose(fractions, pictures.WHOLE) else fractions.tolist(),
    )


def _lost_detail(picture: Grey, quads: list[Quad]) -> bool:
    """The picture was reduced for reading, and its print is now too small: a slip photographed from afar."""
    return max(picture.shape) >= pictures.READING_SIDE and 0 < line_height(quads) < SMALL_LINE


def _cut_lines(picture: Grey, quads: list[Quad], corners: Quad) -> list[Line]:
    """From top to bottom, not yet read."""
    upright = projected(quads, corners, frame_of(corners))
    lines = [Line(placed, cut(picture, quad)) for quad, placed in zip(quads, upright, strict=True)]
    return sorted(lines, key=lambda line: line.middle[1])


def _moved(page: Page, picture: Grey, corners: Quad) -> list[Word]:
    """The page's hidden words, in the units of the upright page."""
    height, width = picture.shape
    stored = pictures.corners_in(page, (width, height))
    quads = [rectangle(word.x0, word.y0, word.x1, word.y1) for word in page.hidden]
    quads = projected(projected(quads, rectangle(0, 0, page.width, page.height), stored), corners, frame_of(corners))
    boxes = [(*quad.min(axis=0).tolist(), *quad.max(axis=0).tolist()) for quad in quads]
    return [word._replace(x0=a, y0=b, x1=c, y1=d) for word, (a, b, c, d) in zip(page.hidden, boxes, strict=True)]
