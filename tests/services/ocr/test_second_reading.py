import pytest

from services import formats, ocr
from services.domain.analysis import Analysis, Evidence, FieldValue, Reason
from services.domain.pages import Content, Page, Word
from services.ocr.doubts import WHOLE_PAGE
from services.ocr.opinions import settle
from services.ocr.recognition import Glyph
from tests.documents import Canvas, invoice_pdf, scan
from tests.documents.pictures import recognised, till_scan, word


@pytest.fixture(scope="module")
def slip():
    data = till_scan(turn=90, skew=3)
    return data, *recognised(data)


def misread(page, text, as_text):
    words = [each._replace(text=as_text, score=0.6) if each.text == text else each for each in page.words]
    return page.model_copy(update={"words": words})


def box_of(page, found):
    return found.x0 / page.width, found.y0 / page.height, found.x1 / page.width, found.y1 / page.height


def test_two_closer_readings_correct_a_weak_word_and_leave_the_rest(slip):
    data, media_type, page = slip
    total = word(page, "6.55")

    again = ocr.reread(data, media_type, misread(page, "6.55", "8.55"), [box_of(page, total)])

    assert word(again, "6.55").rival == "6.55"
    assert [each for each in again.words if each.text != "6.55"] == [each for each in page.words if each != total]


def test_without_tesseract_a_dispute_stays_open_and_the_page_is_still_read(slip, no_tesseract):
    data, media_type, page = slip
    again = ocr.reread(data, media_type, misread(page, "6.55", "8.55"), [box_of(page, word(page, "6.55"))])
    assert word(again, "6.55").rival == "8.55"


def test_a_line_that_the_first_reading_missed_is_added_once(slip):
    data, media_type, page = slip
    without = page.model_copy(update={"words": [each for each in page.words if each.text != "6.55"]})
    again = ocr.reread(data, media_type, without, [WHOLE_PAGE])
    assert sorted(each.text for each in again.words) == sorted(each.text for each in page.words)


def test_a_name_that_exists_only_in_a_picture_joins_the_text_layer():
    logo = scan(Canvas((220, 40)).text(10, 27, "Kestrel Bindery", size=20, bold=True).pdf(), format="PNG")
    canvas = Canvas(pdf=invoice_pdf(vendor=" "))
    canvas.page.insert_image((45, 30, 265, 70), stream=logo)
    data = canvas.pdf()
    content = formats.extract(data, "application/pdf")
    (region,) = ocr.regions_to_reread(content, Analysis(document_type="invoice", confidence=0), [])

    page = ocr.reread(data, "application/pdf", content.pages[0], [region.box])

    added = [each for each in page.words if each not in content.pages[0].words]
    assert [(each.text, each.ocr) for each in added] == [("Kestrel", True), ("Bindery", True)]
    assert added[0].x0 == pytest.approx(56, abs=3) and added[0].y0 < 50 < added[0].y1


@pytest.mark.parametrize(
    ("first_score", "closer", "closer_score", "by_tesseract", "expected"),
    [
        (0.7, "18.40", 0.99, "", ("18.40", "18.40")),
        (0.7, "18.40", 0.6, "16.40", ("18.40", "16.40")),
        (0.96, "16.40", 0.6, "18.40", ("18.40", "18.40")),
        (0.88, "16.40", 0.6, "18.40", ("18.40", "16.40")),
        (0.89, "18.40", 0.92, "", ("18.40", None)),
        (0.7, "18.40", 0.7, "18.40", ("18.40", None)),
        (0.95, "16.40", 0.8, "16.40", ("16.40", "18.40")),
        (0.7, "16.40", 0.8, "13.40", ("16.40", "18.40")),
    ],
)
def test_a_dissent_stands_unless_it_is_weak_and_outvoted(first_score, closer, closer_score, by_tesseract, expected):
    first = Word("18.40", 0, 0, 1, 1, score=first_score, ocr=True)
    settled = settle(
        first,
        [Glyph(letter, 0.5, closer_score) for letter in closer],
        [Glyph(letter, 0.5, 0.7) for letter in by_tesseract],
    )
    assert (settled.text, settled.rival) == expected


@pytest.mark.parametrize(("text", "rival"), [("TERN", "TERN"), ("7304", None)])
def test_a_wild_guess_by_tesseract_holds_up_a_number_but_not_a_word(text, rival):
    first = Word(text, 0, 0, 1, 1, score=0.7, ocr=True)
    closer, guess = [Glyph(letter, 0.5, 0.86) for letter in text], [Glyph(letter, 0.5, 0.1) for letter in "Lkm"]
    assert settle(first, closer, guess).rival == rival


@pytest.mark.parametrize(
    ("score", "code", "expected"),
    [
        (0.7, "low_confidence", [(0.1, 0.1, 0.3, 0.2)]),
        (0.7, "totals_mismatch", [(0.1, 0.1, 0.3, 0.2)]),
        (0.7, "missing_field", [WHOLE_PAGE]),
        (0.7, "duplicate", []),
        (1.0, "low_confidence", []),
    ],
)
def test_only_a_doubt_that_a_second_look_can_settle_asks_for_one(score, code, expected):
    words = [Word("18.40", 10, 10, 30, 20, score=score, ocr=True)]
    page = Page(number=1, width=100, height=100, kind="scan", words=words)
    evidence = Evidence(text="18.40", page=1, box=(0.1, 0.1, 0.3, 0.2))
    total = FieldValue(value="18.40", confidence=0.5, source="ocr", evidence=evidence)
    analysis = Analysis(document_type="receipt", confidence=0.5, fields={"total": total})

    regions = ocr.regions_to_reread(Content(pages=[page]), analysis, [Reason(code=code, field="total", message="")])

    assert [region.box for region in regions] == expected
