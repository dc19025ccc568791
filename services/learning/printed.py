"""Where a page prints a text that we already know."""

import re
from collections.abc import Iterator

from services.reading.page.layout import Phrase
from services.reading.page.spans import Span
from services.values.text import CJK, squeeze

_LETTER = rf"[^\W\d_{CJK}]"
_ONE_RUN = re.compile(rf"\d\d|{_LETTER}{{2}}")
_RUNS = re.compile(r"(?P<digits>\d+)|[^\W\d_]+")
_PATTERNS = {"9": r"\d++", "A": r"[^\W\d_]++", " ": " ?"}
_GOES_ON = r"(?!\w|[-/_.,]\w| ?[-/]? ?\d)"


def printed(phrases: list[Phrase], text: str) -> Iterator[Span]:
    """Whatever its case, spacing and punctuation, but not as part of a longer word or number."""
    key = squeeze(text)
    for phrase in phrases:
        if not key or key not in squeeze(phrase.text):
            continue
        letters = [(index, letter) for index, character in enumerate(phrase.text) for letter in squeeze(character)]
        for match in re.finditer(re.escape(key), "".join(letter for _, letter in letters)):
            start, end = letters[match.start()][0], letters[match.end() - 1][0] + 1
            if not any(edge and _ONE_RUN.match(phrase.text, edge - 1) for edge in (start, end)):
                yield Span(phrase, start, end)


def shape_of(text: str) -> str:
    return _RUNS.sub(lambda run: "9" if run["digits"] else "A", text)


def in_shape(cell: Span, shape: str) -> Span | None:
    """The reference with which a cell opens, if all of it has this shape."""
    pattern = "".join(_PATTERNS.get(character) or re.escape(character) for character in shape)
    match = re.match(pattern + _GOES_ON, cell.text)
    return Span(cell.phrase, cell.start, cell.start + match.end()) if match else None
