"""Which role a label has, allowing for the slips that OCR makes within a syllable."""

import tomllib
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

LETTERS_A_SLIP = 5
"""One wrong letter (jamo) is forgiven in so many."""
NEVER_GUESSED = ("refund", "other", "remark", "detail", "place", "discount", "honorific", "third_party")
"""Roles whose terms are too like ordinary words, or where a wrong guess would cost too much."""


@cache
def roles() -> dict[str, str]:
    """By term."""
    listed = tomllib.loads((files("services.reading.korean") / "labels.toml").read_text(encoding="utf-8"))
    return {term.strip(): role for role, terms in listed.items() for term in terms.split(",")}


@lru_cache(maxsize=4096)
def misread_role(text: str) -> str | None:
    if len(text) > 3 and roles().get(text[1:], NEVER_GUESSED[0]) not in NEVER_GUESSED:
        return roles()[text[1:]]  # a bracket or a rule, read as one more syllable
    letters = unicodedata.normalize("NFD", text)
    slips = len(letters) // LETTERS_A_SLIP
    terms = _spelled_out(len(text))
    matches = process.extract(letters, list(terms), scorer=Levenshtein.distance, score_cutoff=slips) if slips else []
    nearest = {terms[term] for term, distance, _ in matches if distance == matches[0][1]}
    return nearest.pop() if len(nearest) == 1 else None


@cache
def _spelled_out(syllables: int) -> dict[str, str]:
    return {
        unicodedata.normalize("NFD", term): role
        for term, role in roles().items()
        if len(term) == syllables and role not in NEVER_GUESSED and not term.isascii()
    }
