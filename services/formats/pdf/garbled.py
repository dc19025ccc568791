"""Text layers that hold glyph numbers where the page shows letters."""

import re

from services.domain.pages import Word

UNMAPPED = re.compile("[\ufffd\ue000-\uf8ff\x80-\x9f]{2,}")
"""One such character alone is a bullet, an icon or a currency sign."""
UNMAPPED_SHARE = 0.02
SAMPLE = 60
ENOUGH_WORDS = 8
LETTERS = re.compile(r"[A-Za-zÀ-ÿ].*[A-Za-zÀ-ÿ]|[!-&(-)+;-@]{2}")
PLAUSIBLE = re.compile(
    r"\W?(?:(?:[A-ZÀ-Þ]?[a-zß-ÿ]+|[A-ZÀ-Þ]+)(?:[-/.'’]+|\W{0,2}$))+"  # words, in one case or capitalised
    r"|[\w./:@#-]*\d\d[\w./:-]*\W?|.*[^\0-\xff].*|\S+\.[a-z]{2,}\S*"  # codes, other alphabets, addresses
)
UNPRONOUNCEABLE = re.compile(r"[b-df-hj-km-np-qs-tv-x]{5}|^[b-df-hj-km-np-qs-tv-xz]{4,}$|q[a-tv-z]{2}", re.IGNORECASE)
IMPLAUSIBLE_SHARE = 0.5


def is_garbled(words: list[Word]) -> bool:
    text = " ".join([word.text for word in words])
    if not text.isascii() and sum(map(len, UNMAPPED.findall(text))) > UNMAPPED_SHARE * len(text):
        return True
    sample = [word.text[:30] for word in words[:: len(words) // SAMPLE + 1] if len(word.text) > 3]
    spelled = [text for text in sample if LETTERS.search(text)]
    odd = sum(1 for text in spelled if not PLAUSIBLE.fullmatch(text) or UNPRONOUNCEABLE.search(text))
    return len(spelled) >= ENOUGH_WORDS and odd > IMPLAUSIBLE_SHARE * len(spelled)
