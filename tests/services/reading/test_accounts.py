import pytest

from tests.services.reading.parts import saved


def test_an_account_under_a_notice_of_direct_debit_is_the_buyers():
    assert saved("iban", foot="Direct debit mandate\nMarrowgate Studios Ltd\nIBAN NL91 ABNA 0417 1643 00") == "empty"


@pytest.mark.parametrize("account", ["your account", "Ihrem Konto"])
def test_the_buyers_account_is_known_where_the_sentence_wraps(account):
    foot = f"The sum is due on 1 April 2026, and comes from\n{account} DE89 3704 0044 0532 0130 00.\n\n\n"
    assert saved("iban", foot=foot + "IBAN: GB92 HQSB 2045 1730 6419 58") == "GB92HQSB20451730641958"


def test_an_account_may_wrap_after_its_check_digits():
    assert saved("iban", foot="Please pay to IBAN DE89\n3704 0044 0532 0130 00. Thanks.") == "DE89370400440532013000"


@pytest.mark.parametrize(
    ("line", "account"),
    [
        ("Sort 20-45-77 Acc 40318826", "40318826"),
        ("みどり銀行 渋谷支店 普通 4408215", "4408215"),
        ("Direct credit to 06-0177-0140367-00", "06-0177-0140367-00"),
        ("Account no. 40318826", "empty"),
    ],
)
def test_a_domestic_account_counts_where_something_shows_it_to_be_a_banks(line, account):
    assert saved("bank_account", foot=line) == account


@pytest.mark.parametrize("account", ["ES21 2100 4471 18** **** ****", "DE89 3704 XXXX XXXX XX30 00"])
def test_an_account_that_is_shown_only_in_part_is_left_out(account):
    assert saved("iban", foot=f"IBAN: {account}") == "empty"


@pytest.mark.parametrize(
    ("first", "second"),
    [("Old IBAN:", "New IBAN:"), ("Alte IBAN", "Neue IBAN"), ("Intermediary bank:", "IBAN"), ("USD:", "GBP:")],
)
@pytest.mark.parametrize("between", ["\n", ", "])
def test_an_account_that_is_closed_or_for_another_currency_is_passed_over(first, second, between):
    foot = f"{first} NL91 ABNA 0417 1643 00{between}{second} DE89 3704 0044 0532 0130 00"
    assert saved("iban", foot=foot) == "DE89370400440532013000"


def test_the_only_account_in_a_notice_of_change_reaches_a_person():
    assert saved("iban", foot="Do not use our old account but DE89 3704 0044 0532 0130 00") is None


def test_the_reference_for_a_payment_is_no_account():
    foot = "Please pay into our bank account using the following reference: 000000004\nBIC: GKCCBEBB"
    assert saved("bank_account", foot=foot) == "empty"
