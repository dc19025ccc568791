import io

import pillow_heif
import pytest
from PIL import Image

from services import formats
from services.formats.media import TIFF
from tests.services.formats.contents import content_of

pillow_heif.register_heif_opener()


def saved(image, format, **options):
    buffer = io.BytesIO()
    image.save(buffer, format, **options)
    return buffer.getvalue()


def rendered(data, page=1, side=1000):
    return formats.render(data, formats.admit(data, "picture"), page, side)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF"])
def test_a_photo_is_turned_as_its_exif_says(format):
    image, exif = Image.new("RGB", (128, 64), "white"), Image.Exif()
    image.paste("black", (0, 0, 32, 32))
    exif[0x0112] = 6
    data = saved(image, format, exif=exif.tobytes())
    (page,) = content_of(data).pages
    assert (page.width, page.height, page.needs_ocr) == (64, 128, "no_text")
    assert rendered(data).size == (64, 128)
    assert max(rendered(data).getpixel((56, 8))) < 40


def test_a_picture_shrinks_but_never_grows():
    data = saved(Image.new("L", (400, 200)), "JPEG")
    assert (rendered(data, side=90).size, rendered(data, side=900).size) == ((90, 45), (400, 200))


@pytest.mark.parametrize("format", ["JPEG", "PNG", "PDF"])
def test_a_page_can_be_had_in_grey(format):
    data = saved(Image.new("RGB", (400, 200), "red"), format)
    picture = formats.render(data, formats.admit(data, "picture"), 1, 100, "L")
    assert (picture.mode, picture.size) == ("L", (100, 50))
    assert picture.getpixel((50, 25)) == pytest.approx(76, abs=3)


def test_transparency_is_white_and_sixteen_bits_keep_their_grey():
    assert rendered(saved(Image.new("RGBA", (9, 9)), "PNG")).getpixel((0, 0)) == (255, 255, 255)
    assert rendered(saved(Image.new("I;16", (9, 9), 0x4000), "PNG")).getpixel((0, 0)) == (64, 64, 64)


def test_a_fax_gets_square_pixels():
    assert rendered(saved(Image.new("1", (200, 100)), "TIFF", dpi=(200, 100))).size == (200, 200)


def test_a_tiff_has_pages_that_can_be_split_off():
    first, *others = (Image.new("L", (20, 30), level) for level in (10, 20, 30))
    batch = saved(first, "TIFF", save_all=True, append_images=others)
    _, part = formats.select_pages(batch, TIFF, [[1], [2, 3]])
    assert [part] == list(formats.select_pages(batch, TIFF, [[2, 3]]))
    assert [rendered(part, page.number).getpixel((0, 0))[0] for page in formats.extract(part, TIFF).pages] == [20, 30]
