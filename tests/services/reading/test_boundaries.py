import pytest

from services.reading import Part, invoice_ranges
from tests.services.reading.parts import (
    INVOICE,
    changed,
    with_xml,
)
from tests.typeset import analyse, content, reasons


def test_two_invoices_in_one_file_are_told_apart():
    text = "===".join([INVOICE, "\nTerms and conditions apply\n", changed("2041", "2077")])
    assert invoice_ranges(content(text)) == [Part(1, 2, True), Part(3, 3, True)]
    assert reasons(analyse(text)) == reasons(with_xml(text)) == [("multiple_documents", None)]


def test_one_invoice_printed_three_times_is_read_once():
    text = "===".join(INVOICE + f"{copy}\n" for copy in ("Original", "Duplicate", "Triplicate"))
    assert invoice_ranges(content(text)) == [Part(1, 3, True)]
    assert (len(analyse(text).line_items), reasons(analyse(text))) == (2, [])


def test_a_specimen_bill_supplies_nothing():
    specimen = "\nUnderstanding your bill\n" + changed("2041", "0000", "119.00", "555.00")
    assert reasons(analyse(f"{INVOICE}==={specimen}")) == []


def test_an_invoice_after_a_document_without_a_number_is_not_taken_for_its_second_page():
    text = changed("Invoice number:   2041", "") + "===" + changed("Toner", "Ink 5")
    assert [part.first for part in invoice_ranges(content(text))] == [1, 2]


@pytest.mark.parametrize(
    "second",
    [
        "FENWICK CAFE\n3 Mill Road\nLeeds\nTable 4\n02/04/2026\nSoup     6.50\nTotal    6.50",
        "^Fenwick Paper Ltd      ^Invoice\n3 Mill Road\n2 April 2026\n\nPaper, as agreed     80.00",
    ],
)
def test_another_vendors_bill_without_a_number_is_not_taken_for_a_second_page(second):
    assert ("multiple_documents", None) in reasons(analyse(f"{INVOICE}===\n{second}"))
