import pytest

from tests.services.reading.parts import (
    BUYER,
    DETAILS,
    LETTERHEAD,
    changed,
    invoice,
    saved,
)
from tests.typeset import analyse, reasons


@pytest.mark.parametrize(
    ("clue", "currency"),
    [("Toronto", "CAD"), ("Surrey, BC", "CAD"), ("+61 2 5550 1234", "AUD"), ("Wellington 6011", "NZD")],
)
def test_a_town_or_a_phone_number_tells_which_dollar(clue, currency):
    assert saved("currency", head=LETTERHEAD + clue + "\n", sums=["Total|$100.00"]) == currency


def test_the_buyers_country_alone_does_not_tell_which_dollar():
    assert saved("currency", buyer=BUYER.rstrip() + "\nToronto\n\n", sums=["Total|$100.00"]) is None


@pytest.mark.parametrize(("note", "currency"), [("All amounts are in SGD.", "SGD"), ("ABN 51 824 753 556", "AUD")])
def test_a_bare_dollar_takes_its_country_from_the_page(note, currency):
    assert analyse(changed("EUR 119", "   $119") + note).value("currency") == currency


def test_a_sign_that_contradicts_the_stated_currency_goes_to_review():
    assert reasons(analyse(changed("EUR 119", "   $119") + "Currency: EUR")) == [("low_confidence", "currency")]


@pytest.mark.parametrize(("foot", "currency"), [("", None), ("All amounts are in UAE dirhams.", "AED")])
def test_the_value_of_the_goods_does_not_give_a_forwarders_bill_its_currency(foot, currency):
    details, sums = DETAILS + "Consignment:      EUR 62,180.00\n", ["Total|100.00"]
    assert saved("currency", details=details, sums=sums, foot=foot) == currency


@pytest.mark.parametrize(("words", "currency"), [("Baht", "THB"), ("Qatari Riyals", "QAR")])
def test_the_total_in_words_names_the_currency(words, currency):
    assert saved("currency", sums=["Total|100.00"], foot=f"One Hundred {words} Only") == currency


@pytest.mark.parametrize(
    ("printed", "foot", "total"),
    [
        ("BHD 991.650", "", "991.650"),
        ("991.650", "Omani Rials Nine Hundred Ninety One and Baisa 650 only", "991.650"),
        ("991,650 TND", "", "991.650"),
        ("KWD 1,500", "", "1500"),
        ("EUR 991.650", "Payable in EUR or KWD", "991650"),
    ],
)
def test_dinars_have_three_decimals(printed, foot, total):
    assert invoice(items="", sums=[f"Total|{printed}"], foot=foot).value("total") == total


@pytest.mark.parametrize(
    ("printed", "foot"),
    [("991.650", "IBAN BH67 BMAG 0000 1299 1234 56"), ("BHD 991.650", "We also accept USD"), ("991,650 TND", "Or EUR")],
)
def test_dinars_that_were_read_as_thousands_need_a_person(printed, foot):
    assert saved("total", items="", sums=[f"Total|{printed}"], foot=foot) is None


def test_an_r_before_an_amount_is_the_rand():
    assert saved("currency", sums=["Total|R100.00"]) == "ZAR"


@pytest.mark.parametrize(("total", "waits"), [("74,800円", False), ("74,00円", True)])
def test_scanned_yen_with_decimals_have_lost_a_digit(total, waits):
    analysis = analyse(f"{LETTERHEAD}{BUYER}{DETAILS}\nTotal    {total}\nAmount due    {total}", ocr=True)
    assert (("low_confidence", "total") in reasons(analysis)) == waits


@pytest.mark.parametrize(
    ("item", "price", "printed", "foot", "total"),
    [
        ("1.1 Design", "3.000", "3.000 €", "", "3000"),
        ("Licence", "385.000", "Rp 385.000", "Prices include a levy of 11.0%", "385000"),
        ("Rooms 1,2", "$1,500", "USD 1,500", "", "1500"),
        ("Consulting", "45.000", "CLP 45.000", "Exchange rate 1 USD = 950.25", None),
        ("Consulting", "90.000", "USD 90.000", "", None),
        ("Consulting", "1,090.000", "USD 1,090.000", "", "1090.000"),
    ],
)
def test_a_total_is_never_saved_a_thousand_times_too_large_or_small(item, price, printed, foot, total):
    items = f"\nDescription       Qty      Price      Amount\n{item:<18}  1  {price:>9}  {price:>10}\n"
    assert saved("total", items=items, sums=[f"Total|{printed}"], foot=foot) == total


@pytest.mark.parametrize(
    ("printed", "foot", "currency"),
    [
        ("US $100.00", "Toronto ON M5V 2T6", "USD"),
        ("AU $100.00", "", "AUD"),
        ("$100.00", "Amounts in JMD", "JMD"),
        ("$100.00 CDN", "", None),
        ("$100.00 M.N.", "", None),
        ("100.00 BTC", "London EC1V 8BT", None),
        ("Fr. 100.00", "CH-3011 Bern", "CHF"),
        ("Fr. 100.00", "Tel. +41 31 555 01 02", "CHF"),
        ("100.00 Fr.", "Dakar", None),
        ("100.00 lei", "Cluj, Romania", "RON"),
        ("100.00 lei", "Chisinau", None),
        ("$100.00", "Sydney NSW 2000\nExchange rate: 1 USD = 1.52", None),
        ("100.00", "Leeds LS1 4DY\nShare capital 50,000.00 EUR", None),
        ("100.00", "Leeds LS1 4DY\nWE TRY TO KEEP EVERY PRICE LOW, COME RAIN OR SHINE, YEAR ROUND", "GBP"),
    ],
)
def test_a_mark_by_the_total_is_never_passed_over_for_a_guess(printed, foot, currency):
    assert saved("currency", sums=[f"Total|{printed}"], foot=foot) == currency
