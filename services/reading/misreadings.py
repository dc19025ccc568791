"""Slips of OCR that show only in the finished fields, whichever reader found them."""

import re

from services.domain.analysis import Analysis
from services.values.currencies import IN_WHOLE_UNITS
from services.values.text import CJK

DOUBTFUL = 0.6

_ECHO = re.compile(rf"([{CJK}]{{2,}}).*\1$")
"""A company's seal is stamped over the end of its name, and spells it again."""


def doubt_misreadings(analysis: Analysis) -> None:
    scanned = {name: field for name, field in analysis.fields.items() if field.source == "ocr"}
    doubted = [field for name, field in scanned.items() if name.endswith("_name") and _ECHO.search(field.value)]
    if "total" in scanned and "." in scanned["total"].value and analysis.value("currency") in IN_WHOLE_UNITS:
        doubted.append(scanned["total"])  # `74,00` yen have lost a digit
    for field in doubted:
        field.confidence = min(field.confidence, DOUBTFUL)
