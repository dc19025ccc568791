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
    marks = (lit < 225).astype(np.uint8)
    level = cv2.morphologyEx(marks, cv2.MORPH_OPEN, _block(round(4 * line_height) | 1, 1))
    level &= ~cv2.dilate(cv2.morphologyEx(level, cv2.MORPH_OPEN, _block(1, round(line_height / 3) | 1)), _block(3, 3))
    upright = cv2.morphologyEx(marks, cv2.MORPH_OPEN, _block(1, round(1.1 * line_height) | 1))
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(upright)
    meeting = np.unique(labels[(upright & cv2.dilate(level, _block(3, 3))) > 0])
    thin = [label for label in meeting if boxes[label, cv2.CC_STAT_WIDTH] < boxes[label, cv2.CC_STAT_HEIGHT] / 5]
    return np.asarray(cv2.dilate(level | np.isin(labels, thin).astype(np.uint8), _block(3, 3)), bool)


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
    clean[cv2.dilate(stray[labels].astype(np.uint8), _block(5, 5)) > 0] = 255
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
