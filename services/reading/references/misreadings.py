"""How surely OCR read a number."""

import re

from services.domain.analysis import FieldValue
from services.reading.page.spans import Span

LOOK_ALIKE = 0.7
WORTH_A_SECOND_LOOK = 0.78
SHARP, VERY_SHARP = 0.97, 0.98
"""OCR scores."""

_SMALL_L_AMONG_CAPITALS = re.compile(r"(?<=[A-Z])l(?!\d)|(?<!\d)l(?=[A-Z])")
_LETTER_AMONG_DIGITS = re.compile(
    r"\d[OoIl](?![A-Za-z])|(?<![A-Za-z])[Ool]\d|[A-Z]l\d|[A-Z]{2}0[A-Z]|^[01][A-Z]{2}[-/]"
)
_DIGIT_BESIDE_A_CAPITAL = re.compile(r"[A-Z][01]|[01][A-Z]")


def mind_misreadings(field: FieldValue, spans: list[Span]) -> None:
    """No sum checks a number. And OCR cannot tell I, l and 1 or O and 0 apart, however often it looks."""
    words = max((span.words for span in spans), key=lambda words: min(word.score for word in words), default=[])
    if any(word.rival is None and word.score < SHARP for word in words):
        field.confidence = min(field.confidence, WORTH_A_SECOND_LOOK)
    blurred = any(word.score < VERY_SHARP for word in words) and _DIGIT_BESIDE_A_CAPITAL.search(field.value)
    if field.value.replace("l", "").isupper():
        field.value = _SMALL_L_AMONG_CAPITALS.sub("I", field.value)
    if blurred or _LETTER_AMONG_DIGITS.search(field.value):
        field.confidence = min(field.confidence, LOOK_ALIKE)
