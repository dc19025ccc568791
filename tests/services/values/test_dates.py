from datetime import date

import pytest
from babel.dates import format_date
from hypothesis import given, settings
from hypothesis import strategies as st

from services.values.dates import find_dates

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)
days = st.dates(date(1990, 1, 1), date(2060, 12, 31))


def readings(text):
    return [sorted({day.isoformat() for day in found.readings.values()}) for found in find_dates(text)]


@pytest.mark.parametrize(
    "text",
    [
        "1er mars 2026",
        "March 1st, 2026",
        "01-Mar-26",
        "2026/03/01",
        "令和8年3月1日",
        "R8.3.1",
        "2026년 03월 01일",
        "20260301",
        "1/3-2026",
        "1.III.2026",
    ],
)
def test_a_date_is_read_however_it_is_written(text):
    assert readings(text) == [["2026-03-01"]]


@pytest.mark.parametrize(
    "text", ["57 dated 17 March 2026", "INV-12 - March 17, 2026", "INV-12 of March 17th 2026", "2026/12 / 17.03.2026"]
)
def test_the_number_before_a_date_is_no_part_of_it(text):
    assert readings(text) == [["2026-03-17"]]


def test_a_numeric_date_keeps_every_possible_reading():
    assert readings("7/10/14") == [["2014-07-10", "2014-10-07"]]
    assert readings("20/10/31") == [["2020-10-31", "2031-10-20"]]


@pytest.mark.parametrize("text", ["31/02/2026", "192.168.1.20", "INV/10/11/2026", "1.234,56", "12 boxes 2026"])
def test_what_only_resembles_a_date_is_none(text):
    assert readings(text) == []


@seeded
@given(days, st.sampled_from(["en_US", "en_GB", "de", "fr", "nl", "es", "it", "pt", "pl", "cs", "sv", "ja", "ko"]))
def test_any_date_written_out_in_any_language_has_one_reading(day, locale):
    assert readings(format_date(day, "long", locale=locale)) == [[day.isoformat()]]


@seeded
@given(days, st.sampled_from([("%d.%m.%Y", "dmy"), ("%m/%d/%Y", "mdy"), ("%d-%m-%y", "dmy"), ("%y/%m/%d", "ymd")]))
def test_any_numeric_date_is_right_under_its_own_order(day, style):
    (found,) = find_dates(f"Date: {day.strftime(style[0])} 10:15")
    assert found.value(style[1]) == day


@pytest.mark.parametrize(("text", "day"), [("R6.3.17", "2024-03-17"), ("発行日H30/3/17", "2018-03-17")])
def test_the_letter_of_a_japanese_era_puts_the_year_first(text, day):
    assert [str(each.value("dmy")) for each in find_dates(text)] == [day]
