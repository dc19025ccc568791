"""A closer look at some regions: weak words are read again, and print that no word accounts for is added."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from services.domain.analysis import Box
from services.domain.pages import Page, Word
from services.errors import Unavailable
from services.ocr import hangul, paper, tesseract
from services.ocr.detection import cut, find_lines
from services.ocr.doubts import is_weak, words_in
from services.ocr.lines import MARGIN, Line
from services.ocr.opinions import needs_a_third, settle, settle_hangul
from services.ocr.pictures import CloseUp
from services.ocr.recognition import CLOSE, Glyph, read_line
from services.ocr.search import affordable

CLOSE_SIDE = 3000
SEARCH_SIDE = 1400  # of the whole page; the first search has 960 at most
SMALLEST_PART = 8  # pixels
MOST_WORDS = 40  # a page with more weak words than this needs a person in any case
BELIEVABLE = 0.6  # the score of a new word; a logo's artwork gets less


def read_regions(data: bytes, media_type: str, page: Page, boxes: list[Box]) -> Page:
    close_up = CloseUp(data, media_type, page, CLOSE_SIDE)
    weak = {word for box in boxes for word in words_in(page, box) if is_weak(word)}
    settled = _read_again(close_up, page.words, sorted(weak, key=_urgency)[:MOST_WORDS])
    words = [settled.get(word, word) for word in page.words]
    for box in boxes:
        if _holds_more_than_words(page, box):
            words += _new_words(close_up, page, box, words)
    return page.model_copy(update={"words": words})


def _urgency(word: Word) -> tuple[bool, float, float]:
    return not any(map(str.isdigit, word.text)), word.y0, word.x0


def _read_again(close_up: CloseUp, words: list[Word], weak: list[Word]) -> dict[Word, Word]:
    """RapidOCR at full size first. Tesseract is asked about what that does not confirm."""
    strips = {word: close_up.cut(_box_around(word, words)) for word in weak}
    korean = {word: strips.pop(word) for word in weak if hangul.is_in(word.text)}
    closer = {word: read_line(strip, CLOSE) for word, strip in strips.items()}
    disputed = [word for word in closer if needs_a_third(word, closer[word])]
    third: dict[Word, list[Glyph]] = {}
    confirmed = {}
    with suppress(Unavailable):  # the words stay doubtful, which sends their fields to a person
        opinions = tesseract.read_lines([paper.framed(paper.cleaned(strips[word])) for word in disputed], "eng")
        third = dict(zip(disputed, opinions, strict=True))
        opinions = hangul.second_opinions(list(korean.values()))
        confirmed = {word: settle_hangul(word, seen) for word, seen in zip(korean, opinions, strict=True)}
    return confirmed | {word: settle(word, closer[word], third.get(word, [])) for word in closer}


def _box_around(word: Word, words: list[Word]) -> Box:
    """The word with a margin that stops short of its neighbours."""
    height, middle = word.y1 - word.y0, (word.y0 + word.y1) / 2
    row = [other for other in words if other.y0 < middle < other.y1 and other is not word]
    left = max([word.x0 - height / 3, *((other.x1 + word.x0) / 2 for other in row if other.x1 <= word.x0)])
    right = min([word.x1 + height / 3, *((other.x0 + word.x1) / 2 for other in row if other.x0 >= word.x1)])
    pad = height * MARGIN / 2
    return left, word.y0 - pad, right, word.y1 + pad


def _holds_more_than_words(page: Page, box: Box) -> bool:
    """A picture, or a part of the page several lines high, as against the box of a value."""
    heights = [word.y1 - word.y0 for word in words_in(page, box)]
    return page.kind == "text" or (box[3] - box[1]) * page.height > 4 * max(heights, default=0)


def _new_words(close_up: CloseUp, page: Page, box: Box, known: list[Word]) -> Iterator[Word]:
    x0, y0, x1, y1 = (np.clip(box, 0, 1) * (page.width, page.height, page.width, page.height)).tolist()
    if x1 <= x0 or y1 <= y0 or min((part := close_up.cut((x0, y0, x1, y1))).shape) < SMALLEST_PART:
        return
    across, down = part.shape[1] / (x1 - x0), part.shape[0] / (y1 - y0)
    page_side = max(page.width * across, page.height * down)
    margin = round(0.01 * page_side)  # the detector misses print that touches the edge
    part = np.pad(part, margin, mode="edge")

    def on_page(word: Word) -> Word:
        left, right = (round(x0 + (x - margin) / across, 1) for x in (word.x0, word.x1))
        top, bottom = (round(y0 + (y - margin) / down, 1) for y in (word.y0, word.y1))
        return word._replace(x0=left, y0=top, x1=right, y1=bottom)

    def is_new(word: Word) -> bool:
        return not any(_covers(other, on_page(word)) for other in known)

    quads = find_lines(part, affordable(part, SEARCH_SIDE / page_side))
    lines = [Line(quad, cut(part, quad)) for quad in quads if is_new(Word("", *quad[0].tolist(), *quad[2].tolist()))]
    for line in lines:
        line.glyphs = read_line(line.strip, CLOSE)
    if lines and (any(hangul.is_in(word.text) for word in known) or hangul.is_korean(lines, required=False)):
        lines = hangul.read_korean(part, lines)
    yield from [on_page(word) for line in lines for word in line.words() if word.score >= BELIEVABLE and is_new(word)]


def _covers(known: Word, new: Word) -> bool:
    across = min(known.x1, new.x1) - max(known.x0, new.x0)
    down = min(known.y1, new.y1) - max(known.y0, new.y0)
    narrower, lower = min(known.x1 - known.x0, new.x1 - new.x0), min(known.y1 - known.y0, new.y1 - new.y0)
    return across > narrower / 2 and down > lower / 2
