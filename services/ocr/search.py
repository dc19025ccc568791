"""The search for a page's lines, at the smallest scale that finds them all."""

from statistics import median

import cv2
import numpy as np

from services.ocr.detection import Quad, cut, find_lines, resized, size_of
from services.ocr.models import Grey
from services.ocr.type_size import letter_height

SHEET_WIDTH = 672  # pixels across, at which the detector sees a sheet of paper
ROLL_WIDTH = 384  # and a till roll, which has half as many characters in a line
LONGEST_SEARCH = 4000
SMALLEST_LINE = 9.5  # pixels; below it the detector drops and joins lines
SMALLEST_LETTER = 7.3
SAMPLE = 20  # lines
NARROWEST_COLUMN = 0.6 * ROLL_WIDTH
FEW_LINES = 5
FAR = 0.5  # a scale at which a slip on a table may go unseen
LARGEST_SEARCH = 1_400_000  # pixels; bounds the detector's time
FAINTEST_MARK = 14  # grey levels


def search(picture: Grey) -> list[Quad]:
    """Look at all that is not blank, then closer at the written part if its print is small."""
    height, width = picture.shape
    scale = float(np.interp(height / width, (1.45, 1.8), (SHEET_WIDTH, ROLL_WIDTH))) / min(height, width)
    marked = _marked_part(picture)
    scale = max(scale, min(ROLL_WIDTH / (marked[2] - marked[0]), 2 * scale))  # a till roll on a sheet-sized scan
    quads = _search_part(picture, marked, min(scale, LONGEST_SEARCH / max(height, width)))
    if len(quads) < FEW_LINES and scale < FAR:
        scale = affordable(picture, 2 * scale)
        quads = _search_part(picture, marked, scale)
    if not quads:
        return quads
    points, size = np.concatenate(quads), line_height(quads)
    column = float(np.ptp(points, axis=0).min())
    narrow = len(quads) >= FEW_LINES and column * scale < NARROWEST_COLUMN  # its lines may have run together
    if size * scale >= SMALLEST_LINE and not narrow and not _is_fine_print(picture, quads, scale):
        return quads
    closer = max(1.4 * SMALLEST_LINE / size, ROLL_WIDTH / column if narrow else 1.4 * scale)
    return _search_part(picture, _around(points, max(4 * size, narrow * column / 2)), closer)


def _is_fine_print(picture: Grey, quads: list[Quad], scale: float) -> bool:
    """However small the letters, the detector's box around them shrinks no further. So measure the ink."""
    sample = quads[:: max(1, len(quads) // SAMPLE)]
    heights = (letter_height(cut(picture, quad)) for quad in sample)
    return len(quads) > SAMPLE and median(heights) * scale < SMALLEST_LETTER


def line_height(quads: list[Quad]) -> float:
    return median(min(size_of(quad)) for quad in quads) if quads else 0


def _marked_part(picture: Grey) -> list[int]:
    """The picture without its blank margins. The rim is ignored, where a scanner leaves a shadow."""
    height, width = picture.shape
    step = max(1, max(height, width) // 600)
    thumbnail = resized(picture, max(1, width // step), max(1, height // step))
    rim = 8
    edges = cv2.morphologyEx(thumbnail, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))[rim:-rim, rim:-rim]
    points = np.argwhere(edges > FAINTEST_MARK)[:, ::-1]
    if not len(points):
        return [0, 0, width, height]
    x0, y0, x1, y1 = _around((points + rim) * step, 2 * rim * step)
    return [x0, y0, min(x1, width), min(y1, height)]


def _around(points: np.ndarray, margin: float) -> list[int]:
    return [max(0, round(edge)) for edge in (*(points.min(axis=0) - margin), *(points.max(axis=0) + margin))]


def _search_part(picture: Grey, bounds: list[int], scale: float) -> list[Quad]:
    x0, y0, x1, y1 = bounds
    part = picture[y0:y1, x0:x1]
    return [quad + np.array([x0, y0], np.float32) for quad in find_lines(part, affordable(part, scale))]


def affordable(picture: Grey, scale: float) -> float:
    return float(min(scale, (LARGEST_SEARCH / picture.size) ** 0.5))
