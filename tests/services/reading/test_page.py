import pytest

from services.domain.hints import Hints
from services.reading import page_text, read
from tests.services.reading.parts import (
    INVOICE,
    changed,
)
from tests.typeset import analyse, content, page, reasons


def test_labels_survive_letter_spacing_lost_spaces_and_slips():
    text = changed(
        "^Invoice", "I N V O I C E", "Invoice number: ", "lnvoice Number: ", "Invoice date: ", "InvoiceDate:  "
    )
    analysis = analyse(text.replace("Subtotal", "Subtotai"), ocr=True)
    assert (analysis.value("invoice_number"), analysis.value("subtotal"), reasons(analysis)) == ("2041", "100.00", [])


@pytest.mark.parametrize(
    ("text", "doubt", "expected"),
    [
        ("2041", {"score": 0.6}, [("low_confidence", "invoice_number")]),
        ("2041", {"score": 0.6, "rival": "2041"}, []),
        ("2041", {"rival": "2047"}, [("low_confidence", "invoice_number")]),
        ("119.00", {"rival": "719.00"}, []),
    ],
)
def test_doubtful_characters_go_to_review_unless_a_second_reading_or_a_sum_confirms_them(text, doubt, expected):
    document = content(INVOICE, ocr=True)
    document.pages[0].words = [
        word._replace(**doubt) if word.text == text else word for word in document.pages[0].words
    ]
    assert reasons(read(document, Hints())) == expected


def test_a_page_reads_back_as_lines_of_text():
    assert page_text(page("Toner cartridge       2\nTotal")) == "Toner cartridge   2\nTotal"
