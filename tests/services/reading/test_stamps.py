import pymupdf
import pytest

from services import formats, reading
from services.domain.hints import Hints
from tests.documents import invoice_pdf
from tests.services.reading.parts import invoice
from tests.typeset import reasons


@pytest.mark.parametrize("stamp", ["^VOID", "Status: Draft", "This invoice has been cancelled.", "^STORNIERT"])
def test_an_invoice_that_is_marked_void_waits(stamp):
    assert reasons(invoice(foot=stamp)) == [("marked_void", None)]


@pytest.mark.parametrize("note", ["Void if altered", "Pay by bank draft", "Orders cannot be cancelled"])
def test_the_same_words_in_the_terms_do_no_harm(note):
    assert reasons(invoice(foot=note)) == []


@pytest.mark.parametrize(("watermark", "waits"), [("VOID", True), ("D R A F T", True), ("PAID", False)])
def test_a_diagonal_watermark_counts_as_a_stamp(watermark, waits):
    pdf, middle = pymupdf.open(stream=invoice_pdf()), pymupdf.Point(150, 600)
    pdf[0].insert_text(middle, watermark, fontsize=90, color=(0.9, 0.9, 0.9), morph=(middle, pymupdf.Matrix(45)))
    analysis = reading.read(formats.extract(pdf.tobytes(), "application/pdf"), Hints())
    assert (analysis.value("total"), reasons(analysis)) == ("119.00", [("marked_void", None)] * waits)


def test_a_column_of_cancelled_items_is_no_stamp():
    items = "Description    Cancelled    Qty    Unit price    Amount\n"
    items += "Toner                  0      2         50.00    100.00\n"
    assert not reasons(invoice(items=items))
