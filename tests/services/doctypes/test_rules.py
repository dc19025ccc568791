import pytest

from services.doctypes import rules

KINDS = {"a": "amount", "b": "amount", "start": "date", "end": "date", "cover": "text"}
VALUES = {"a": "0.30", "b": "0.10", "start": "2026-02-27", "end": "2026-03-02", "cover": "Home"}


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("a == b + 0.2", True),
        ("a == 3 * b and not a < -b", True),
        ("0 < a < b", False),
        ("a < b or b < a", True),
        ("end - start == 3", True),
        ("end <= start + 2", False),
        ("start >= '2026-01-01'", True),
        ("cover in ['home', 'motor']", True),
        ("cover not in ('HOME', 'motor')", False),
    ],
)
def test_rules_compare_exact_amounts_dates_and_text(rule, expected):
    rules.verify(rule, KINDS)
    assert rules.holds(rule, KINDS, VALUES) is expected


@pytest.mark.parametrize(
    "rule",
    [
        "a(1) == 1",
        "a.real == 1",
        "a ** 99 > 1",
        "a / b > 1",
        "cover * 9 == 'x'",
        "a > 0 or a == cover",
        "start > '2026-13-01'",
        "a is b",
        "a = b",
        "a + b",
        "c > 1",
        "1 < 2",
        "a < 1e999",
        "",
    ],
)
def test_anything_else_is_refused_before_a_document_meets_it(rule):
    with pytest.raises(ValueError, match="“"):
        rules.verify(rule, KINDS)
