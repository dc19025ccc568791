"""Words from pictures. Importing this package is cheap: the engines load on first use."""

from typing import TYPE_CHECKING

from services.domain.analysis import Box
from services.domain.pages import Page
from services.ocr.doubts import regions_to_reread

if TYPE_CHECKING:
    from PIL.Image import Image

__all__ = ["recognise", "regions_to_reread", "reread", "upright_image"]


def recognise(data: bytes, media_type: str, page: Page) -> Page:
    """The first reading: the page straightened, with its words. Raises `Unavailable` if an engine fails."""
    from services.ocr.first_reading import read_page

    return read_page(data, media_type, page)


def reread(data: bytes, media_type: str, page: Page, boxes: list[Box]) -> Page:
    """The page with a second reading of these regions merged in."""
    from services.ocr.second_reading import read_regions

    return read_regions(data, media_type, page, boxes)


def upright_image(data: bytes, media_type: str, page: Page, longest_side: int) -> "Image":
    """The picture on which the page's evidence boxes land."""
    from services.ocr.pictures import upright

    return upright(data, media_type, page, longest_side)
