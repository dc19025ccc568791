"""Text as the rest of the product may rely on it."""

import re
import unicodedata

UNKNOWN = "\ufffd"
_UNSTORABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\ud800-\udfff]")
_ZERO_WIDTH = re.compile("[\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")


def clean(text: str) -> str:
    """Composed (macOS splits Hangul and accents), without zero-width marks, NUL or lone surrogates."""
    if text.isascii() and text.isprintable():
        return text
    return unicodedata.normalize("NFC", _UNSTORABLE.sub(UNKNOWN, _ZERO_WIDTH.sub("", text)))
