"""Bytes as text, and the doubt that remains when a file names no character set and has too few letters to show it."""

import re
from itertools import product
from typing import NamedTuple

import chardet

from services.domain.analysis import Reason

UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
CODE_PAGES = ("cp1252", "cp949", "cp932", "cp1250")
"""The commonest first: it wins a tie."""
TIE = 0.85
"""A reading that chardet rates at this share of its best one is right about as often."""
WORD = re.compile(rb"[A-Za-z\x80-\x9f\xa1-\xff]{2,}")
"""A sign on its own is no word: nobody writes `Ł` for `£` before a price."""
TWO_BYTE_WORD = re.compile("[\u3040-\u9fff\uac00-\ud7a3]{2,}")
"""Japanese or Korean, which chardet rates low in a file that is otherwise English."""


class Decoded(NamedTuple):
    text: str
    findings: list[Reason]


def decode(data: bytes, code_pages: tuple[str, ...] = CODE_PAGES) -> Decoded:
    found = chardet.detect_all(
        data,
        ignore_threshold=True,
        include_encodings=UNICODE + code_pages,
        max_bytes=len(data) + 1,
        compat_names=False,
        no_match_encoding=code_pages[0],
    )
    rated = {each["encoding"] or code_pages[0]: each["confidence"] for each in found}
    tied = [encoding for encoding in rated if rated[encoding] >= TIE * max(rated.values())]
    chosen = code_pages[0] if code_pages[0] in tied else tied[0]
    words = dict.fromkeys(WORD.findall(data)) if chosen in code_pages else ()
    for word, rival in product(words, rated):
        read, other = word.decode(chosen, "replace"), word.decode(rival, "replace")
        if read != other and (rival in tied or (TWO_BYTE_WORD.fullmatch(other) and len(other) < len(read))):
            return Decoded(data.decode(chosen, "replace"), [_ambiguous(read, other)])
    return Decoded(data.decode(chosen, "replace"), [])


def _ambiguous(read: str, other: str) -> Reason:
    message = (
        f"The file does not say which character set it uses, so “{read}” could also be “{other}”. "
        "Check the names, or save the file as UTF-8 and send it again."
    )
    return Reason(code="ambiguous_characters", message=message)
