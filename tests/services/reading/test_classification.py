import pytest

from tests.services.reading.parts import (
    DETAILS,
    INVOICE,
    LETTERHEAD,
    SUMS,
    changed,
    invoice,
    saved,
)
from tests.typeset import analyse, reasons


@pytest.mark.parametrize(("title", "kind"), [("Remittance advice", "other"), ("Statement", "statement")])
def test_a_list_of_invoices_is_filed_without_a_person(title, kind):
    listed = "2 March 2026    Invoice no. 2041    120.00\n9 March 2026    Invoice no. 2077     80.00"
    head = LETTERHEAD.replace("Invoice", title)
    assert saved("document_type", head=head, details="", items=listed, sums=["Total|£200.00"]) == kind


def test_an_invoice_with_the_type_code_of_a_credit_note_waits():
    assert saved("document_type", details=DETAILS + "Invoice type: 381\n") is None


@pytest.mark.parametrize(("foot", "kind"), [("", "purchase_order"), ("IBAN DE89 3704 0044 0532 0130 00", None)])
def test_an_order_number_heads_an_order_only_where_nothing_asks_for_money(foot, kind):
    head = "Harlow Quill Ltd          Purchase order 4410\n14 Foundry Lane\n\n"
    analysis = invoice(head=head, details="Date: 17 March 2026\n", foot=foot)
    assert (None if reasons(analysis) else analysis.document_type) == kind


def test_a_reminder_that_says_what_it_is_is_filed_without_a_person():
    head = "^Harlow Quill Ltd\n14 Foundry Lane\n\nOur reminder\n\nOur records show that it remains unpaid.\n"
    assert saved("document_type", head=head, items="", sums=["Outstanding|£120.00"]) == "other"


def test_the_slip_at_the_foot_of_an_untitled_bill_does_not_file_it_away():
    analysis = invoice(head="^Harlow Quill Ltd\n", details="Date: 17 March 2026\n", foot="~~~\n^PAYMENT ADVICE")
    assert ("low_confidence", "document_type") in reasons(analysis)


@pytest.mark.parametrize("title", ["Quotation", "Pro forma invoice", "Payment reminder", "Delivery note"])
def test_a_look_alike_is_not_payable_whatever_its_labels_say(title):
    assert not analyse(changed("^Invoice", f"^{title}")).payable


def test_a_letter_that_chases_an_invoice_is_not_saved_as_one():
    assert ("low_confidence", "document_type") in reasons(
        analyse(INVOICE + "Our records show that it is still unpaid.")
    )


def test_a_form_that_serves_as_invoice_or_credit_note_needs_a_person():
    assert reasons(analyse(changed("^Invoice", "^Invoice / Credit note"))) == [("low_confidence", "document_type")]


@pytest.mark.parametrize(("title", "kind"), [("Cash/Credit invoice", "invoice"), ("Credit invoice", None)])
def test_a_sale_on_credit_is_not_saved_as_a_credit_note(title, kind):
    analysis = invoice(head=LETTERHEAD.replace("Invoice", title))
    assert (None if ("low_confidence", "document_type") in reasons(analysis) else analysis.document_type) == kind


@pytest.mark.parametrize("foot", ["Paid via Craftlane", "Completed, Amex 1005"])
def test_an_order_that_has_been_paid_is_not_filed_away(foot):
    head, details = LETTERHEAD.replace("Invoice", "Order"), "Date: 17 March 2026\n"
    analysis = invoice(head=head, details=details, sums=["Total|£100.00"], foot=foot)
    assert ("low_confidence", "document_type") in reasons(analysis)


@pytest.mark.parametrize(
    "title", ["Refund receipt", "Goods receipt", "Bill of materials", "Provisional invoice", "Invoice dispute"]
)
def test_a_title_that_only_contains_the_name_of_a_bill_is_not_saved_as_payable(title):
    analysis = invoice(head=LETTERHEAD.replace("Invoice", title), details="No.: 2041\nDate: 17 March 2026\n")
    assert reasons(analysis) or not analysis.payable


@pytest.mark.parametrize(("subject", "waits"), [("Einspeisung im Januar", True), ("zur Rechnung 1999", False)])
def test_a_gutschrift_that_corrects_nothing_may_be_self_billed(subject, waits):
    analysis = invoice(
        head="^Harlow Quill GmbH\nHafenstraße 14\n\n^Gutschrift\n",
        buyer="\nKunde\nMarrowgate GmbH\nKanalweg 8\n\n",
        details=f"Gutschriftsnummer: 2041\nDatum: 17.03.2026\n{subject}\n",
        items="Bezeichnung    Menge    Einzelpreis    Betrag\nStrom              2          50,00    100,00\n",
        sums=["Nettobetrag|100,00", "Umsatzsteuer 19 %|19,00", "Gesamtbetrag|119,00 EUR"],
    )
    assert (("low_confidence", "document_type") in reasons(analysis)) == waits


def test_a_receipts_number_does_not_make_an_untitled_invoice_a_receipt():
    analysis = invoice(
        head="^Harlow Quill Ltd\n14 Foundry Lane\n\n\nReceipt no.: 88412\n", sums=(*SUMS, "Amount due|120.00")
    )
    assert analysis.document_type == "invoice" or reasons(analysis)


@pytest.mark.parametrize("title", ["", "                                            STATEMENT\n"])
def test_a_list_of_invoices_is_not_saved_as_its_first(title):
    analysis = analyse(f"""^Harlow Quill Ltd
14 Foundry Lane
{title}
Marrowgate Studios Ltd
8 Canal Wharf

Invoice        Date              Amount
16-2291        28 March 2026     £148.00
16-2344        19 April 2026      £63.00
               Balance due       £211.00
""")
    assert not analysis.payable


def test_a_japanese_title_may_have_blanks_between_its_characters():
    assert analyse("領  収  証\n\n株式会社北斗 様\n合計    ¥12,000\n").document_type == "receipt"


def test_a_short_term_amid_a_name_is_no_title():
    head = "^Au bon marché\nAu bon marché SARL\n14 Foundry Lane\n\n^Facture 2041\n"
    assert saved("document_type", head=head) == "invoice"


@pytest.mark.parametrize(
    "title",
    [
        "Rechnung zu Angebot AN0190",
        "Invoice for quote Q-17",
        "Invoice as per estimate 17",
        "Packing slip for invoice 12",
        "Timesheet for invoice 2041",
    ],
)
def test_a_title_that_goes_on_to_another_kind_waits(title):
    analysis = invoice(head=f"^Harlow Quill Ltd\n14 Foundry Lane\n\n^{title}\n")
    assert ("low_confidence", "document_type") in reasons(analysis)


@pytest.mark.parametrize(
    "title",
    [
        "Payment for invoice 2041",
        "Confirmation of invoice payment",
        "Query on invoice 2041",
        "Appendix to invoice",
        "Invoice specification",
        "Bijlage bij factuur",
        "Anexo a la factura",
        "Allegato alla fattura",
        "Fakturaspecifikation",
    ],
)
def test_an_annex_or_a_confirmation_of_payment_waits(title):
    assert saved("document_type", head=f"^Harlow Quill Ltd\n14 Foundry Lane\n\n^{title}\n") is None


@pytest.mark.parametrize("title", ["Invoice for order 17", "Résumé de votre facture", "Advance payment invoice"])
def test_an_invoice_may_say_what_it_is_for(title):
    assert saved("document_type", head=f"^Harlow Quill Ltd\n14 Foundry Lane\n\n^{title}\n") == "invoice"


def test_a_bill_that_mentions_a_receipt_is_not_saved_as_one():
    head = "^Harlow Quill Ltd\n14 Foundry Lane\n\nNuméro de facture: 2041\nReçu le 4 janv.\n"
    analysis = invoice(head=head, details="Date: 17 March 2026\n", sums=[*SUMS[:2], "Amount due|£120.00"])
    assert analysis.document_type == "invoice" or ("low_confidence", "document_type") in reasons(analysis)


@pytest.mark.parametrize(
    "title",
    [
        "Invoice (credit)",
        "Invoice refund",
        "Overdue invoice",
        "Pre-invoice",
        "Annex to invoice",
        "Projet de facture",
        "Factura negativa",
    ],
)
def test_a_paper_about_an_invoice_is_not_saved_as_one(title):
    analysis = invoice(head=f"^Harlow Quill Ltd\n14 Foundry Lane\n\n^{title}\n")
    assert reasons(analysis) or not analysis.payable


def test_an_original_invoice_is_an_invoice_unless_a_number_goes_with_it():
    details = "Document no.:  2041\nSales order:   7710\nDate:          17 March 2026\n"
    head = LETTERHEAD.replace("Invoice", "Original Invoice")
    assert saved("document_type", head=head, details=details) == "invoice"
    assert saved("invoice_number", details=DETAILS + "Original invoice: 1988\n") == "2041"
