import pytest

from tests.services.reading.parts import DETAILS, LETTERHEAD, saved


@pytest.mark.parametrize(("title", "kind"), [("Remittance advice", "other"), ("Statement", "statement")])
def test_a_list_of_invoices_is_filed_without_a_person(title, kind):
    listed = "2 March 2026    Invoice no. 2041    120.00\n9 March 2026    Invoice no. 2077     80.00"
    head = LETTERHEAD.replace("Invoice", title)
    assert saved("document_type", head=head, details="", items=listed, sums=["Total|£200.00"]) == kind


def test_an_invoice_with_the_type_code_of_a_credit_note_waits():
    assert saved("document_type", details=DETAILS + "Invoice type: 381\n") is None
