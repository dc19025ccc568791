from datetime import date

import pytest

from services.domain.analysis import Conventions
from services.domain.hints import Hints
from tests.services.reading.parts import (
    LETTERHEAD,
    TONER,
    changed,
    invoice,
    saved,
)
from tests.typeset import PARTIES, analyse, reasons


def test_a_short_date_may_have_its_year_first_if_it_would_otherwise_be_old():
    year = date.today().year - 1
    assert saved("issue_date", details=f"Invoice number: 2041\nDate: {year % 100}/03/13\n") is None
    assert saved("issue_date", details=f"Invoice number: 2041\nDate: 13/03/{year % 100}\n") == f"{year}-03-13"


@pytest.mark.parametrize(
    ("lines", "issued"),
    [
        ("Order date: 2 March 2026", "2026-03-02"),
        ("Delivery date: 2 March 2026\nDue date: 1 April 2026", "2026-03-02"),
        ("Order date: 2 March 2026\nDelivery date: 9 March 2026", None),
        ("Shipment\nDate: 2 March 2026\n\n\n\nEntered: 17 March 2026", None),
        ("Date of issue: Leeds, 2026-03-17", "2026-03-17"),
        ("Date: Tue Mar 17, '26", "2026-03-17"),
    ],
)
def test_the_day_of_the_order_or_the_delivery_serves_only_where_there_is_no_other(lines, issued):
    assert saved("issue_date", details=f"Invoice number: 2041\n{lines}\n") == issued


def test_a_credit_note_is_not_dated_by_the_invoice_that_it_corrects():
    details = "Number: 77\nDate: 17 March 2026\nInvoice number: 2041\nInvoice date: 2 March 2026\n"
    assert saved("issue_date", head=LETTERHEAD.replace("Invoice", "Credit note"), details=details) == "2026-03-17"


def test_a_label_may_stand_under_its_value():
    details = "Invoice number: 2041\n\n17 March 2026\nInvoice date\n\n16 April 2026\nDue date\n"
    assert saved("issue_date", details=details) == "2026-03-17"


@pytest.mark.parametrize(
    ("sentence", "due"),
    [
        ("We will collect it by direct debit on 1 April 2026. Your contract ends in May.", "2026-04-01"),
        ("Transfer within 14 days (31 March 2026)", "2026-03-31"),
        ("Payment plans change on 1 December 2026.", "empty"),
        ("Our office is closed on 1 April 2026.", "empty"),
    ],
)
def test_a_date_soon_after_the_invoices_in_a_sentence_about_paying_is_the_due_date(sentence, due):
    assert saved("due_date", foot=sentence) == due


def test_a_label_may_follow_its_value():
    details = "2041 Invoice number\n17.03.2026 Invoice date\n16.04.2026 Due date\n"
    assert saved("issue_date", details=details) == "2026-03-17"


def test_the_clock_after_a_date_is_no_label():
    assert saved("issue_date", details="Invoice number: 2041\n\nDate\nMar 17, 2026, 9:14:02 AM\n") == "2026-03-17"


@pytest.mark.parametrize(
    "terms",
    [
        "Zahlbar bis 25.03.2026 mit 2 % Skonto oder bis 16.04.2026 ohne Abzug.",
        "Zahlung bis 25.03.2026 mit 2 % Skonto (117,60), bis 16.04.2026 rein netto.",
        "DEDUCT 2.40 IF PAID BY 25 MAR 2026. NET DUE 16 APR 2026",
    ],
)
def test_the_last_day_of_a_cash_discount_is_not_the_due_date(terms):
    assert saved("due_date", foot=terms) == "2026-04-16"


@pytest.mark.parametrize(
    "dates",
    [
        "Plate        Licensed        Mileage\nXK 41        23 May 2019     88 412",
        "Reference no./Date\n4500017 / 23.02.2026",
        "Date:   17_03_2026\nOrder date: 2 March 2026",
        "PDF generated on 7 July 2026",
        *(f"{label}: 2 April 2026" for label in ("Date paid", "Date received", "Date approved", "Exchange rate date")),
    ],
)
def test_the_date_of_something_else_is_not_saved_for_lack_of_a_rival(dates):
    assert saved("issue_date", details=f"Invoice number:   2041\n\n{dates}\n") is None


@pytest.mark.parametrize(
    "lines",
    [
        "Invoice dated 17 March\n2026",
        "Invoice date: 17\nMarch 2026",
        "Invoice date: March\n17, 2026",
        "Invoice date: 2026-03-\n17",
        "Invoice date:    17 March\n                 2026",
    ],
)
def test_a_date_may_wrap(lines):
    assert saved("issue_date", details=f"Invoice number: 2041\n\n{lines}\n") == "2026-03-17"


@pytest.mark.parametrize("lines", ["Invoice 12\nMarch 2026", "Invoice number: 12/MAR/05/2026"])
def test_the_invoices_number_is_no_part_of_a_date(lines):
    assert invoice(details=f"{lines}\n").value("issue_date") is None


@pytest.mark.parametrize(
    "lines",
    [
        "Datum: 17 maaliskuuta 2026\n\nOrder date: 2 March 2026",
        "Invoice no.     Dated\n2041\n\n\nOrder no.       Dated\n77              2 March 2026",
        "Issued\n\n\n\nTax point: 2 March 2026",
        "Montant prélevé : 120,00\nle 2 avril 2026",
    ],
)
def test_another_date_does_not_stand_in_for_one_that_is_lost(lines):
    assert ("low_confidence", "issue_date") in reasons(invoice(details=f"Invoice number: 2041\n\n{lines}\n"))


@pytest.mark.parametrize(
    "foot", ["\n\nLess invoice 2039 dated       -20.00\n2 March 2026", "===\nTerms of trade\nIssued 1 March 2021"]
)
def test_an_earlier_invoice_or_the_small_print_does_not_date_the_invoice(foot):
    assert "issue_date" in {name for _, name in reasons(invoice(details="Invoice number: 2041\n", foot=foot))}


def test_a_credit_note_with_a_date_that_we_cannot_place_is_not_dated_by_its_invoice():
    details = "Credit note no: 77\nZorblat: 17 March 2026\nInvoice date: 2 March 2026\n"
    assert saved("issue_date", head=LETTERHEAD.replace("Invoice", "Credit note"), details=details) is None


@pytest.mark.parametrize("title", ["Quote", "Purchase order"])
def test_a_document_that_is_no_bill_has_its_own_date_too(title):
    details = f"{title} no. 57 dated 17 March 2026\n"
    assert invoice(head=LETTERHEAD.replace("Invoice", title), details=details).value("issue_date") == "2026-03-17"


@pytest.mark.parametrize("line", ["Faktura nr FV 12/2026 z dnia 17.03.2026", "Invoice 2026-03-001 - 17/03/2026"])
def test_a_date_may_follow_a_number_of_any_shape(line):
    assert saved("issue_date", details=f"{line}\n") == "2026-03-17"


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


def test_a_short_date_that_would_be_decades_old_may_have_its_year_first():
    assert reasons(analyse(changed("17 March 2026", "26/03/02"))) == [("ambiguous_date", "issue_date")]
    assert reasons(analyse(changed("17 March 2026", "17/03/26"))) == []


def test_the_date_of_a_deducted_invoice_is_not_the_issue_date():
    text = PARTIES.replace("Invoice date: ", "Date:         ") + TONER
    analysis = analyse(text + "Total   EUR 90.00\n\nLess invoice dated 2 February 2026      -40.00")
    assert analysis.value("issue_date") == "2026-03-17"


def test_a_vendors_habit_of_writing_the_year_first_holds_on_an_english_page():
    text = PARTIES.replace("17 March 2026", "26/03/17") + TONER + "Total   EUR 90.00"
    analysis = analyse(text, Hints(conventions=Conventions(date_order="ymd")))
    assert (analysis.value("issue_date"), reasons(analysis)) == ("2026-03-17", [])


@pytest.mark.parametrize("code", ["SO20260041", "CR2026004100"])
def test_a_code_that_opens_like_an_iban_names_no_country(code):
    details = f"Invoice number: 2041\nDate: 03/04/2026\nOur reference: {code}\n"
    assert saved("issue_date", head=LETTERHEAD + "Dayton, OH 45401\n", details=details) == "2026-03-04"


@pytest.mark.parametrize(
    "details",
    [
        "Invoice no. and date\n2041\n17 March 2026\n\nOrder date: 2 March 2026",
        "Invoice number: 2041\n\nGdańsk, dnia 17.03.2026 r.",
        "Invoice number: 2041\n\nShip to:                  17 March 2026",
    ],
)
def test_a_date_needs_no_label_of_its_own(details):
    assert saved("issue_date", details=details + "\n") == "2026-03-17"


def test_the_date_of_a_permit_in_the_small_print_is_not_the_invoices():
    foot = "Printing permit No. 047-318 · Date issued 8 March 2024"
    assert saved("issue_date", details="Invoice number: 2041\nDate: 17 March 2026\n", foot=foot) != "2024-03-08"


def test_a_number_that_spells_a_day_is_not_the_date_that_it_is_paired_with():
    details = "Invoice no. / Date   20240315 / 18.09.2025\n"
    assert saved("issue_date", details=details) in (None, "2025-09-18")


def test_a_date_column_is_not_the_orders_for_standing_two_after_it():
    details = """Invoice no.    Order no.    Delivery date    Date
2041           7710         16 March 2026    17 March 2026
"""
    assert saved("issue_date", details=details) == "2026-03-17"


def test_a_period_may_be_written_with_ordinals():
    details = "Invoice number: 2041\n17th March 2026\nBilling period: 17th March 2026 - 17th March 2027\n"
    assert saved("issue_date", details=details) == "2026-03-17"


@pytest.mark.parametrize(
    "details",
    [
        "Fattura n. 2041\ndel 17/03/2026\n\n\n16/02/2026\n",
        "Fattura n. 2041\n\nV/N.° Contrib.   Moeda   Câmbio   Data\n503118420        GBP     1,00     2026-03-17\n",
        "Numer faktury: 2041\n\nData wystawienia, z zastrzeżeniem art. 106na ust. 1\nustawy: 17.03.2026\n\n"
        "Data dostawy: 02.03.2026\n",
    ],
)
def test_the_line_above_may_say_whose_date_it_is(details):
    assert saved("issue_date", buyer="", details=details) == "2026-03-17"


@pytest.mark.parametrize("step", [1, -1])
def test_a_posting_date_does_not_beat_a_bare_dated(step):
    rows = ["Dated:          17 March 2026\n", "Posting date:   12 March 2026\n"][::step]
    assert saved("issue_date", details="Invoice number: 2041\n" + "".join(rows)) in (None, "2026-03-17")
