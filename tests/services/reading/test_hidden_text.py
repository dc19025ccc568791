from services.domain.hints import Hints
from services.reading import read
from tests.services.reading.parts import (
    INVOICE,
    OTHER_IBAN,
)
from tests.typeset import content, page, reasons


def test_hidden_text_supplies_nothing_and_is_reported_if_it_contradicts_the_page():
    document = content(INVOICE)
    document.pages[0].hidden = page(f"Total 9,119.00 EUR\nIBAN {OTHER_IBAN}").words
    analysis = read(document, Hints())
    assert (analysis.value("total"), reasons(analysis)) == ("119.00", [("hidden_text", None)])


def test_hidden_text_that_repeats_the_page_or_lies_under_a_scan_is_no_fault():
    repeated, scanned = content(INVOICE), content(INVOICE, ocr=True)
    repeated.pages[0].hidden = page(INVOICE).words
    scanned.pages[0].hidden = page("Total 719.00 EUR").words
    assert reasons(read(repeated, Hints())) == reasons(read(scanned, Hints())) == []
