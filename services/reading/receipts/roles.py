"""What the words on a till's row say that its amount is. They are fewer and more often faded than an invoice's."""

import re
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from services.reading.page.labels import concepts
from services.reading.page.tokens import UNKNOWN, tokenise
from services.reading.totals.roles import STRAY_WORD
from services.values.vocabulary import Concepts, vocabulary

Role = Literal["item", "subtotal", "discount", "charge", "tax", "tip", "rounding", "total", "paid", "change", "other"]

FINAL, PLAIN, VAGUE, BARE = 1.0, 0.9, 0.55, 0.3
"""How plainly a row calls its amount the total."""
MIN_SMUDGED = 5

TILL_WORDS = concepts("total amount subtotal change tendered rounding including excluding discount")
_SUMS = concepts("total amount due")
_NOT_MONEY_SPENT = concepts("capital phone tax_id company_id previous")
_ADJUSTMENTS: dict[Role, int] = {"rounding": 2, "discount": 2, "tip": 2, "charge": 1}
"""With how many unknown words each may stand, before its row is rather an item."""
_DIGIT_IN_A_WORD = re.compile(r"(?<=[A-Za-z]{2})[01](?![\d.,])|(?<=[A-Za-z])[01]+(?=[A-Za-z])")


class Wording(NamedTuple):
    words: Concepts
    unknown: int


@lru_cache(maxsize=1024)
def wording_of(text: str) -> Wording:
    """Thermal print fades, so a till's own words may lack a letter."""
    text = _DIGIT_IN_A_WORD.sub(lambda match: match[0].replace("0", "o").replace("1", "l"), text)
    found, unknown = UNKNOWN, 0
    for token in tokenise(text, ocr=True):
        word = text[token.start : token.end].lower()
        if token.kind == "word":
            meaning = token.concepts or _smudged(word)
            found |= meaning
            unknown += not meaning and (len(word) > 2 or not word.isascii())
    return Wording(found, unknown)


def _smudged(word: str) -> Concepts:
    if len(word) < MIN_SMUDGED:
        return UNKNOWN
    match = process.extractOne(word, _till_terms(), scorer=Levenshtein.distance, score_cutoff=1 + (len(word) > 7))
    return vocabulary().concepts[match[0]] if match else UNKNOWN


@cache
def _till_terms() -> list[str]:
    return [
        term for term, meaning in vocabulary().concepts.items() if meaning & TILL_WORDS and len(term) >= MIN_SMUDGED
    ]


def meaning_of(wording: Wording) -> tuple[Role, float]:
    """The row's role, and how plainly it calls its amount the total."""
    words, unknown = wording
    if words & _NOT_MONEY_SPENT or ("street" in words and "total" not in words):
        return "other", 0
    if "change" in words and unknown < 2:
        return "change", 0
    if role := _adjustment(words, unknown):
        return ("total", FINAL) if role == "rounding" and "total" in words else (role, 0)
    with_its_tax = "gross" in words or ("including" in words and "contained" not in words and words & _SUMS)
    if "tax" in words and not with_its_tax and not words & {"excluding", "base", "subtotal"}:
        return "tax", 0
    if words & {"tendered", "card"} or (words & {"paid", "payment"} and "due" not in words):
        return ("paid", VAGUE if "total" in words else BARE) if unknown < 3 else ("item", 0)
    return _sum(words, unknown)


def _adjustment(words: Concepts, unknown: int) -> Role | None:
    if "total" in words and words & {"including", "excluding"}:
        return None
    return next((role for role, most in _ADJUSTMENTS.items() if role in words and unknown <= most), None)


def _sum(words: Concepts, unknown: int) -> tuple[Role, float]:
    doubt = STRAY_WORD ** max(0, unknown - 1)
    if words & {"excluding", "base"}:
        return "subtotal", 0
    counts_the_items = ("quantity" in words or {"total", "item"} <= words) and "tax" not in words
    if "subtotal" in words or counts_the_items:
        return "subtotal", VAGUE * doubt if words & {"subtotal", "total"} else BARE
    if "due" in words or ("total" in words and words & {"grand", "including", "net"}):
        return "total", FINAL * doubt
    if "total" in words:
        return "total", PLAIN * doubt
    if not unknown and words & {"amount", "net", "gross", "balance"}:
        return "total", PLAIN if "amount" in words and words & {"including", "net"} else VAGUE
    return "item", 0 if unknown or words - {"filler"} else BARE
