import re

import pytest

from tests.documents import Invoice, invoice_pdf
from tests.documents.einvoices import attach, cii_xml
from tests.services.formats.contents import analysis_of
from tests.services.reading.parts import (
    INVOICE,
    OTHER_IBAN,
    changed,
    with_xml,
)
from tests.typeset import reasons

NOT_IN_MINIMUM = rb"<(IncludedSupplyChainTradeLineItem|SpecifiedTradeSettlementPaymentMeans)>.*?</\1>"


def hybrid(page, xml):
    return analysis_of(attach(page, {"factur-x.xml": xml}))


def minimum(**changes):
    return re.sub(NOT_IN_MINIMUM, b"", cii_xml(**changes), flags=re.DOTALL)


def test_the_page_gives_the_lines_and_the_account_that_a_minimum_profile_leaves_out():
    analysis = hybrid(invoice_pdf(), minimum())
    assert [item.amount for item in analysis.line_items] == ["90.00", "10.00"]
    assert (analysis.value("iban"), analysis.fields["iban"].source) == (Invoice.iban, "layout")
    assert analysis.fields["total"].source == "xml"


def test_a_page_with_another_total_adds_nothing():
    analysis = hybrid(invoice_pdf(), minimum(items=(("Toner", "1", "900"),)))
    assert (analysis.line_items, analysis.value("iban")) == ([], None)


def test_lines_that_miss_the_stated_subtotal_are_left_out():
    assert hybrid(invoice_pdf(), minimum().replace(b">100.00<", b">101.00<")).line_items == []


def test_what_the_xml_states_stays():
    analysis = hybrid(invoice_pdf(), cii_xml(buyer="Marrowgate Holdings", items=(("Supplies", "1", "100.00"),)))
    assert (analysis.value("buyer_name"), len(analysis.line_items)) == ("Marrowgate Holdings", 1)


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("total", "1119.00"),
        ("iban", OTHER_IBAN),
        ("invoice_number", "2017"),
        ("issue_date", "2026-02-17"),
        ("currency", "USD"),
    ],
)
def test_embedded_xml_that_the_page_contradicts_goes_to_a_person(field, value):
    analysis = with_xml(INVOICE, **{field: value})
    assert (analysis.value(field), reasons(analysis)[0]) == (value, ("xml_mismatch", field))


@pytest.mark.parametrize("title", ["Credit note", "Payment reminder"])
def test_an_invoices_xml_inside_another_kind_of_document_goes_to_a_person(title):
    assert reasons(with_xml(changed("^Invoice", f"^{title}"))) == [("xml_mismatch", "document_type")]


def test_embedded_xml_may_give_a_numbers_series_or_another_date_that_is_printed():
    analysis = with_xml(INVOICE + "Delivered 16 March 2026", invoice_number="HQ-2041", issue_date="2026-03-16")
    assert (analysis.value("invoice_number"), reasons(analysis)) == ("HQ-2041", [])
