"""An analysis's amounts as numbers."""

from decimal import Decimal

from services.domain.analysis import Analysis
from services.values.amounts import CENT

_WITHOUT_CENTS = ("JPY", "KRW", "CLP", "VND", "ISK")


def amount(analysis: Analysis, name: str) -> Decimal | None:
    value = analysis.value(name)
    return Decimal(value) if value else None


def smallest_unit(analysis: Analysis) -> Decimal:
    """How far rounding alone can move one figure."""
    return Decimal(1) if analysis.value("currency") in _WITHOUT_CENTS else CENT
