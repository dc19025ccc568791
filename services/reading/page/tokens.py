"""A phrase cut into known terms, unknown words, codes and punctuation."""

import re
from dataclasses import dataclass
from functools import lru_cache

from services.values.currencies import CODES, SHARED_SIGNS, SIGNS
from services.values.text import CJK, squeeze
from services.values.vocabulary import Concepts, by_its_stem, compound, misread, vocabulary

UNKNOWN: Concepts = frozenset()
FILLER: Concepts = frozenset({"filler"})

_PLAIN_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_DIGIT = re.compile(r"\d")
_CODE = r"(?P<code>(?:[A-Za-z]{1,12}+[-/_]){0,4}[A-Za-z]*+\d[A-Za-z\d]*(?:[-/_.,][A-Za-z\d]+)*)"
_PIECE_OF_WORDS = re.compile(
    rf"(?P<word>[{CJK}]|[^\W\d_{CJK}]+|[#%])|(?P<colon>:)|(?P<stop>[|•●·▪■◆;]|(?<= )[-–—](?= ))|(?P<comma>,)"
)
_PIECE = re.compile(f"{_CODE}|{_PIECE_OF_WORDS.pattern}")
_SERIES = re.compile(r"[A-Z] \d")
_LAST_INITIAL = re.compile(r"(?<=\b[A-Z]\.)[A-Z]\. ")
"""`B.V. on` does not end in the German `von`."""
_ONE_OF_SOME_INITIALS = re.compile(r"(?<=\b[A-Z][./])[A-Z](?!\.?[°º])|[A-Z][./][A-Z]\b")
"""The `N` of `N.I.I.` and the `C` of `O/C` do not stand for `number`."""
_GLUED_LABEL = re.compile(r"[A-Za-z]{3,}(?=\d)")
_LABELS_OF_CODES = frozenset({"number", "date", "tax", "tax_id", "total", "subtotal", "iban", "phone", "company_id"})
_CURRENCY_WORDS = frozenset({*CODES, *SIGNS, *SHARED_SIGNS})


@dataclass(slots=True, eq=False)
class Token:
    kind: str
    """`word`, `code` (anything with a digit in it), `colon`, `comma`, or a `stop` between unrelated things."""
    start: int
    end: int
    concepts: Concepts = UNKNOWN
    language: str | None = None


def tokenise(text: str, *, ocr: bool = False) -> list[Token]:
    """Terms match across spaces and punctuation, the longest first, so letter-spacing and lost spaces do no harm."""
    if text[:1].isdigit() and _PLAIN_NUMBER.fullmatch(text):
        return [Token("code", 0, len(text))]
    tokens: list[Token] = []
    position, length = 0, len(text)
    pieces = _PIECE if _DIGIT.search(text) else _PIECE_OF_WORDS
    while position < length and (piece := pieces.search(text, position)):
        start, position = piece.span()
        kind = piece.lastgroup or "word"
        if kind == "code" and text[start].isalpha() and (glued := _glued_label(text, start)):
            kind, position = "word", glued
        if kind != "word":
            tokens.append(Token(kind, start, position))
            continue
        key, concepts, language, may_go_on = _look_up(text[start:position], ocr)
        if may_go_on and not _LAST_INITIAL.match(text, start) and (longer := _longest_term(text, position, key)):
            position, concepts, language = longer
        elif len(key) == 1 and "number" in concepts and _ONE_OF_SOME_INITIALS.match(text, start):
            concepts = UNKNOWN
        if not concepts and tokens and (last := tokens[-1]).end == start and last.kind == "word" and not last.concepts:
            last.end = position  # unspaced characters that make one unknown word
        else:
            tokens.append(Token("word", start, position, concepts, language))
    return tokens


@lru_cache(maxsize=32768)
def _look_up(word: str, ocr: bool) -> tuple[str, Concepts, str | None, bool]:
    """A word's key, meaning and language, and whether a longer term begins with it."""
    known, key = vocabulary(), squeeze(word) or word
    if word in _CURRENCY_WORDS and key not in known.concepts:
        return key, FILLER, None, False
    concepts = (
        known.concepts.get(key) or compound(key) or by_its_stem(key) or (misread(key) if ocr else None) or UNKNOWN
    )
    return key, concepts, known.language.get(key), key in known.prefixes


def _longest_term(text: str, position: int, key: str) -> tuple[int, Concepts, str | None] | None:
    known, found = vocabulary(), None
    while key in known.prefixes and (piece := _PIECE.search(text, position)):
        word, position = piece[0], piece.end()
        if piece.lastgroup == "code" and (glued := _glued_label(text, piece.start())):
            word, position = text[piece.start() : glued], glued
        elif piece.lastgroup != "word" or word in CODES:
            break
        elif _SERIES.match(text, piece.start()) and "number" in known.concepts.get(key, UNKNOWN):
            break  # `No. S 17` is not `Nos 17`
        key += _look_up(word, False)[0]
        if key in known.concepts:
            found = position, known.concepts[key], known.language[key]
    return found


def _glued_label(text: str, start: int) -> int | None:
    """Where the label ends in `VAT20%`. The letters of `INV20` are part of the code."""
    glued = _GLUED_LABEL.match(text, start)
    return glued.end() if glued and _look_up(glued[0], False)[1] & _LABELS_OF_CODES else None
