"""Which role a label has, allowing for the slips that OCR makes within a syllable."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

TITLES = (
    "tax_invoice", "bill", "receipt", "delivery_note", "quote", "purchase_order", "statement", "contract", "other",
)  # fmt: skip
PARTIES = ("공급받는자", "공급자", "판매자", "구매자", "가맹점", "수탁자")
PERIOD = re.compile("(?:(?P<other>전월|전회|전년|지난달|다음|당초|누적|누계)|당월|금월|금일|금회|이번달)(?P<label>.+)")
SUMS = ("payable", "total", "sum", "amount")
OTHER_DATES = ("기간", "기한", "예정일", "만료일")
CANCELLED = re.compile("취소|반품|환불")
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
def role_of(text: str, *, one_word: bool) -> str | None:
    """The end of a compound says what it is: `거래대금청구서` is a bill, and `회원할인` a discount."""
    role = roles().get(text) or _of_a_period(text)
    if role or not one_word:
        return role
    if column := roles().get(text.removeprefix("품목")):  # 품목수량, as the tax office's exports have it
        return column
    if text.endswith("할인"):
        return "discount"
    if text.endswith(OTHER_DATES):
        return "other_date"
    endings = (roles().get(text[start:]) for start in range(1, len(text) - 2))
    title = next((role for role in endings if role in TITLES), None)
    return "refund" if title == "receipt" and CANCELLED.search(text) else title


def _of_a_period(text: str) -> str | None:
    """`전월 청구액` is of another bill. `당월 청구액` is this one's total, without arrears."""
    found = PERIOD.fullmatch(text)
    role = roles().get(found["label"]) if found else None
    if not found or role not in (*SUMS, "net", "tax", "issued", "dated"):
        return None
    if found["other"]:
        return "other_date" if role in ("issued", "dated") else "stop"
    return "total" if role in SUMS else role


def party_prefix(text: str) -> str:
    """The party that a compound label starts with, or nothing."""
    splits = ((party, text.removeprefix(party)) for party in PARTIES if text.startswith(party) and text not in roles())
    return next((party for party, rest in splits if rest in roles()), "")


@lru_cache(maxsize=4096)
def misread_role(text: str) -> str | None:
    if len(text) > 3 and (role := roles().get(text[1:])) and role not in NEVER_GUESSED:
        return role  # a bracket or a rule, read as one more syllable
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
