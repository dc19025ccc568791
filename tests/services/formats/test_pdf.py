import io

import pymupdf
import pytest
from PIL import Image

from services import formats
from services.domain.pages import Word
from services.errors import NotFound
from services.formats.media import PDF
from services.formats.pdf.garbled import is_garbled
from tests.documents import Canvas, invoice_pdf, merge, scan

INVOICE = invoice_pdf()
WHITE, NAVY = (1, 1, 1), (0, 0, 0.3)
AREA = (90, 480, 300, 510)


def page_of(data):
    return formats.extract(data, PDF).pages[0]


def texts(words):
    return [word.text for word in words]


def picture(colour):
    buffer = io.BytesIO()
    Image.new("RGBA", (70, 10), colour).save(buffer, "PNG")
    return buffer.getvalue()


def write(canvas, **style):
    return canvas.text(100, 500, "987.65", **style)


def with_picture(canvas, colour):
    canvas.page.insert_image(AREA, stream=picture(colour))
    return canvas


def clipped(canvas):
    stream = write(canvas).page.get_contents()[-1]
    canvas.document.update_stream(stream, b"q 0 0 5 5 re W n " + canvas.document.xref_stream(stream) + b" Q")


HIDDEN = {
    "not painted": lambda canvas: write(canvas, render_mode=3),
    "transparent": lambda canvas: write(canvas, opacity=0.01),
    "white on white": lambda canvas: write(canvas, color=(0.99, 0.99, 0.99)),
    "dark on dark": lambda canvas: write(canvas.box(*AREA, fill=NAVY), color=NAVY),
    "black on a black picture": lambda canvas: write(with_picture(canvas, "black")),
    "under a box": lambda canvas: write(canvas).box(*AREA, fill=WHITE),
    "under a picture": lambda canvas: with_picture(write(canvas), "white"),
    "pasted over": lambda canvas: write(canvas).box(*AREA, fill=WHITE).text(100, 500, "111.11"),
    "tiny": lambda canvas: write(canvas, size=1),
    "off the page": lambda canvas: canvas.text(100, -40, "987.65"),
    "clipped": clipped,
}
SHOWN = {
    "white on dark": lambda canvas: write(canvas.box(*AREA, fill=NAVY), color=WHITE),
    "white on a dark picture": lambda canvas: write(with_picture(canvas, "navy"), color=WHITE),
    "light grey": lambda canvas: write(canvas, color=(0.82, 0.82, 0.82)),
    "highlighted": lambda canvas: write(canvas).box(*AREA, fill=(1, 1, 0), opacity=0.4),
    "under a clear picture": lambda canvas: with_picture(write(canvas), (0, 0, 0, 0)),
    "small print": lambda canvas: write(canvas, size=4),
    "printed twice for bold": lambda canvas: write(canvas).text(100.3, 500, "987.65"),
    "in two fonts": lambda canvas: canvas.text(100, 500, "987.", bold=True).text(119.46, 500, "65"),
}


@pytest.mark.parametrize("way", HIDDEN)
def test_text_that_a_person_cannot_see_is_kept_apart(way):
    canvas = Canvas(pdf=INVOICE)
    HIDDEN[way](canvas)
    page = page_of(canvas.pdf())
    assert texts(page.hidden) == ([] if way == "clipped" else ["987.65"])
    assert [text for text in texts(page.words) if text != "111.11"] == texts(page_of(INVOICE).words)
    assert ("111.11" in texts(page.words)) == (way == "pasted over")


@pytest.mark.parametrize("way", SHOWN)
def test_text_that_a_person_can_see_counts_once(way):
    canvas = Canvas(pdf=INVOICE)
    SHOWN[way](canvas)
    page = page_of(canvas.pdf())
    assert (texts(page.words).count("987.65"), page.hidden) == (1, [])


def test_an_invisible_digit_does_not_join_a_visible_amount():
    page = page_of(Canvas().text(94.44, 500, "1", color=WHITE).text(100, 500, "19.00").pdf())
    assert (texts(page.words), texts(page.hidden)) == (["19.00"], ["1"])


def ligature(glyph, spelled):
    return f"/Span<</ActualText ({spelled})>> BDC ({glyph}) Tj EMC"


def words_drawn_by(operators):
    document = pymupdf.open()
    page = document.new_page()
    page.insert_text((0, 0), " ")
    document.update_stream(page.get_contents()[0], f"BT /helv 10 Tf 50 700 Td {operators} ET".encode())
    return page_of(document.tobytes()).words


@pytest.mark.parametrize(("spelled", "word"), [("ffi", "Office"), ("f00", "Ofce")])
def test_a_ligature_that_is_spelled_out_loses_no_letter_and_moves_no_line(spelled, word):
    words = words_drawn_by(f"(The O) Tj {ligature('f', spelled)} (ce) Tj 0 -12 Td (Mill Lane) Tj 0 -12 Td (Leeds) Tj")
    assert [(word.text, round(word.y0 - words[0].y0)) for word in words] == [
        ("The", 0),
        (word, 0),
        ("Mill", 12),
        ("Lane", 12),
        ("Leeds", 24),
    ]


def test_a_ligature_at_the_end_of_a_word_keeps_its_point_and_the_space_after_it():
    assert texts(words_drawn_by(f"(Konto-) Tj {ligature('N', 'Nr.')} ( 4410) Tj")) == ["Konto-Nr.", "4410"]


def test_filled_fields_and_visible_notes_count():
    canvas, field = Canvas(), pymupdf.Widget()
    field.field_type, field.field_name, field.field_value = pymupdf.PDF_WIDGET_TYPE_TEXT, "total", "119.00"
    field.rect, field.text_fontsize = pymupdf.Rect(AREA), 10
    canvas.page.add_widget(field)
    canvas.page.add_freetext_annot((50, 50, 200, 80), "Paid")
    canvas.page.add_freetext_annot((50, 90, 200, 120), "Secret").set_flags(pymupdf.PDF_ANNOT_IS_HIDDEN)
    data = canvas.document.tobytes()
    assert sorted(texts(page_of(data).words)) == ["119.00", "Paid"]
    assert "119.00" in texts(page_of(*formats.select_pages(data, PDF, [[1]])).words)


@pytest.mark.parametrize(
    ("drawn", "rotate", "top_left"), [(90, 90, None), (90, 0, (0, 1)), (180, 0, (1, 1)), (270, 0, (1, 0))]
)
def test_a_sideways_page_reads_as_an_upright_one(drawn, rotate, top_left):
    canvas = Canvas((842, 595) if drawn != 180 else (595, 842))
    canvas.page.show_pdf_page(canvas.page.rect, pymupdf.open(stream=INVOICE), rotate=drawn)
    canvas.page.set_rotation(rotate)
    page, upright = page_of(canvas.document.tobytes()), page_of(INVOICE)
    assert (page.width, page.height, texts(page.words)) == (595, 842, texts(upright.words))
    assert page.words[0][1:5] == pytest.approx(upright.words[0][1:5], abs=0.1)
    assert (page.corners and page.corners[0]) == top_left


def test_each_page_is_judged_by_itself():
    stamped = Canvas(pdf=scan(INVOICE, dpi=30)).text(50, 830, "Scanned with a phone").pdf()
    pages = formats.extract(merge(INVOICE, scan(INVOICE, dpi=30), stamped, Canvas().pdf()), PDF).pages
    assert [(page.kind, page.needs_ocr) for page in pages] == [
        ("text", None),
        ("scan", "no_text"),
        ("scan", "no_text"),
        ("text", None),
    ]


@pytest.mark.parametrize("layer", ["invisible", "under the picture"])
def test_the_text_layer_of_a_scan_supplies_no_words(layer):
    canvas = Canvas().text(50, 50, "Total 999.00", render_mode=3 if layer == "invisible" else 0)
    canvas.page.insert_image(canvas.page.rect, stream=scan(INVOICE, format="PNG", dpi=30))
    page = page_of(canvas.pdf())
    assert (page.needs_ocr, page.words, texts(page.hidden)) == ("no_text", [], ["Total", "999.00"])


def test_text_drawn_as_outlines_needs_ocr():
    drawing = pymupdf.open(stream=INVOICE)[0].get_svg_image(text_as_path=True)
    outlines = pymupdf.open(stream=drawing.encode(), filetype="svg").convert_to_pdf()
    assert page_of(Canvas(pdf=outlines).text(50, 830, "Page 1 of 1").pdf()).needs_ocr == "no_text"


def test_a_picture_on_a_text_page_is_reported():
    (box,) = page_of(with_picture(Canvas(pdf=INVOICE), "navy").pdf()).images
    assert box == pytest.approx((90 / 595, 480 / 842, 300 / 595, 510 / 842), abs=0.001)


@pytest.mark.parametrize(
    "cipher",
    [
        lambda c: "\ufffd",
        lambda c: chr(0xE000 + ord(c)),
        lambda c: chr(33 + (ord(c) - 62) % 94),
        lambda c: chr(33 + ord(c) * 37 % 94),
    ],
    ids=["unmapped", "private use", "glyph numbers", "shuffled"],
)
def test_a_garbled_layer_is_recognised(cipher):
    assert is_garbled([word._replace(text="".join(map(cipher, word.text))) for word in page_of(INVOICE).words])


@pytest.mark.parametrize(
    "text",
    [
        "Sprzedawca Szczecin Wartość brutto Przelew Termin płatności Ilość sztuk Chrząszcz Bydgoszcz",
        "Rechnungsschluss USt-IdNr.: Geschäftsführer Amtsgericht Zahlungsziel Stück MwSt. Nettobetrag Einzelpreis",
        "SKU XK-4471B HDMI2 RTX4090 USB-C NVMe 16GB DDR5 Cable Adapter Monitor Total Quantity",
    ],
)
def test_hard_words_are_not_garbled(text):
    assert not is_garbled([Word(word, 0, 0, 1, 1) for word in text.split()])


def test_selected_pages_are_always_the_same_bytes():
    batch = merge(INVOICE, invoice_pdf(number="INV-2042"))
    _, second = formats.select_pages(batch, PDF, [[1], [2]])
    assert [second] == list(formats.select_pages(batch, PDF, [[2]]))
    assert ["INV-2042" in texts(page.words) for page in formats.extract(second, PDF).pages] == [True]


def test_a_page_is_rendered_at_the_size_asked_for():
    assert formats.render(INVOICE, PDF, 1, 421).size == (298, 421)
    with pytest.raises(NotFound):
        formats.render(INVOICE, PDF, 0, 421)
