"""Search terms. Postgres' own parser knows no Korean or Japanese and splits amounts, so we make the terms."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from services.domain.analysis import Analysis
from services.values.dates import find_dates

LONGEST_TERM = 40
MAX_TERM_BYTES = 400_000
VENDOR, NUMBER = "v:", "n:"
"""Marks that keep the terms of two fields apart in one column."""

_MARKED_FIELDS = {"vendor_name": VENDOR, "vendor_tax_id": VENDOR, "invoice_number": NUMBER}

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3"
_TOKEN = re.compile(rf"(?P<unspaced>[{_UNSPACED}]+)|(?P<number>\d+(?:[-.,/'’]\d+)*)|[^\W\d_{_UNSPACED}]+")
_ACCENTS = re.compile("[\u0300-\u036f]")
_TOO_SHORT_FOR_A_PREFIX = re.compile(r"[a-z]|\d\d?")  # it would begin most of the terms there are
_SEPARATORS = re.compile(r"\D")


def index_terms(texts: Iterable[str]) -> list[str]:
    """The earliest distinct terms, as many as a tsvector takes."""
    terms, size = [], 0
    for term in dict.fromkeys(_terms(" ".join(texts), with_parts=True)):
        size += len(term.encode())
        if size > MAX_TERM_BYTES:
            break
        terms.append(term)
    return terms


def field_terms(analysis: Analysis) -> list[str]:
    return [mark + term for name, mark in _MARKED_FIELDS.items() for term in index_terms([analysis.value(name) or ""])]


def as_tsquery(query: str, mark: str = "") -> str:
    """Every term must begin some term of the document. Terms hold letters and digits only, so none needs escaping."""
    terms = dict.fromkeys(_terms(query, with_parts=False))
    words = " & ".join(f"'{mark}{term}'{'' if _TOO_SHORT_FOR_A_PREFIX.fullmatch(term) else ':*'}" for term in terms)
    return words if mark else " | ".join([words, *_as_dates(query.strip().removesuffix("."))])


def _as_dates(query: str) -> set[str]:
    """A query that is a date also finds the documents that print it another way."""
    whole = (printed for printed in find_dates(query) if (printed.start, printed.end) == (0, len(query)))
    return {f"'{day:%Y%m%d}'" for printed in whole for day in printed.readings.values()}


def _terms(text: str, *, with_parts: bool) -> Iterator[str]:
    plain = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text))).casefold()
    for match in _TOKEN.finditer(plain):
        token = match[0]
        if match.lastgroup == "unspaced":  # overlapping pairs find any part of a word
            yield from (token[i : i + 2] for i in range(len(token) if with_parts else max(1, len(token) - 1)))
        elif match.lastgroup == "number":  # 1.234,50 and 1,234.50 meet in 123450
            parts = _SEPARATORS.split(token)
            yield "".join(parts)[:LONGEST_TERM]
            if with_parts:
                yield from (part[:LONGEST_TERM] for part in parts)
        else:
            yield token[:LONGEST_TERM]
