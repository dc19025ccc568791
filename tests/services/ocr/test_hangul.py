import io

import numpy as np
import pytest
from PIL import Image

from services.errors import Unavailable
from services.ocr import tesseract
from services.ocr.hangul.voting import vote
from services.ocr.recognition import Glyph, text_of
from services.reading.page.spans import CLEAR_SCORE
from tests.documents import Canvas, scan
from tests.documents.korean import tax_invoice_pdf
from tests.documents.pictures import recognised, till_scan

SLIP = (
    ("상호: 달빛서점",),
    ("거래일시: 2026-03-17",),
    ("부   가   세", "400"),
    ("합          계", "4,400"),
    ("받은금액", "5,000"),
)


def rows_of(page):
    rows = []
    for word in sorted(page.words, key=lambda word: word.y0 + word.y1):
        if not rows or (word.y0 + word.y1) / 2 > rows[-1][0].y1:
            rows.append([])
        rows[-1].append(word)
    return ["".join(word.text for word in sorted(row, key=lambda word: word.x0)) for row in rows]


def test_an_upside_down_korean_slip_is_read_with_no_setting():
    _, page = recognised(till_scan(SLIP, turn=180))
    assert rows_of(page) == ["".join(line).replace(" ", "") for line in SLIP]


def test_a_skewed_form_is_read_between_its_ruled_lines():
    form = Canvas(pdf=tax_invoice_pdf())
    form.page.set_cropbox((0, 20, 595, 227))  # down to the sums: the items would only take longer
    _, page = recognised(scan(form.pdf(), format="JPEG", dpi=170, skew=1.5, noise=20))
    text = " ".join(rows_of(page))
    for printed in ("전자세금계산서", "20260317-41000027-7c30a915", "214-87-40937", "(주)가온누리상사", "630,000"):
        assert printed in text
    assert "작성일자공급가액세액" in text


def test_digits_amid_hangul_and_a_row_in_double_height_are_read():
    lines = (("서울 마포구 새터로 315",), ("납부기한 2026년 2월 28일",), ("할인금액", "1,500"), ("받을금액", "51,500"))
    picture = Image.open(io.BytesIO(till_scan(lines)))
    top, bottom = (round(points * 200 / 72) for points in (68, 84))  # of the last row
    row = picture.crop((0, top, picture.width, bottom))
    picture.paste(row.resize((row.width, 2 * row.height)), (0, top))
    picture.save(saved := io.BytesIO(), "PNG")
    assert rows_of(recognised(saved.getvalue())[1]) == ["".join(line).replace(" ", "") for line in lines]


def test_without_tesseract_a_korean_page_says_how_to_install_it(no_tesseract):
    with pytest.raises(Unavailable, match="apt install tesseract-ocr tesseract-ocr-kor"):
        recognised(till_scan(SLIP))


@pytest.mark.parametrize("script", ["kill -SEGV $$", "while :; do :; done", "exit 0"], ids=["crash", "hang", "silence"])
def test_a_tesseract_that_fails_raises(script, install_tesseract, monkeypatch):
    install_tesseract(script)
    monkeypatch.setattr(tesseract, "TIMEOUT_SECONDS", 0.5)
    with pytest.raises(Unavailable, match="Tesseract"):
        tesseract.read_lines([np.full((48, 200), 255, np.uint8)], "kor")


def reading(text, score=0.95):
    """Evenly spaced characters. `_` leaves a place empty."""
    return [Glyph(letter, (place + 0.5) / len(text), score) for place, letter in enumerate(text) if letter != "_"]


@pytest.mark.parametrize(
    ("rapid", "by_tesseract", "expected"),
    [
        ("合_:48,500", ["합계:46,500", "합계:46,500"], "합계: 48,500"),
        ("__:512,000", ["합계:_12,000", "합계:_12,000"], "합계: 512,000"),
        ("___2026-03_", ["매출일2026-035", "매출일2026-035"], "매출일2026-03"),
        ("0__", ["이마을", "0마을"], "이마을"),
        ("____", ["받은금액", "받은금액", "받을금액"], "받은금액"),
        ("____", ["공급가맥", "공급가맥"], "공급가액"),
        ("[__12026-03-17", ["[판매12026-03-17", "[판매12026-03-17"], "[판매] 2026-03-17"),
    ],
)
def test_the_vote_takes_hangul_from_tesseract_and_numbers_from_rapidocr(rapid, by_tesseract, expected):
    glyphs = vote(reading(rapid, 0.99), [reading(text) for text in by_tesseract], aspect=0.6 * len(rapid))
    assert text_of(glyphs) == expected


@pytest.mark.parametrize(
    ("by_tesseract", "stated", "is_sure"),
    [
        (["달빛서점", "달빛서점", "달빛서점"], 0.8, True),
        (["달빛서점", "달빛서점", "달빚서점"], 0.99, False),
        (["달_서점", "달_서점", "달빛서점"], 0.99, False),
    ],
)
def test_a_word_is_sure_only_if_every_reading_agrees(by_tesseract, stated, is_sure):
    glyphs = vote([], [reading(text, stated) for text in by_tesseract], aspect=4)
    assert (min(glyph.score for glyph in glyphs) >= CLEAR_SCORE) == is_sure
