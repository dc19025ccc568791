"""A phrase cut into known terms, unknown words, codes and punctuation."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from services.values.currencies import CODES, SHARED_SIGNS, SIGNS
from services.values.text import CJK, squeeze
from services.values.vocabulary import Concepts, compound, misread, vocabulary

UNKNOWN: Concepts = frozenset()
FILLER: Concepts = frozenset({"filler"})
LONGEST_TERM = 14
"""In pieces: words, or single characters of an unspaced script."""

_PIECE = re.compile(
    rf"(?P<code>(?:[A-Za-z]{{1,12}}+[-/_]){{0,4}}[A-Za-z]*+\d[A-Za-z\d]*(?:[-/_.,][A-Za-z\d]+)*)"
    rf"|(?P<word>[{CJK}]|[^\W\d_{CJK}]+|[#%])|(?P<colon>:)|(?P<stop>[|•●·▪■◆;]|(?<= )[-–—](?= ))|(?P<comma>,)"
)
_GLUED_LABEL = re.compile(r"[A-Za-z]{3,}(?=\d)")
_LABELS_OF_CODES = frozenset({"number", "date", "tax", "tax_id", "total", "subtotal", "iban", "phone", "company_id"})
_CURRENCY_WORDS = frozenset({*CODES, *SIGNS, *SHARED_SIGNS})


class Token(NamedTuple):
    kind: Literal["word", "code", "colon", "stop", "comma"]
    """A code is anything with a digit in it. A stop parts unrelated things on one line."""
    start: int
    end: int
    concepts: Concepts = UNKNOWN
    language: str | None = None


_key = lru_cache(maxsize=16384)(lambda word: squeeze(word) or word)


def tokenise(text: str, *, ocr: bool = False) -> list[Token]:
    """Terms match across spaces and punctuation, the longest first, so letter-spacing and lost spaces do no harm."""
    known = vocabulary()
    pieces = _pieces(text)
    tokens: list[Token] = []
    position = 0
    while position < len(pieces):
        piece = pieces[position]
        position += 1
        if piece.kind != "word":
            tokens.append(piece)
            continue
        word = text[piece.start : piece.end]
        key = joined = _key(word)
        end = piece.end
        for ahead, following in enumerate(pieces[position : position + LONGEST_TERM], start=position + 1):
            if following.kind != "word" or joined not in known.prefixes:
                break
            if (more := text[following.start : following.end]) in CODES:
                break
            joined += _key(more)
            if joined in known.concepts:
                key, end, position = joined, following.end, ahead
        concepts = known.concepts.get(key) or _meaning_of_unlisted(word, key, ocr)
        if not concepts and tokens and tokens[-1][::2] == ("word", piece.start, None) and not tokens[-1].concepts:
            tokens[-1] = Token("word", tokens[-1].start, end)  # unspaced characters that make one unknown word
        else:
            tokens.append(Token("word", piece.start, end, concepts, known.language.get(key)))
    return tokens


def _pieces(text: str) -> list[Token]:
    pieces = []
    for match in _PIECE.finditer(text):
        start, end = match.span()
        if match.lastgroup == "code" and (glued := _GLUED_LABEL.match(text, start)):
            key = glued[0].lower()
            if (vocabulary().concepts.get(key) or compound(key) or UNKNOWN) & _LABELS_OF_CODES:
                pieces.append(Token("word", start, glued.end()))
                start = glued.end()
        pieces.append(Token(match.lastgroup, start, end))  # type: ignore[arg-type]
    return pieces


def _meaning_of_unlisted(word: str, key: str, ocr: bool) -> Concepts:
    if word in _CURRENCY_WORDS:
        return FILLER
    return compound(key) or (misread(key) if ocr else None) or UNKNOWN
