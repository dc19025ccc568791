"""What a page paints, in order: runs of text, filled shapes and pictures. Coordinates follow /Rotate."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import pymupdf
from pymupdf import mupdf

from services.domain.pages import Word
from services.formats.characters import clean

Rect = tuple[float, float, float, float]

ASCENT, DESCENT = 0.8, 0.2
"""A word's box is one type size high, whatever its font claims."""
SLANT = 0.1
TURNS = {(1, 0): 0, (0, 1): 1, (-1, 0): 2, (0, -1): 3}
TEXT_BLOCK, IMAGE_BLOCK = mupdf.FZ_STEXT_BLOCK_TEXT, mupdf.FZ_STEXT_BLOCK_IMAGE
PAINTED = mupdf.FZ_STEXT_FILLED | mupdf.FZ_STEXT_STROKED
BOLD_NAME = re.compile("[Bb]old|Black|Heavy")
SPACE = 0.25
"""In type sizes."""
LIGATURE_TAIL = re.compile(r"(?:[^\W\d_]|[\u0300-\u036f]){1,3}\.?")
"""Letters, accents and the point of `Nr.` only: a digit with no width is one that nobody sees."""
EVERYWHERE = mupdf.FzRect(mupdf.FzRect.Fixed_INFINITE)
IN_VIEW = mupdf.FZ_STEXT_PRESERVE_SPANS | mupdf.FZ_STEXT_CLIP | mupdf.FZ_STEXT_COLLECT_VECTORS
ALL_TEXT = mupdf.FZ_STEXT_PRESERVE_IMAGES


@dataclass(slots=True)
class Run:
    """Words painted in one go, in one font and colour."""

    words: list[Word]
    box: Rect
    order: int
    size: float
    colour: int
    alpha: int
    """0 for text that is not painted at all."""
    turns: int
    """Quarter turns clockwise from upright."""


class Fill(NamedTuple):
    box: Rect
    order: int
    colour: int
    alpha: int
    is_rectangle: bool


class Picture(NamedTuple):
    box: Rect
    covers_text: bool


class Painting:
    def __init__(self, document: mupdf.PdfDocument, index: int) -> None:
        page = mupdf.fz_load_page(document.super(), index)
        bounds = page.fz_bound_page()
        self.number = index + 1
        self.width: float = bounds.x1
        self.height: float = bounds.y1
        self.sheet: Rect = (0, 0, self.width, self.height)
        self.display_list = mupdf.fz_new_display_list_from_page(page)
        self.runs: list[Run] = []
        self.fills: list[Fill] = []
        self.pictures: list[Picture] = []
        self.off_the_page: list[Word] = []
        self.slanted: list[str] = []
        self._collect_runs_and_fills(self._text_page(IN_VIEW, mupdf.FzRect(*self.sheet)))
        everything = self._text_page(ALL_TEXT, EVERYWHERE)
        blocks = everything.extractBLOCKS()
        self._collect_pictures(blocks)
        if any(x0 < 0 or y0 < 0 or x1 > self.width or y1 > self.height for x0, y0, x1, y1, *_ in blocks):
            outside = [word for word in everything.extractWORDS() if not overlap(word[:4], self.sheet)]
            self.off_the_page = [Word(clean(word[4]), *word[:4]) for word in outside]

    def _text_page(self, flags: int, bounds: mupdf.FzRect) -> pymupdf.TextPage:
        text_page = mupdf.FzStextPage(bounds)
        device = mupdf.fz_new_stext_device(text_page, mupdf.FzStextOptions(flags))
        mupdf.fz_run_display_list(self.display_list, device, mupdf.FzMatrix(), EVERYWHERE, mupdf.FzCookie())
        mupdf.fz_close_device(device)
        return pymupdf.TextPage(text_page)

    def _collect_runs_and_fills(self, text_page: pymupdf.TextPage) -> None:
        # Words find their lines by number, so none may be left out of the dictionary for lying outside its bounds.
        text_page.this.m_internal.mediabox = EVERYWHERE.internal()
        by_line = defaultdict(list)
        for word in text_page.extractWORDS():
            by_line[word[5], word[6]].append(word)
        blocks = text_page.extractDICT()["blocks"]
        tails = _ligature_tails(text_page, blocks)
        text_blocks, run = 0, None
        for order, block in enumerate(blocks):
            if block["type"] == TEXT_BLOCK:
                for index, line in enumerate(block["lines"]):
                    if run and run.words and (order, index) in tails:
                        run.words[-1] = run.words[-1]._replace(text=clean(run.words[-1].text + tails[order, index]))
                    elif run := _run(line, by_line.get((text_blocks, index)), order):
                        self.runs.append(run)
                    elif _turns(line["dir"]) is None:
                        self.slanted += [clean(span["text"]) for span in line["spans"] if span["alpha"]]
                text_blocks += 1
            elif not block["stroked"] and area(block["bbox"]) > 0 and overlap(block["bbox"], self.sheet):
                self.fills.append(Fill(block["bbox"], order, block["color"], block["alpha"], block["isrect"]))

    def _collect_pictures(self, blocks: list[Any]) -> None:
        earlier_text: list[Rect] = []
        for x0, y0, x1, y1, _, _, kind in blocks:
            box = (max(x0, 0), max(y0, 0), min(x1, self.width), min(y1, self.height))
            if kind == TEXT_BLOCK:
                earlier_text.append(box)
            elif kind == IMAGE_BLOCK and box[0] < box[2] and box[1] < box[3]:
                self.pictures.append(Picture(box, any(overlap(box, text) for text in earlier_text)))


def area(box: Rect) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def overlap(a: Rect, b: Rect) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def _ligature_tails(text_page: pymupdf.TextPage, blocks: list[dict[str, Any]]) -> dict[tuple[int, int], str]:
    """By block and line. Browsers spell a ligature out, and all but its first letter then make a line with no width."""
    wanted = {order for order, block in enumerate(blocks) for line in block.get("lines", ()) if not line["spans"]}
    texts = {
        (order, index): "".join(chr(letter.m_internal.c) for letter in line)
        for order, block in enumerate(text_page.this if wanted else ())
        if order in wanted
        for index, line in enumerate(block)
        if not blocks[order]["lines"][index]["spans"]
    }
    return {place: text for place, text in texts.items() if LIGATURE_TAIL.fullmatch(text)}


def _run(line: dict[str, Any], words: list[Any] | None, order: int) -> Run | None:
    turns = _turns(line["dir"])
    if not words or turns is None or not line["spans"]:
        return None
    span = line["spans"][0]
    size, bold = _type_size(span, turns), _is_bold(span["font"], span["flags"])
    before, after = (ASCENT * size, DESCENT * size) if turns in (0, 3) else (DESCENT * size, ASCENT * size)
    baseline = span["origin"][0 if turns % 2 else 1]
    near, far = baseline - before, baseline + after
    x0, y0, x1, y1 = line["bbox"]
    if turns % 2:
        box = (near, y0, far, y1)
        placed = [Word(text, near, word[1], far, word[3], bold) for word in words if (text := clean(word[4]))]
    else:
        box = (x0, near, x1, far)
        placed = [Word(text, word[0], near, word[2], far, bold) for word in words if (text := clean(word[4]))]
    if placed and not turns and span["text"][:1].isspace() and placed[0].x0 <= x0:
        placed[0] = placed[0]._replace(x0=min(x0 + SPACE * size, placed[0].x1))  # its box took in the space before it
    alpha = span["alpha"] if span["char_flags"] & PAINTED else 0
    return Run(placed, box, order, size, span["color"], alpha, turns)


@lru_cache
def _turns(direction: tuple[float, float]) -> int | None:
    """None for a slanted line: a watermark or stamp that would cut across the rows."""
    across, down = direction
    return None if min(abs(across), abs(down)) > SLANT else TURNS.get((round(across), round(down)), 0)


@lru_cache
def _is_bold(font: str, flags: int) -> bool:
    return bool(flags & pymupdf.TEXT_FONT_BOLD or BOLD_NAME.search(font))


def _type_size(span: dict[str, Any], turns: int) -> float:
    """Bitmap fonts state any size they like, so the width of their letters has the last word."""
    x0, y0, x1, y1 = span["bbox"]
    advance: float = (y1 - y0 if turns % 2 else x1 - x0) / (len(span["text"]) or 1)
    size: float = span["size"]
    return size if size / 8 < advance < size * 4 or not advance else advance * 2
