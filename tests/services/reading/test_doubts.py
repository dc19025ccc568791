"""What the page does not prove goes to a person, or stays empty."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from services.domain.analysis import Conventions
from services.domain.hints import Hints
from services.domain.pages import Content
from services.domain.policy import Company
from services.reading import Part, invoice_ranges, page_text, read
from tests.typeset import PARTIES, analyse, content, page, reasons

INVOICE = f"""{PARTIES}\
Description          Qty      Unit price        Amount
Toner                  2           45.00         90.00
Paper                  4            2.50         10.00
                              Subtotal          100.00
                              VAT 19%            19.00
                              Total         EUR 119.00

IBAN DE89 3704 0044 0532 0130 00
"""
OTHER_IBAN = "NL91ABNA0417164300"


def changed(*replacements):
    text = INVOICE
    for old, new in zip(replacements[::2], replacements[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text


def test_a_sound_invoice_is_summarised_with_evidence_and_its_tax():
    analysis = analyse(INVOICE)
    assert reasons(analysis) == []
    assert analysis.summary == "Invoice 2041 from Harlow Quill Ltd, dated 2026-03-17, for 119.00 EUR."
    evidence = analysis.fields["total"].evidence
    assert (evidence.text, evidence.page) == ("EUR 119.00", 1)
    assert evidence.box == pytest.approx((0.406, 0.241, 0.484, 0.253), abs=0.002)
    assert [(line.rate, line.amount) for line in analysis.tax_lines] == [("19", "19.00")]


def test_arithmetic_never_overwrites_a_labelled_total():
    analysis = analyse(changed("EUR 119.00", "EUR 191.00"))
    assert analysis.value("total") == "191.00"
    assert ("totals_mismatch", "total") in reasons(analysis)


def test_lines_that_miss_the_subtotal_are_named():
    assert reasons(analyse(changed("2.50         10.00", "5.00         20.00"))) == [("totals_mismatch", "line_items")]


def test_a_second_unexplained_total_is_offered_to_the_reviewer():
    analysis = analyse(changed("IBAN DE", "                              Total due     EUR 250.00\nIBAN DE"))
    assert reasons(analysis) == [("low_confidence", "total")]
    assert [other.value for other in analysis.fields["total"].alternatives] == ["250.00"]


def test_without_a_printed_total_the_lines_only_suggest_one():
    analysis = analyse(INVOICE[: INVOICE.index("   Subtotal")])
    assert analysis.value("total") == "100.00"
    assert ("low_confidence", "total") in reasons(analysis)


def test_a_date_that_nothing_settles_goes_to_review_until_the_vendors_habit_is_known():
    text = changed("17 March 2026", "03/04/2026")
    assert reasons(analyse(text)) == [("ambiguous_date", "issue_date")]
    assert analyse(text, Hints(conventions=Conventions(date_order="mdy"))).value("issue_date") == "2026-03-04"


@pytest.mark.parametrize(
    ("clue", "issued"),
    [
        ("Delivered: 28/03/2026", "2026-04-03"),
        ("Delivered: 02/27/2026", "2026-03-04"),
        ("Due date: 03/05/2026    Terms: 30 days", "2026-04-03"),
        ("Returns to 2 Mill Road, Dayton, OH 45401", "2026-03-04"),
    ],
)
def test_a_clue_on_the_page_settles_day_and_month(clue, issued):
    analysis = analyse(changed("17 March 2026", "03/04/2026", "IBAN DE89 3704 0044 0532 0130 00", clue))
    assert (analysis.value("issue_date"), reasons(analysis)) == (issued, [])


@pytest.mark.parametrize(("note", "currency"), [("All amounts are in SGD.", "SGD"), ("ABN 51 824 753 556", "AUD")])
def test_a_bare_dollar_takes_its_country_from_the_page(note, currency):
    assert analyse(changed("EUR 119", "   $119") + note).value("currency") == currency


def test_a_sign_that_contradicts_the_stated_currency_goes_to_review():
    assert reasons(analyse(changed("EUR 119", "   $119") + "Currency: EUR")) == [("low_confidence", "currency")]


def test_the_addressee_is_not_taken_for_a_vendor_whose_name_is_only_in_the_logo():
    text = changed("^Harlow Quill Ltd", " " * 17, "14 Foundry Lane", "", "Bill to", " " * 7)
    assert ("low_confidence", "vendor_name") in reasons(analyse(text))
    hints = Hints(company=Company(names=["Marrowgate Studios"]))
    assert analyse(text, hints).value("buyer_name") == "Marrowgate Studios Ltd"


def test_the_buyers_tax_number_is_not_given_to_the_vendor():
    analysis = analyse(changed("8 Canal Wharf", "8 Canal Wharf\nVAT no. DE274188039"))
    assert (analysis.value("vendor_tax_id"), analysis.value("buyer_tax_id")) == (None, "DE274188039")


@pytest.mark.parametrize("title", ["Quotation", "Pro forma invoice", "Payment reminder", "Delivery note"])
def test_a_look_alike_is_not_payable_whatever_its_labels_say(title):
    assert not analyse(changed("^Invoice", f"^{title}")).payable


def test_a_letter_that_chases_an_invoice_is_not_saved_as_one():
    assert ("low_confidence", "document_type") in reasons(
        analyse(INVOICE + "Our records show that it is still unpaid.")
    )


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


def with_xml(text, **stated):
    document = content(text)
    document.einvoice = analyse(INVOICE)
    for name, value in stated.items():
        document.einvoice.fields[name].value = value
    return read(document, Hints())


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


def test_a_file_without_words_needs_a_person():
    assert reasons(read(Content(pages=[page("")]), Hints())) == [("low_confidence", "document_type")]


def test_a_page_reads_back_as_lines_of_text():
    assert page_text(page("Toner cartridge       2\nTotal")) == "Toner cartridge   2\nTotal"


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(st.lists(st.sampled_from([*INVOICE.split(), *":,-(%)€0", "\n", "\n", "   ", "   ", "\n===\n"]), max_size=80))
def test_any_jumble_of_an_invoices_words_is_read_without_an_error(words):
    assert 0 <= analyse(" ".join(words)).confidence <= 1


def test_a_form_that_serves_as_invoice_or_credit_note_needs_a_person():
    assert reasons(analyse(changed("^Invoice", "^Invoice / Credit note"))) == [("low_confidence", "document_type")]


@pytest.mark.parametrize(("seen", "value", "waits"), [("Sl-2041", "SI-2041", False), ("2O41", "2O41", True)])
def test_look_alike_characters_in_a_scanned_number_are_mended_or_doubted(seen, value, waits):
    analysis = analyse(changed("2041", seen), ocr=True)
    assert (analysis.value("invoice_number"), bool(reasons(analysis))) == (value, waits)


def test_a_name_that_wraps_is_read_whole():
    analysis = analyse(changed("Marrowgate Studios Ltd", "Marrowgate Film &\nSound Ltd"))
    assert analysis.value("buyer_name") == "Marrowgate Film & Sound Ltd"


def test_whoever_is_named_as_the_seller_outranks_a_marketplaces_letterhead():
    text = INVOICE + "\nSold by\nTarnwick Trading Ltd\n2 Foundry Park\n~~~\nHarlow Quill Ltd, www.harlowquill.com"
    assert analyse(text).value("vendor_name") == "Tarnwick Trading Ltd"


def test_an_invoice_after_a_document_without_a_number_is_not_taken_for_its_second_page():
    text = changed("Invoice number:   2041", "") + "===" + changed("Toner", "Ink 5")
    assert [part.first for part in invoice_ranges(content(text))] == [1, 2]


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


def test_what_is_due_after_a_cash_discount_is_not_the_amount_due():
    analysis = analyse(INVOICE + "Early payment by 27 March 2026: less 2.38, amount payable 116.62")
    assert (analysis.value("amount_due"), reasons(analysis)) == ("119.00", [])


def test_a_short_date_that_would_be_decades_old_may_have_its_year_first():
    assert reasons(analyse(changed("17 March 2026", "26/03/02"))) == [("ambiguous_date", "issue_date")]
    assert reasons(analyse(changed("17 March 2026", "17/03/26"))) == []
