"""Pictures and embedded files inside Word and Excel files. They are not read, so a person is told of them."""

import re
import zipfile
from typing import NamedTuple

from services.domain.analysis import Reason
from services.domain.pages import Content
from services.errors import Refused
from services.formats.markup import Element, attributes
from services.formats.refusals import empty, unsupported

POINTS = {"pt": 1.0, "pc": 12.0, "in": 72.0, "cm": 72 / 2.54, "mm": 7.2 / 2.54, "px": 0.75}
EMUS_A_POINT = 12_700
LENGTH = re.compile(rf"(\d+\.?\d*|\.\d+)({'|'.join(POINTS)})")
FOLDERS = re.compile(r"(word|xl)/(media|embeddings)/.|Pictures/.")


class Picture(NamedTuple):
    """As large as it is shown, in points."""

    width: float
    height: float

    def may_be_a_document(self) -> bool:
        """A till receipt or a screenshot may be. A logo, a stamp, a QR code or a banner is not."""
        return self.height >= 6 * POINTS["cm"] and self.width * self.height >= 50 * POINTS["cm"] ** 2


LOGO, DOCUMENT = Picture(120, 40), Picture(450, 640)
"""For a picture whose size is not stated or says nothing."""
USUAL_CELL = Picture(64, 15)


def of_extent(extent: Element) -> Picture:
    return Picture(*(float(extent.get(axis, 0)) / EMUS_A_POINT for axis in ("cx", "cy")))


def of_cells(columns: float, rows: float) -> Picture:
    return Picture(max(columns, 1) * USUAL_CELL.width, max(rows, 1) * USUAL_CELL.height)


def of_lengths(element: Element) -> Picture:
    """From lengths such as `4.5cm`, as attributes or in a style."""
    own = attributes(element)
    own |= dict(re.findall(r"([\w-]+):\s*([^;]+)", own.get("style", "")))
    lengths = (LENGTH.match(own.get(side, "")) for side in ("width", "height"))
    return Picture(*(float(length[1]) * POINTS[length[2]] if length else 0 for length in lengths))


def any_in(package: zipfile.ZipFile) -> bool:
    return any(map(FOLDERS.match, package.namelist()))


def nothing_to_read(filename: str, lack: str, *, has_pictures: bool) -> Refused:
    if has_pictures:
        cause = f"{filename} holds only a picture, and pictures inside Word and Excel files are not read."
        return unsupported(cause, "Save it as PDF and send that.")
    return empty(f"{filename} {lack}.")


def noted(content: Content, pictures: list[Picture]) -> Content:
    page = content.pages[0]
    page.images = [(0, 0, min(1, width / page.width), min(1, height / page.height)) for width, height in pictures]
    if any(picture.may_be_a_document() for picture in pictures):
        message = (
            "The file holds a large picture or an embedded file, which was not read. "
            "If that is the document, save it as PDF and send it again."
        )
        content.findings.append(Reason(code="unread_picture", message=message))
    return content
