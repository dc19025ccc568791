"""Drawing PDFs, and putting them through a scanner or a camera. The same arguments give the same bytes."""

import io
import random
from functools import cache

import pymupdf
from PIL import Image, ImageChops

A4 = (595, 842)
BLACK = (0, 0, 0)
font = cache(pymupdf.Font)


class Canvas:
    """`page` is the PyMuPDF page being drawn, for whatever `text`, `rule` and `box` do not cover."""

    def __init__(self, size=A4, pdf=None):
        self.size = size
        self.document = pymupdf.open(stream=pdf) if pdf else pymupdf.open()
        self.page = self.document[0] if pdf else self.new_page()

    def new_page(self):
        self.page = self.document.new_page(width=self.size[0], height=self.size[1])
        return self.page

    def text(self, x, y, text, *, size=10, bold=False, align="left", color=BLACK, render_mode=0, opacity=1):
        """`y` is the baseline. `x` is the left edge, the right edge or the centre."""
        face = font("korea" if any(ord(letter) > 0x2FFF for letter in text) else "hebo" if bold else "helv")
        x -= face.text_length(text, size) * {"left": 0, "centre": 0.5, "right": 1}[align]
        writer = pymupdf.TextWriter(self.page.rect)
        writer.append((x, y), text, font=face, fontsize=size)
        writer.write_text(self.page, color=color, render_mode=render_mode, opacity=opacity)
        return self

    def rule(self, x0, y0, x1, y1, color=(0.4, 0.4, 0.4)):
        self.page.draw_line((x0, y0), (x1, y1), color=color, width=0.5)
        return self

    def box(self, x0, y0, x1, y1, *, fill=None, color=None, opacity=1):
        self.page.draw_rect((x0, y0, x1, y1), fill=fill, color=color, width=0.5, fill_opacity=opacity)
        return self

    def pdf(self):
        self.document.subset_fonts()
        return self.document.tobytes(garbage=3, deflate=True, no_new_id=True)


def merge(*pdfs):
    document = pymupdf.open()
    for pdf in pdfs:
        document.insert_pdf(pymupdf.open(stream=pdf))
    return document.tobytes(no_new_id=True)


def scan(pdf, *, format="PDF", dpi=150, turn=0, skew=0.0, noise=0):
    """`pdf` as grey pictures: a PDF or TIFF of all its pages, or a PNG, JPEG or WEBP of the first.

    `turn` and `skew` are degrees anticlockwise; `noise` is the greatest change to a pixel, of 255.
    """
    pictures = [_picture(page, dpi, turn + skew, noise) for page in pymupdf.open(stream=pdf)]
    if format != "PDF":
        more = {"save_all": True, "append_images": pictures[1:]} if format == "TIFF" else {}
        return _encode(pictures[0], format, dpi=(dpi, dpi), **more)
    document = pymupdf.open()
    for picture in pictures:
        page = document.new_page(width=picture.width * 72 / dpi, height=picture.height * 72 / dpi)
        page.insert_image(page.rect, stream=_encode(picture, "JPEG", quality=70))
    return document.tobytes(no_new_id=True)


def photo(pdf, *, dpi=150):
    """A JPEG as a phone saves it: stored sideways, with an EXIF tag that turns it upright."""
    exif = Image.Exif()
    exif[0x0112] = 6
    return _encode(_picture(pymupdf.open(stream=pdf)[0], dpi, 90, 0), "JPEG", exif=exif)


def _picture(page, dpi, angle, noise):
    pixmap = page.get_pixmap(dpi=dpi, colorspace=pymupdf.csGRAY)
    picture = Image.frombytes("L", (pixmap.width, pixmap.height), pixmap.samples)
    picture = picture.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    if noise:
        grain = Image.frombytes("L", picture.size, random.Random(0).randbytes(picture.width * picture.height))
        picture = ImageChops.subtract(picture, grain.point(lambda level: level * noise // 255))
    return picture


def _encode(picture, format, **options):
    buffer = io.BytesIO()
    picture.save(buffer, format, **options)
    return buffer.getvalue()
