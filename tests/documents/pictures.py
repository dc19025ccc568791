"""Pictures that need OCR, and the reading of them."""

import io

from PIL import Image

from services import formats, ocr
from tests.documents.canvas import scan
from tests.documents.korean import slip_pdf

TILL_LINES = (
    "Tern Harbour Grocers Ltd",
    "27 Quay Street, Whitby",
    ("17 Mar 2026", "14:05"),
    ("Oat biscuits", "2.40"),
    ("Green tea", "4.15"),
    ("TOTAL", "6.55"),
    ("Cash", "10.00"),
    ("Change", "3.45"),
    "Thank you for shopping with us",
)


def till_scan(lines=TILL_LINES, **options):
    return scan(slip_pdf(*lines), **{"format": "PNG", "dpi": 200, **options})


def on_a_table(picture, *, angle=8, size=(1800, 2400)):
    """A JPEG of the slip lying askew on a dark table, far from the camera."""
    slip = Image.open(io.BytesIO(picture)).convert("RGBA").rotate(angle, Image.Resampling.BICUBIC, expand=True)
    table = Image.new("RGB", size, (96, 64, 40))
    table.paste(slip, (size[0] // 2, size[1] // 3), slip)
    buffer = io.BytesIO()
    table.save(buffer, "JPEG")
    return buffer.getvalue()


def recognised(data):
    """The media type, and the first page after its first reading."""
    media_type = formats.admit(data, "upload")
    return media_type, ocr.recognise(data, media_type, formats.extract(data, media_type).pages[0])


def word(page, text):
    return next(word for word in page.words if word.text == text)
