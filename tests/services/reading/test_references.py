import pytest

from tests.services.reading.parts import (
    BODY,
    DETAILS,
    LETTERHEAD,
    OTHER_IBAN,
    SUMS,
    TONER,
    changed,
    invoice,
    saved,
)
from tests.typeset import PARTIES, analyse, reasons


@pytest.mark.parametrize("number", ["INV–2041", "INV - 2041", "A&B-2041", "2026\\41", "2041(2)"])
def test_a_number_is_taken_whole(number):
    assert saved("invoice_number", details=DETAILS.replace("2041", number)) == number


@pytest.mark.parametrize(
    "lines", ["Invoice no: INV-2026-\n0041", "Customer no./Invoice no.: 10044/2041", "No: 2041\nInvoice ref: C4410"]
)
def test_a_number_that_wraps_or_has_a_twin_waits(lines):
    assert saved("invoice_number", head=LETTERHEAD + lines + "\n", details="Date: 17 March 2026\n") is None


def test_a_number_may_name_itself():
    assert saved("invoice_number", details="INV-2041\n\n\nDate: 17 March 2026\n") == "INV-2041"


def test_a_soft_hyphen_is_a_hyphen():
    details = "Invoice number: AB\u00ad2041\nInvoice date: 2026\u00ad03\u00ad17\n"
    assert (saved("invoice_number", details=details), saved("issue_date", details=details)) == ("AB-2041", "2026-03-17")


def test_two_numbers_under_two_labels_are_told_apart():
    details = "Customer no. / Invoice no.\n10044 / 2041\n\nDate: 17 March 2026\n"
    assert saved("invoice_number", details=details) == "2041"


@pytest.mark.parametrize(
    ("lines", "number"),
    [
        ("Invoice number: KQWZ\nReceipt number: 5512-8830", None),
        ("Invoice for #HQ2041", "HQ2041"),
        ("INV#41", "41"),
        ("Invoice number:\n                      2026-014", "2026-014"),
        ("Invoice no. SR 2026/41", "SR 2026/41"),
        ("Invoice HQ-41\n\nYour earlier payment came in. Invoice HQ-39 is now fully settled.", "HQ-41"),
    ],
)
def test_another_number_does_not_stand_in_for_the_invoices(lines, number):
    assert saved("invoice_number", details=f"Invoice date: 17 March 2026\n{lines}\n") == number


def test_an_unlabelled_number_by_the_title_counts_when_the_payment_quotes_it():
    head = "^Harlow Quill Ltd\n14 Foundry Lane\n\n                                   K26-0041\n^Invoice\n"
    parts = {"head": head, "details": "Invoice date: 17 March 2026\n"}
    assert saved("invoice_number", **parts) is None
    assert saved("invoice_number", **parts, foot="Payment reference: K26-0041") == "K26-0041"


def test_an_instalment_that_is_deducted_does_not_number_an_untitled_invoice():
    sums = (*SUMS, "Less invoice HQ-39|-20.00", "Amount due|£100.00")
    analysis = invoice(head="^Harlow Quill Ltd\n14 Foundry Lane\n\n", details="Date: 17 March 2026\n", sums=sums)
    assert "invoice_number" in {name for _, name in reasons(analysis)}


def test_a_receipts_own_number_does_not_stand_in_for_a_lost_invoice_number():
    details = "Invoice number\nReceipt number    5512-8830\nDate paid         17 March 2026\n"
    assert saved("invoice_number", head=LETTERHEAD.replace("Invoice", "Receipt"), details=details) == "empty"


def test_the_number_under_the_second_of_two_close_headings_is_not_the_firsts():
    details = "Invoice no. Customer no.\n            4410\n\nDate: 17 March 2026\n"
    assert saved("invoice_number", details=details) is None


def test_a_receipt_may_carry_its_number_in_its_title():
    head = LETTERHEAD.replace("Invoice", "Sales receipt 004417")
    assert saved("invoice_number", head=head, details="Date: 17 March 2026\n") == "004417"


def test_an_instalments_number_does_not_overrule_the_one_in_the_title():
    head = LETTERHEAD.replace("Invoice", "Schlussrechnung 2041")
    assert saved("invoice_number", head=head, details="Abschlagsrechnung Nr. 2039\nDatum: 17.03.2026\n") is None


@pytest.mark.parametrize(("seen", "value", "waits"), [("Sl-2041", "SI-2041", False), ("2O41", "2O41", True)])
def test_look_alike_characters_in_a_scanned_number_are_mended_or_doubted(seen, value, waits):
    analysis = analyse(changed("2041", seen), ocr=True)
    assert (analysis.value("invoice_number"), bool(reasons(analysis))) == (value, waits)


def test_a_number_on_a_later_page_does_not_overrule_the_one_on_the_first():
    analysis = analyse(changed("Invoice number:", "No.:" + " " * 11) + "===\nEnclosed\n\nInvoice number: 7788")
    assert analysis.value("invoice_number") == "2041"


@pytest.mark.parametrize(
    ("old", "new", "field", "value"),
    [
        ("2041", "2041 / FE", "invoice_number", "2041 / FE"),
        ("2041", "2041 B", "invoice_number", "2041 B"),
        ("Quill Ltd           ", "Quill Ltd Invoice   ", "vendor_name", "Harlow Quill Ltd"),
        ("^Harlow Quill Ltd", "^Harlow Quill\n^Paper Mills Ltd ", "vendor_name", "Harlow Quill Paper Mills Ltd"),
    ],
)
def test_a_value_is_neither_cut_short_nor_run_on(old, new, field, value):
    assert analyse(changed(old, new)).value(field) == value


def test_a_postcode_in_idaho_is_no_invoice_number():
    text = PARTIES.replace("Invoice number:   2041", "").replace("14 Foundry Lane", "Nampa, ID 83651")
    assert ("low_confidence", "invoice_number") in reasons(analyse(text + TONER + "Total   EUR 90.00"))


def test_a_number_that_may_be_a_recent_year_is_doubted():
    assert ("low_confidence", "invoice_number") in reasons(analyse("Harlow Quill Ltd" + BODY.replace("2041", "2025")))


@pytest.mark.parametrize(("issued", "number"), [("31.10.2026", "1/10/2026"), ("31/10/2026", None)])
def test_a_number_may_look_like_a_date_if_dates_are_written_otherwise(issued, number):
    analysis = invoice(head=LETTERHEAD.replace("Invoice", "Faktura VAT 1/10/2026"), details=f"Invoice date: {issued}\n")
    assert analysis.value("invoice_number") == number


def test_a_quantity_under_no_is_not_the_invoices_number():
    items = "Details        No.        @           £\nToner            5   £20.00     £100.00\n"
    parts = {"head": "^Harlow Quill Ltd\n14 Foundry Lane\n", "details": "Date: 17 March 2026\n\n^Invoice"}
    assert saved("invoice_number", items=items, **parts) is None


def test_a_time_of_day_is_no_number():
    assert invoice(head="^Receipt\n17 March 2026 at 15:27\n", details="").value("invoice_number") is None


def test_the_count_of_a_stage_invoice_is_not_its_number():
    head = "^Stage invoice no. 4\nNo. 2026-118\n\n^Harlow Quill Ltd\n14 Foundry Lane\n"
    assert saved("invoice_number", head=head, details="Date: 17 March 2026\n") in (None, "2026-118")


@pytest.mark.parametrize("number", ["HQ#41", "41*2026", "41 of 2026", "041 March 2026", "2041 (rev 2)"])
def test_a_part_of_the_number_is_not_saved_for_the_whole(number):
    assert saved("invoice_number", details=f"Invoice number: {number}\nInvoice date: 17 March 2026\n") is None


@pytest.mark.parametrize("label", ["Supplier invoice no.", "Your invoice no.", "Invoice template no."])
def test_the_number_of_some_other_invoice_does_not_overrule_a_bare_one(label):
    assert saved("invoice_number", details=f"No.: 2041\nDate: 17 March 2026\n{label}: 1999\n") in (None, "2041")


def test_a_credit_memo_may_call_its_number_credit():
    head, details = "^Harlow Quill Ltd\n14 Foundry Lane\n\n^Credit memo\n", "Credit #   CM-41\nDate   17 March 2026\n"
    assert saved("invoice_number", head=head, details=details) == "CM-41"


@pytest.mark.parametrize(
    ("lines", "number"),
    [
        ("N° A 17", "A 17"),
        ("Invoice no   RM027", "RM027"),
        ("Invoice No. S 01 / 2026", "S 01 / 2026"),
        ("Invoice number\nINV 0017", "INV 0017"),
        ("Invoice number VR 5002 118", "VR 5002 118"),
    ],
)
def test_a_series_that_spells_a_word_belongs_to_the_number(lines, number):
    assert saved("invoice_number", details=f"{lines}\n\nInvoice date: 17 March 2026\n") == number


def test_the_seconds_of_a_time_of_day_are_no_number():
    assert analyse(f"^Harlow Quill Ltd\nReceipt\n05/20/2026 14:32:08\n\n{TONER}").value("invoice_number") is None


@pytest.mark.parametrize("title", ["Opravný daňový doklad (dobropis) č. D17", "Dobropis / dodací list č. D17"])
def test_the_document_that_is_corrected_does_not_overrule_the_number_in_the_title(title):
    analysis = invoice(head=f"^Harlow Quill Ltd\n14 Foundry Lane\n\n^{title}\nDoklad: F4418\n", details="")
    assert analysis.value("invoice_number") == "D17" or ("low_confidence", "invoice_number") in reasons(analysis)


def test_an_iban_is_no_number():
    assert (
        saved("invoice_number", foot="Rachunek: DE89 3704 0044 0532 0130 00", details=DETAILS.replace(" number:", ""))
        == "2041"
    )


def test_a_series_in_capitals_is_kept_even_if_it_spells_a_preposition():
    assert saved("invoice_number", details=DETAILS.replace("Invoice number:   ", "Rechnung Nr. AM ")) == "AM 2041"


@pytest.mark.parametrize("other", ["Document no.: 88412", "Invoice series: A1"])
def test_a_vague_label_does_not_overrule_the_number_by_the_title(other):
    details = f"No. 2041\n{other}\nInvoice date: 17 March 2026\n"
    assert saved("invoice_number", buyer="", details=details) in (None, "2041")


@pytest.mark.parametrize("title", ["Receipted Invoice 2041", "Facture acquittée N° 2041"])
def test_the_number_in_a_large_title_is_taken_despite_a_stray_word(title):
    head = f"^Harlow Quill Ltd\n14 Foundry Lane\n\n^{title}\n"
    assert invoice(head=head, details="Invoice date: 17 March 2026\n").fields["invoice_number"].confidence >= 0.8


def test_a_series_that_spells_a_word_is_kept_beside_its_label():
    assert saved("invoice_number", details=DETAILS.replace("2041", "DN 2041")) == "DN 2041"


@pytest.mark.parametrize(("first", "second"), [("BLR20151000982", "590"), ("INV-", "73920")])
def test_one_line_of_a_number_that_wraps_is_not_saved_and_nor_is_a_lesser_number(first, second):
    details = DETAILS.replace("2041", f"{first}\n{'':18}{second}")
    assert saved("invoice_number", details=f"{details}Invoice details:  KA-1044\n") is None


def test_the_unit_in_an_address_is_not_the_number():
    head = LETTERHEAD + "Ilse Varga\nBlk 218 Canal St 23\n#09-114\nSingapore 570218\n\n"
    assert saved("invoice_number", head=head, buyer="", details="Bill date: 17 March 2026\n") is None


@pytest.mark.parametrize("other", ["O/C: 0000123", "N.I.I.: FR53394718266", "D/O No.: 24-0977"])
def test_a_letter_of_an_abbreviation_does_not_label_the_number(other):
    head, details = f"{LETTERHEAD}{other}\n", "Date: 17 March 2026\n"
    assert saved("invoice_number", head=head, details=details) is None
    assert saved("invoice_number", head=head + "No. 2041\n", details=details) == "2041"


def test_a_receipt_keeps_its_own_number_beside_the_invoice_that_a_sentence_cites():
    details = "No: 0041877\nDate: 17 March 2026\n\n"
    details += "Being payment for the annual conference in Leeds, 6 - 9 May 2026 (our invoice HQ/288):\n"
    analysis = invoice(head=LETTERHEAD.replace("Invoice", "Receipt"), buyer="", details=details)
    assert (analysis.value("invoice_number"), analysis.value("due_date")) == ("0041877", None)


@pytest.mark.parametrize("other", ["Airway bill no", "Zorblat invoice no"])
def test_the_number_of_some_other_bill_does_not_overrule_the_one_by_the_title(other):
    head = f"{LETTERHEAD}No.: 2041\n{other}: 77310\n"
    assert saved("invoice_number", head=head, details="Date: 17 March 2026\n") in (None, "2041")


def test_the_count_of_a_stage_is_not_saved_beside_a_reference():
    head = "^Harlow Quill Ltd\n14 Foundry Lane\n\n^Facture de situation n° 2\nRéf. F-2026-094\n"
    assert saved("invoice_number", head=head, details="Date: 17 March 2026\n") is None


def test_a_french_credit_note_keeps_its_own_number_beside_the_one_that_it_corrects():
    head = "^Harlow Quill Ltd\n14 Foundry Lane\n\n^Facture avoir AV2506-0009\n"
    details = "Date: 17 March 2026\nCorrection facture : FA2501-0088\n"
    assert saved("invoice_number", head=head, details=details) == "AV2506-0009"


@pytest.mark.parametrize("label", ["Invoice no: ", "INVOICE NO: ", "Invoice no     ", "INVOICE NO     "])
@pytest.mark.parametrize("number", ["GST 2041", "AM 2041", "HT 2041"])
def test_a_series_that_spells_a_word_stays_with_its_number(label, number):
    assert saved("invoice_number", details=f"{label}{number}\nInvoice date: 17 March 2026\n") == number


def test_a_series_that_spells_a_word_stays_under_a_heading():
    assert saved("invoice_number", details="Invoice number\nAM 2041\n\nInvoice date: 17 March 2026\n") == "AM 2041"


@pytest.mark.parametrize("gap", ["       ", "\n"])
@pytest.mark.parametrize("other", ["TEL 5550142", "PAGE 1", "DATE 17/03/2026"])
def test_the_next_label_does_not_fill_in_a_blank_number(gap, other):
    assert saved("invoice_number", details=f"INVOICE NO{gap}{other}\n\nInvoice date: 17 March 2026\n") is None


@pytest.mark.parametrize("line", ["Not registered for VAT.", "VAT no.", "Order no."])
def test_no_piece_of_an_iban_is_another_number(line):
    values = invoice(foot=f"{line}\nIBAN NL91 ABNA 0417 1643 00").values()
    assert (values["iban"], values.get("vendor_tax_id"), values.get("order_number")) == (OTHER_IBAN, None, None)


@pytest.mark.parametrize(("beside", "number"), [("AM 3140", "AM 3140"), ("NET 30", "empty")])
def test_an_order_keeps_a_series_that_spells_a_word(beside, number):
    assert saved("order_number", details=f"{DETAILS}ORDER NO     {beside}\n") == number
