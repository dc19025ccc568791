"""Misreadings that leave every sum intact, and show only in the finished fields, whichever reader found them."""

import re

from services.domain.analysis import Alternative, Analysis, Conventions, FieldValue
from services.values.amounts import find_amounts, readings, stored
from services.values.currencies import DECIMAL_MARKS, IN_THOUSANDTHS, IN_WHOLE_UNITS
from services.values.text import CJK

DOUBTFUL = 0.6

_ECHO = re.compile(rf"([{CJK}]{{2,}}).*\1$")
"""A company's seal is stamped over the end of its name, and spells it again."""
_WITH_A_POINT = (None, "en", "ja", "ko")
"""Languages."""


def doubt_misreadings(analysis: Analysis, habits: Conventions) -> None:
    scanned = {name: field for name, field in analysis.fields.items() if field.source == "ocr"}
    doubted = [field for name, field in scanned.items() if name.endswith("_name") and _ECHO.search(field.value)]
    total = analysis.fields.get("total")
    if total and not habits.decimal_mark and (other := _a_thousand_times_off(total, analysis)):
        total.alternatives.insert(0, Alternative(value=other, evidence=total.evidence))
        doubted.append(total)
    if total and total.source == "ocr" and "." in total.value and analysis.value("currency") in IN_WHOLE_UNITS:
        doubted.append(total)  # `74,00` yen have lost a digit
    for field in doubted:
        field.confidence = min(field.confidence, DOUBTFUL)


def _a_thousand_times_off(total: FieldValue, analysis: Analysis) -> str | None:
    """The other reading of `1.250`, if ours does not suit the currency, or is a guess against its custom."""
    printed = next(find_amounts(total.evidence.text), None) if total.evidence else None
    marks = {stored(value): mark for mark, value in readings(printed.digits).items()} if printed else {}
    currency = analysis.value("currency") or ""
    if not marks.pop(total.value.lstrip("-"), None) or not marks:
        return None
    other, its_mark = marks.popitem()
    if currency in IN_THOUSANDTHS:
        return other if "." in other and its_mark in (".", DECIMAL_MARKS.get(currency)) else None
    customary = its_mark == DECIMAL_MARKS.get(currency) == ("." if analysis.language in _WITH_A_POINT else ",")
    return other if "." in total.value or (customary and not analysis.conventions.decimal_mark) else None
