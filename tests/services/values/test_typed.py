import pytest

from services.domain.analysis import Conventions
from services.errors import Invalid
from services.values.typed import normalise

UNKNOWN, GERMAN = Conventions(), Conventions(decimal_mark=",", date_order="dmy")


@pytest.mark.parametrize(
    ("kind", "typed", "conventions", "value"),
    [
        ("amount", "1234.5", GERMAN, "1234.5"),
        ("amount", "1.234,50 €", UNKNOWN, "1234.50"),
        ("amount", "1.234", UNKNOWN, "1.234"),
        ("amount", "1,234", GERMAN, "1.234"),
        ("amount", "-0.00", UNKNOWN, "0.00"),
        ("date", "2026-04-03", GERMAN, "2026-04-03"),
        ("date", "03/04/2026", GERMAN, "2026-04-03"),
        ("date", "3.4.2026", UNKNOWN, "2026-04-03"),
        ("date", "3 April 2026", UNKNOWN, "2026-04-03"),
        ("currency", "€", UNKNOWN, "EUR"),
        ("currency", "mnt", UNKNOWN, "MNT"),
        ("iban", "de89 3704 0044 0532 0130 00", UNKNOWN, "DE89370400440532013000"),
        ("text", "  Acme\n Ltd ", UNKNOWN, "Acme Ltd"),
    ],
)
def test_what_a_person_types_becomes_the_stored_form(kind, typed, conventions, value):
    assert normalise(kind, typed, conventions) == value


@pytest.mark.parametrize(
    ("kind", "typed", "conventions", "said"),
    [
        ("amount", "NaN", UNKNOWN, "not an amount"),
        ("amount", "1e9", UNKNOWN, "not an amount"),
        ("amount", "12,34,5", UNKNOWN, "not an amount"),
        ("amount", "19%", UNKNOWN, "not an amount"),
        ("amount", "1,234", UNKNOWN, "could be 1234"),
        ("amount", "1.234", GERMAN, "could be 1234"),
        ("date", "03/04/2026", UNKNOWN, "2026-03-04 or 2026-04-03"),
        ("date", "2026-02-30", UNKNOWN, "not a date"),
        ("currency", "$", UNKNOWN, "several currencies"),
        ("currency", "XYZ", UNKNOWN, "not a currency"),
        ("iban", "12345", UNKNOWN, "not an IBAN"),
        ("text", " ", UNKNOWN, "empty"),
        ("text", "a\x00b", UNKNOWN, "control character"),
    ],
)
def test_a_malformed_or_ambiguous_value_is_refused_with_the_cause(kind, typed, conventions, said):
    with pytest.raises(Invalid, match=said):
        normalise(kind, typed, conventions)
