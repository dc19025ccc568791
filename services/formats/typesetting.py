"""Boxes for words that come without any: cells, paragraphs and plain text."""

import re
import unicodedata
from typing import Literal

from services.domain.pages import Page, Word

PAGE_WIDTH, PAGE_HEIGHT, MARGIN = 595.0, 842.0, 40.0
SIZE = 10.0
LEADING = 1.4
LINE = SIZE * LEADING
LETTER_WIDTH = 0.5
"""As a share of the type size. East Asian letters take twice as much."""
SIZES = (7.0, 28.0)
SMALLEST_TYPE = 2.5
"""In points. Nobody reads less."""
TOKEN = re.compile(r"\S+")


def text_width(text: str, size: float) -> float:
    wide = 0 if text.isascii() else sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
    return (len(text) + wide) * LETTER_WIDTH * size


def usable_size(size: float) -> float:
    return min(max(size, SIZES[0]), SIZES[1])


def set_line(text: str, x: float, y: float, size: float, bold: bool = False, cell: str | None = None) -> list[Word]:
    words, done = [], 0
    for token in TOKEN.finditer(text):
        start = x + text_width(text[done : token.start()], size)
        x, done = start + text_width(token[0], size), token.end()
        words.append(Word(token[0], start, y, x, y + size, bold, cell=cell))
    return words


def page_of(words: list[Word], number: int, kind: Literal["sheet", "flow"]) -> Page:
    """A4, or as much larger as the words need."""
    width = max([PAGE_WIDTH, *(word.x1 + MARGIN for word in words)])
    height = max([PAGE_HEIGHT, *(word.y1 + MARGIN for word in words)])
    return Page(number=number, width=width, height=height, kind=kind, words=words)
