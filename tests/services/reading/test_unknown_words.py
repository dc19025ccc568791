"""A word that is not in the vocabulary may send a document to review, but never changes what is saved."""

import pytest

from tests.services.reading.parts import BODY, LETTERHEAD, SUMS, TONER, invoice, saved, saved_vendor
from tests.typeset import analyse, reasons


@pytest.mark.parametrize(
    "head",
    [
        "^Invoice\n\n^Myyjä                         ^Bill to\nIlse Varga                    Marrowgate Studios Ltd\n"
        "14 Foundry Lane               8 Canal Wharf\nVAT no. GB980780684\n",
        "^MAKSETTU\nHarlow Quill Ltd\n14 Foundry Lane\nVAT no. GB980780684\n\n\nBill to\nMarrowgate Studios Ltd\n",
    ],
)
def test_a_heading_or_a_stamp_is_not_the_vendor(head):
    assert saved_vendor(head) in (None, "Ilse Varga", "Harlow Quill Ltd")


@pytest.mark.parametrize("heading", ["Ostaja", "Lasku to", "Laskutus address"])
def test_a_heading_is_not_the_buyer(heading):
    buyer = f"\n{heading}\nIlse Varga\n8 Canal Road\nBath BA1 2QT\n\n"
    assert saved("buyer_name", buyer=buyer) in ("empty", "Ilse Varga")


@pytest.mark.parametrize(
    "line",
    [
        "Fulfilled by Harlow Quill Ltd",
        "Geliefert von Harlow Quill GmbH",
        "Harlow Quill [x] Ltd",
    ],
)
def test_the_words_around_a_name_are_not_saved_with_it(line):
    foot = f"~~~\n{line}, 14 Foundry Lane, Leeds LS1 4DY      VAT no. GB980780684"
    assert saved("vendor_name", head="^Invoice\n", foot=foot) in (None, "Harlow Quill Ltd", "Harlow Quill GmbH")


def test_a_portal_over_two_firms_is_neither():
    head = "^Kunta Portaali\nTel. 0113 496 0000\n\n\n\n\n\n\n\nName: Harlow Quill Ltd\n14 Foundry Lane\n\n\n\n"
    assert saved_vendor(f"{head}Name: Marrowgate Studios Ltd\n8 Canal Wharf\n") in (None, "Harlow Quill Ltd")


@pytest.mark.parametrize(("heading", "waits"), [("Hyvityslasku", True), ("Hyvitys Note", True), ("Harlow", False)])
def test_an_invoice_that_is_only_cited_under_an_unknown_title_does_not_settle_the_type(heading, waits):
    assert bool(reasons(invoice(head=LETTERHEAD.replace("Invoice", heading)))) is waits


def test_a_table_of_prices_with_no_title_and_no_total_is_not_filed_away():
    assert reasons(analyse(f"Harlow Quill Ltd\nDate: 17 March 2026\nTerms of delivery\n\n{TONER}"))


def test_a_date_in_a_table_does_not_stand_in_for_a_strangely_labelled_one_above_it():
    details = (
        "Invoice number:   2041\nDate of laskutus   3 March 2026\n\n\nDate             Flight\n17 March 2026    CQ571\n"
    )
    assert saved("issue_date", details=details) in (None, "2026-03-03")


def test_a_number_that_looks_like_a_date_is_not_also_the_issue_date():
    text = f"{LETTERHEAD}Bill to\nMarrowgate Studios Ltd\n\nDate laskutus  31.10.2026{BODY}"
    analysis = analyse(text.replace("Invoice 2041\nInvoice date:   17 March 2026", "Invoice 1/10/2026"))
    assert analysis.value("invoice_number") == "1/10/2026"
    assert analysis.value("issue_date") == "2026-10-31"


def test_the_next_label_on_a_payment_slip_is_not_the_buyer():
    foot = "Mottagare\nMaksaja         Marrowgate Studios Ltd\nBetalare        8 Canal Wharf\n"
    assert saved("buyer_name", buyer="\nMarrowgate Studios Ltd\n8 Canal Wharf\n\n", foot=foot) != "Maksaja"


@pytest.mark.parametrize(
    ("rows", "due"),
    [
        (("Edellinen balance|0.00", "Amount due|120.00"), "120.00"),
        (("Maksettu|-120.00", "Avoinna|0.00"), "0.00"),
        (("Account balance|75.00", "Old invoice|45.00"), "120.00"),
    ],
)
def test_another_balance_is_not_saved_as_the_amount_due(rows, due):
    assert saved("amount_due", sums=(*SUMS, *rows)) in ("empty", due)


def test_an_unnamed_amount_that_equals_the_tax_may_be_its_other_half():
    sums = ("Subtotal|100.00", "Keskus @ 9.0|9.00", "SGST @ 9.0|9.00", "Total|£118.00")
    assert saved("tax_total", sums=sums) in ("empty", "18.00")
