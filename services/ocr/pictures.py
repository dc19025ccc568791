"""A page's pixels, as stored and upright."""

import numpy as np
from PIL import Image

from services import formats
from services.domain.pages import Page
from services.ocr.models import Grey

READING_SIDE = 2400  # an A4 page at 200 dots an inch


def stored(data: bytes, media_type: str, page: Page, longest_side: int = READING_SIDE) -> Grey:
    return np.asarray(formats.render(data, media_type, page.number, longest_side).convert("L"))


def upright(data: bytes, media_type: str, page: Page, longest_side: int) -> Image.Image:
    if page.corners is None:
        return formats.render(data, media_type, page.number, longest_side)
    corners = np.array(page.corners)
    share = min(1.0, float(np.ptp(corners, axis=0).min()))
    picture = formats.render(data, media_type, page.number, round(longest_side / max(share, 0.5)))
    corners *= picture.size
    longest = float(np.linalg.norm(np.roll(corners, 1, axis=0) - corners, axis=1).max())
    scale = min(longest_side, longest) / max(page.width, page.height)
    size = max(1, round(page.width * scale)), max(1, round(page.height * scale))
    return picture.transform(
        size, Image.Transform.PERSPECTIVE, _perspective(size, corners.tolist()), Image.Resampling.BICUBIC, 1, "white"
    )


def _perspective(size: tuple[int, int], corners: list[list[float]]) -> list[float]:
    import cv2

    frame = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32) * np.array(size, np.float32)
    return [float(x) for x in cv2.getPerspectiveTransform(frame, np.array(corners, np.float32)).flat[:8]]
