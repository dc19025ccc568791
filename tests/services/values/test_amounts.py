from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from services.values.amounts import decimal_mark_of, find_amounts, stored

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)


def values(text, mark=None):
    return [stored(number.value(mark)) for number in find_amounts(text)]


@pytest.mark.parametrize(
    ("printed", "value"),
    [
        ("27,80", "27.80"),
        ("3 038,14", "3038.14"),
        ("2'606.35", "2606.35"),
        ("60,21,446.00", "6021446.00"),
        ("Kč 12.100,-", "12100"),
        ("45.00 CR", "-45.00"),
        ("(45.00)", "-45.00"),
        ("($45.00)", "-45.00"),
        ("45,00-", "-45.00"),
        ("-€45.00", "-45.00"),
        ("€ -45,00", "-45.00"),
        ("¥5,000-", "5000"),
        ("合計1,200円", "1200"),
        ("120€50", "120.50"),
        ("1 200€50", "1200.50"),
        ("RM12.50", "12.50"),
        ("0.025", "0.025"),
    ],
)
def test_an_amount_is_read_however_it_is_printed(printed, value):
    assert values(printed) == [value]


@pytest.mark.parametrize(
    "text", ["INV-2041", "555-0142", "14:30", "A4", "1.2.3", "2.09E+03", "$12k", "£1.2m", "Rs. 1.25 Lakhs"]
)
def test_digits_inside_a_code_are_no_amount(text):
    assert values(text) == []


def test_the_documents_other_amounts_settle_three_digits_after_a_mark():
    assert values("1.250", decimal_mark_of(find_amounts("9.90 and 1,200.00"))) == ["1.250"]
    assert values("1.250", decimal_mark_of(find_amounts("9,90"))) == ["1250"]


@seeded
@given(
    cents=st.integers(-(10**11), 10**11),
    marks=st.sampled_from([",.", ".,", " ,", " .", "'.", ",", "."]),
    form=st.sampled_from(["{}", "{} €", "EUR {}", "${}", "Total: {}", "{}zł"]),
)
def test_any_amount_survives_any_local_format(cents, marks, form):
    amount = Decimal(cents).scaleb(-2)
    printed = f"{amount:,.2f}".translate({ord(","): marks[:-1], ord("."): marks[-1]})
    assert [number.value(None) for number in find_amounts(form.format(printed))] == [amount]


@seeded
@given(st.text("0123456789.,' -()%€$CR", max_size=30))
def test_any_text_gives_finite_amounts_or_none(text):
    assert all(number.value(None).is_finite() for number in find_amounts(text))
