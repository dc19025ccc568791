import numpy as np
import pytest

from services.ocr import pace
from services.ocr.detection import rectangle
from services.ocr.lines import Line
from services.ocr.recognition import Glyph
from services.ocr.spelling import as_meant
from tests.documents import Canvas, scan
from tests.documents.pictures import recognised, word

IMPRINT = "Tern Harbour Supplies Ltd is registered in England. VAT registration GB 417 3058 12"


@pytest.fixture(scope="module")
def page():
    canvas = Canvas()
    canvas.text(40, 50, "R E C E I V E D", size=11)
    canvas.text(40, 70, "17  MARCH  2026", size=11)
    canvas.text(400, 100, "Fittings", size=14)
    for row, (label, value) in enumerate([("Invoice number:", "TH2500018"), ("Customer:", "Kestrel")]):
        canvas.text(360, 130 + 14 * row, label, size=9)
        canvas.text(555, 130 + 14 * row, value, size=9, align="right")
    canvas.text(40, 180, IMPRINT, size=7)
    return recognised(scan(canvas.pdf(), format="JPEG", dpi=200, noise=20))[1]


def test_narrow_and_small_print_under_a_wide_stamp_loses_no_character(page):
    text = " ".join(each.text for each in page.words)
    assert "TH2500018" in text.split() and IMPRINT in text


def test_words_are_as_high_as_their_type_is_large(page):
    large, usual, small = (each.y1 - each.y0 for each in (word(page, text) for text in ("Fittings", "Kestrel", "Ltd")))
    assert (large / usual, small / usual) == pytest.approx((14 / 9, 7 / 9), rel=0.15)


@pytest.mark.parametrize(
    ("quick", "close", "doubted"),
    [("RE770018", "RE7700018", False), ("RE7700018", "RE770018", False), ("RE7700018", "RE7700013", True)],
)
def test_of_two_readings_the_fuller_is_kept_and_a_disputed_digit_doubted(monkeypatch, quick, close, doubted):
    def read_line(strip, lens):
        return [Glyph(character, 0, 0.99) for character in (quick if lens == pace.ROOMY else close)]

    monkeypatch.setattr(pace, "read_line", read_line)
    line = Line(rectangle(0, 0, 900, 20), np.zeros((20, 900), np.uint8))
    pace.read_lines([line])
    assert (len(line.glyphs), min(glyph.score for glyph in line.glyphs) < pace.CLEAR) == (9, doubted)


@pytest.mark.parametrize(
    ("seen", "meant"),
    [("S.r.I.", "S.r.l."), ("Nr.1", "Nr.1"), ("INVO1CE", "INVOICE"), ("03.04..2026", "03.04.2026"),
     ("テス卜", "テスト"), ("セット一式", "セット一式")],
)  # fmt: skip
def test_look_alikes_are_told_by_their_neighbours(seen, meant):
    assert as_meant(seen) == meant
