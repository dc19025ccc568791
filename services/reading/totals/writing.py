"""Amounts written as fields, whichever reader found them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal

from services.domain.analysis import FieldValue
from services.reading.page.spans import Amount
from services.values.amounts import ZERO, stored

_FIELD_OF_ROLE = {
    "charge": "charges", "discount": "discount", "withheld": "withheld", "tax": "tax_total", "tip": "tip",
    "rounding": "rounding",
}  # fmt: skip


def derived(value: Decimal | int, confidence: float) -> FieldValue:
    return FieldValue(value=stored(Decimal(value)), confidence=confidence, source="derived")


def sum_field(value: Decimal, parts: Sequence[Amount], confidence: float) -> FieldValue:
    """A sum of printed amounts. The first of them is its evidence."""
    if not parts:
        return derived(value, confidence)
    field = parts[0].field(stored(value), confidence)
    if len(parts) > 1:
        field.source = "derived"
    return field


def step_fields(steps: Iterable[tuple[str, Decimal, Amount]], confidence: float) -> dict[str, FieldValue]:
    """One field for each role among the steps to a total. Only a rounding keeps its sign."""
    sums: dict[str, Decimal] = defaultdict(lambda: ZERO)
    parts: dict[str, list[Amount]] = defaultdict(list)
    for role, value, amount in steps:
        sums[role] += value if role == "rounding" else abs(value)
        parts[role].append(amount)
    return {
        name: sum_field(sums[role], parts[role], confidence) for role, name in _FIELD_OF_ROLE.items() if role in sums
    }
