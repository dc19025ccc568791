"""Text layers that hold glyph numbers where the page shows letters."""

import re

from services.domain.pages import Word

UNMAPPED = re.compile("[\ufffd\ue000-\uf8ff\x80-\x9f]{2,}")
"""One such character alone is a bullet, an icon or a currency sign."""
UNMAPPED_SHARE = 0.02
SYMBOL_IN_WORD = re.compile(r"[A-Za-z0-9][!\"#$%*;<=>?\[\\\]^`{|}~]+[A-Za-z0-9]|[!\"#$%&'()*+]{3}(?<!\*\*\*)")
LATIN_WORD = re.compile(r"(?<![\w])[A-Za-z]{5,}(?![\w])")
UNPRONOUNCEABLE = re.compile(r"[^aeiouyrlAEIOUYRL]{5}|^[^aeiouyAEIOUY]+$|[qQ][^uU]")
SYMBOL_SHARE = 0.25
UNPRONOUNCEABLE_SHARE = 0.4
ENOUGH_WORDS = 10


def is_garbled(words: list[Word]) -> bool:
    text = " ".join([word.text for word in words])
    if sum(map(len, UNMAPPED.findall(text))) > UNMAPPED_SHARE * len(text):
        return True
    if len(words) >= ENOUGH_WORDS and len(SYMBOL_IN_WORD.findall(text)) > SYMBOL_SHARE * len(words):
        return True
    latin = LATIN_WORD.findall(text)
    odd = sum(1 for word in latin if UNPRONOUNCEABLE.search(word))
    return len(latin) >= ENOUGH_WORDS and odd > UNPRONOUNCEABLE_SHARE * len(latin)
