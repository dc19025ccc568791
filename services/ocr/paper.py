"""Dark print on clean white paper, which is all that Tesseract reads well."""

import cv2
import numpy as np
from numpy.typing import NDArray

from services.ocr.detection import resized
from services.ocr.models import Grey

Mask = NDArray[np.bool_]

STRIP_HEIGHT = 48
BORDER = 8
INK = 150
FAINT_RULE = 225
SPECK = 0.3  # of a strip's height: ink that reaches no further in from its edge belongs to the next line


def evenly_lit(picture: Grey, line_height: float) -> Grey:
    """Divide out shadows, tints and folds."""
    size = max(3, round(line_height * 0.6)) | 1
    ground = cv2.blur(cv2.morphologyEx(picture, cv2.MORPH_CLOSE, _block(size, size)), (size, size))
    return np.asarray(cv2.divide(picture, np.maximum(ground, 1), scale=255), np.uint8)


def ink_of(picture: Grey) -> Mask:
    return np.asarray(cv2.threshold(picture, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1], bool)


def is_negative(strip: Grey) -> bool:
    """Light print on a dark ground."""
    dark = ink_of(strip)
    return bool(dark.mean() > 0.55 and dark[[0, -1]].mean() > 0.6)


def ruled_lines(lit: Grey, line_height: float) -> Mask:
    """A form's grid. An upright stroke counts only if it meets a long level one: stacked letters do not."""
    marks = lit < FAINT_RULE
    level = _runs(marks, round(4 * line_height), 1)
    level &= ~_grown(_runs(level, 1, round(line_height / 3)))  # a band or a row of bold print is no rule
    upright = _runs(marks, 1, round(1.1 * line_height))
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(upright.astype(np.uint8))
    meeting = np.unique(labels[upright & _grown(level)])
    thin = [label for label in meeting if boxes[label, cv2.CC_STAT_WIDTH] < boxes[label, cv2.CC_STAT_HEIGHT] / 5]
    return _grown(level | np.isin(labels, thin))


def _runs(mask: Mask, width: int, height: int) -> Mask:
    return np.asarray(cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, _block(width | 1, height | 1)), bool)


def _grown(mask: Mask, size: int = 3) -> Mask:
    return np.asarray(cv2.dilate(mask.astype(np.uint8), _block(size, size)), bool)


def cleaned(strip: Grey) -> Grey:
    """One line at a standard height, in full contrast, without the tips of its neighbours."""
    strip = resized(strip, max(8, round(strip.shape[1] * STRIP_HEIGHT / strip.shape[0])), STRIP_HEIGHT)
    lit = evenly_lit(255 - strip if is_negative(strip) else strip, STRIP_HEIGHT)
    dark = ink_of(lit)
    if dark.all() or not dark.any():
        return lit
    black, white = np.percentile(lit[dark], 15), np.percentile(lit[~dark], 35)
    clean: Grey = (np.clip((lit - black) / max(white - black, 25), 0, 1) * 255).astype(np.uint8)
    _, labels, boxes, _ = cv2.connectedComponentsWithStats((clean < INK).astype(np.uint8))
    tops, heights = boxes[:, cv2.CC_STAT_TOP], boxes[:, cv2.CC_STAT_HEIGHT]
    stray = ((tops == 0) | (tops + heights == STRIP_HEIGHT)) & (heights < SPECK * STRIP_HEIGHT)
    clean[_grown(stray[labels], 5)] = 255
    return clean


def framed(strip: Grey, stretch: float = 1) -> Grey:
    """Crop to the print, as Tesseract's training lines were, and add a narrow border."""
    rows = np.flatnonzero((strip < INK).any(axis=1))
    if len(rows) and rows[-1] - rows[0] > STRIP_HEIGHT / 3:
        strip = strip[rows[0] : rows[-1] + 1]
    strip = resized(strip, max(8, round(strip.shape[1] * stretch)), strip.shape[0])
    return np.pad(strip, BORDER, constant_values=255)


def _block(width: int, height: int) -> Grey:
    return np.ones((height, width), np.uint8)
