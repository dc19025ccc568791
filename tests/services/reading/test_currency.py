import pytest

from tests.services.reading.parts import BUYER, LETTERHEAD, saved


@pytest.mark.parametrize(
    ("clue", "currency"),
    [("Toronto", "CAD"), ("Surrey, BC", "CAD"), ("+61 2 5550 1234", "AUD"), ("Wellington 6011", "NZD")],
)
def test_a_town_or_a_phone_number_tells_which_dollar(clue, currency):
    assert saved("currency", head=LETTERHEAD + clue + "\n", sums=["Total|$100.00"]) == currency


def test_the_buyers_country_alone_does_not_tell_which_dollar():
    assert saved("currency", buyer=BUYER.rstrip() + "\nToronto\n\n", sums=["Total|$100.00"]) is None
