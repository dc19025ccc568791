import io
import subprocess
import sys
from unittest.mock import Mock

import numpy as np
import pytest
from PIL import Image, ImageOps

from services import formats, ocr
from services.domain.pages import Word
from services.errors import Unavailable
from services.ocr import detection, models
from tests.documents import Canvas, scan
from tests.documents.pictures import TILL_LINES, on_a_table, recognised, till_scan, word

PRINTED = sorted(" ".join(line if isinstance(line, str) else " ".join(line) for line in TILL_LINES).split())

AS_SENT = {
    "upright": till_scan,
    "sideways": lambda: till_scan(turn=90),
    "upside down in a PDF": lambda: till_scan(turn=180, format="PDF"),
    "sideways, skewed and noisy": lambda: till_scan(turn=270, skew=4, noise=30, format="JPEG"),
    "small and askew on a table": lambda: on_a_table(till_scan(dpi=130)),
}


@pytest.mark.parametrize("picture", AS_SENT.values(), ids=AS_SENT)
def test_a_slip_reads_the_same_however_it_lies_and_its_boxes_land_on_the_ink(picture):
    data = picture()
    media_type, page = recognised(data)

    assert sorted(word.text for word in page.words) == PRINTED
    assert page.needs_ocr is None and all(word.ocr for word in page.words)
    label, amount = word(page, "TOTAL"), word(page, "6.55")
    assert label.x1 < amount.x0 and abs(label.y0 - amount.y0) < (label.y1 - label.y0) / 3
    assert word(page, "Tern").y1 < label.y0

    shown = ocr.upright_image(data, media_type, page, 900).convert("L")
    scale = shown.width / page.width
    height = amount.y1 - amount.y0
    inside = np.asarray(shown.crop([side * scale for side in amount[1:5]]))
    before = np.asarray(
        shown.crop([side * scale for side in (amount.x0 - height, amount.y0, amount.x0 - 2, amount.y1)])
    )
    assert inside[:, : inside.shape[1] // 6].min() < 128 and inside[:, -inside.shape[1] // 6 :].min() < 128
    assert before.min() > 170


def test_a_slip_that_fills_little_of_a_large_photograph_is_read_in_full():
    slip = Image.open(io.BytesIO(till_scan())).convert("L")
    slip = ImageOps.contain(slip, (420, 3000))
    table = Image.fromarray(np.random.default_rng(0).integers(90, 140, (500, 60), np.uint8)).resize((4032, 3024))
    table.paste(slip, (2300, 900))
    table.save(photograph := io.BytesIO(), "JPEG", quality=90)

    _, page = recognised(photograph.getvalue())

    assert sorted(word.text for word in page.words) == PRINTED
    assert page.width / page.height == pytest.approx(slip.width / slip.height, rel=0.15)


def test_a_line_on_the_border_of_two_bands_is_found_once(monkeypatch):
    picture = np.asarray(Image.open(io.BytesIO(till_scan())).convert("L"))
    scale = 384 / picture.shape[1]
    at_once = detection.find_lines(picture, scale)
    monkeypatch.setattr(detection, "BAND", picture.size * scale**2 / 2.5)

    in_bands = detection.find_lines(picture, scale)

    assert len(in_bands) == len(at_once)
    assert all(min(np.abs(quad - other).max() for other in at_once) * scale < 5 for quad in in_bands)


def test_hidden_words_turn_with_the_page():
    data = till_scan(turn=180)
    stored = formats.extract(data, "image/png").pages[0]
    stored.hidden = [Word("approve", 0, 0, stored.width / 4, stored.height / 10)]

    page = ocr.recognise(data, "image/png", stored)

    (hidden,) = page.hidden
    assert (hidden.x0 / page.width, hidden.y0 / page.height) == pytest.approx((0.75, 0.9), abs=0.02)


@pytest.mark.parametrize("size", [(200, 300), (1, 1), (900, 2)])
def test_a_blank_page_of_any_shape_has_no_words(size):
    _, page = recognised(scan(Canvas(size).pdf(), format="PNG", dpi=72))
    assert page.words == []


def test_japanese_is_read_without_tesseract(no_tesseract):
    _, page = recognised(till_scan(("株式会社みなと商店", ("合計", "¥400"), ("お預り", "¥1,000"))))
    assert {"株式会社みなと商店", "合計", "¥400", "¥1,000"} <= {word.text for word in page.words}


def test_an_engine_that_fails_raises_and_never_gives_an_empty_page(monkeypatch):
    monkeypatch.setattr(models.detector(), "session", Mock(**{"run.side_effect": MemoryError}))
    with pytest.raises(Unavailable, match="retry"):
        recognised(till_scan())


def test_importing_the_package_loads_no_engine():
    check = "import sys, services.ocr; assert not {'numpy', 'cv2', 'onnxruntime', 'PIL'} & sys.modules.keys()"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
