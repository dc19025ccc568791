"""Text reduced to what matters when two spellings are compared."""

import re
import unicodedata

CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3"
"""Scripts that are written without spaces, as ranges for a character class."""

RIGHT_TO_LEFT = re.compile(r"[\u0590-\u06ff\ufb50-\ufdff\ufe70-\ufefc]")
"""Hebrew and Arabic, whose words may come in the wrong order."""

_ACCENTS = re.compile("[\u0300-\u036f]")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_STROKED_LETTERS = str.maketrans("łøđı", "lodi")


def fold(text: str) -> str:
    """Drop case and accents. Hangul and kana stay whole."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).casefold().translate(_STROKED_LETTERS)


def squeeze(text: str) -> str:
    """Keep only the folded letters and digits."""
    return _NOT_ALPHANUMERIC.sub("", fold(text))
