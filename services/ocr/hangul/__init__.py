"""Korean pages. RapidOCR's recogniser knows no Hangul but is the better at digits, so both engines vote."""

import re
from typing import NamedTuple

import numpy as np

from services.errors import Unavailable
from services.ocr import paper, tesseract
from services.ocr.hangul.rows import korean_lines
from services.ocr.hangul.voting import is_syllable, vote
from services.ocr.lines import Line
from services.ocr.models import Grey
from services.ocr.recognition import CLOSE, Glyph, read_line, text_of

SURE = 0.8
SUSPECT_SHARE = 0.11  # of a page's print left unread, from which Tesseract is asked whether it is Hangul
CERTAIN_SHARE = 0.2  # from which the page is not worth reading without Tesseract
SAMPLE_LINES = 6
SAMPLE_SYLLABLES = 5
WIDEST_GAP = 0.45  # of a line's height; labels are letter-spaced, and Tesseract invents characters in a wide gap
PLAIN = re.compile(r"[\d ,.:/-]+|[^H]{8,}")  # not the letter or two that RapidOCR makes of a syllable
FIRST_STRETCHES = (1.0, 1.25)
SECOND_STRETCHES = (0.9, 1.1, 1.4)
LONE_SYLLABLE = 1.3  # line heights
COPIES = 3
FURTHER_STRETCHES = (0.55, 0.8, 1.6, 2.1)  # tills print in double width and double height


def is_in(text: str) -> bool:
    return any(map(is_syllable, text))


def is_korean(lines: list[Line], *, required: bool = True) -> bool:
    """Raises if the lines are `required`, much of them is unread, and Tesseract cannot be asked."""
    share = unread_share(lines)
    if share < SUSPECT_SHARE:
        return False
    sample = sorted(lines, key=_unread_length, reverse=True)[:SAMPLE_LINES]
    try:
        readings = _tesseract([paper.cleaned(line.strip) for line in sample], (1.0,))
    except Unavailable:
        if share < CERTAIN_SHARE or not required:
            return False
        raise
    glyphs = [glyph for reading, *_ in readings for glyph in reading]
    return sum(is_syllable(glyph.text) and glyph.score > SURE for glyph in glyphs) >= SAMPLE_SYLLABLES


def unread_share(lines: list[Line]) -> float:
    return sum(map(_unread_length, lines)) / max(1.0, sum(line.aspect * float(line.inked.mean()) for line in lines))


def _unread_length(line: Line) -> float:
    """How much of the line, in line heights, holds letter-sized ink that no sure character accounts for."""
    if text_of(line.glyphs).count("*") > max(2, len(line.glyphs) / 2):
        return 0  # a row of stars, of which the network reads only some
    height, width = line.strip.shape
    unread = line.lettered.copy()
    for glyph in line.glyphs:
        if glyph.score > SURE and glyph.text != " ":
            reach = height * (0.4 if glyph.text.isascii() else 0.55)
            unread[max(0, round(glyph.x * width - reach)) : round(glyph.x * width + reach)] = False
    return float(unread.sum() / height)


def read_korean(upright: Grey, lines: list[Line]) -> list[Line]:
    """The page's lines, cut anew where need be, with their Hangul."""
    lines = korean_lines(upright, lines)
    add_hangul([line for line in lines if not _is_plain(line)])
    return lines


def _is_plain(line: Line) -> bool:
    sure = all(glyph.text == " " or (glyph.text.isascii() and glyph.score > SURE) for glyph in line.glyphs)
    return sure and bool(PLAIN.fullmatch(text_of(line.glyphs))) and _unread_length(line) < 0.1


def add_hangul(lines: list[Line]) -> None:
    """Read each line in two widths, and in more if that leaves doubt."""
    strips = [paper.cleaned(line.strip) for line in lines]
    readings = _tesseract(strips, FIRST_STRETCHES)
    doubtful = [i for i, line in enumerate(lines) if not _is_settled(vote(line.glyphs, readings[i], line.aspect))]
    for index, more in zip(doubtful, _tesseract([strips[i] for i in doubtful], FURTHER_STRETCHES), strict=True):
        readings[index] += more
    for line, seen in zip(lines, readings, strict=True):
        line.glyphs = vote(line.glyphs, seen, line.aspect)


def _is_settled(glyphs: list[Glyph]) -> bool:
    return bool(glyphs) and all(glyph.score > SURE for glyph in glyphs if glyph.text.isalnum())


def second_opinions(strips: list[Grey]) -> list[list[Glyph]]:
    """Single words, in widths that the first reading did not use."""
    readings = _tesseract([paper.cleaned(strip) for strip in strips], SECOND_STRETCHES)
    lines = zip(strips, readings, strict=True)
    return [vote(read_line(strip, CLOSE), seen, strip.shape[1] / strip.shape[0]) for strip, seen in lines]


def _tesseract(strips: list[Grey], stretches: tuple[float, ...]) -> list[list[list[Glyph]]]:
    """For each strip, its readings at all the stretches."""
    views = [_View.of(strip) for strip in strips]
    shown = [paper.framed(view.picture, stretch) for view in views for stretch in stretches]
    read = iter(zip(shown, tesseract.read_lines(shown, "kor"), strict=True))
    return [[reading for _ in stretches for reading in view.readings(*next(read))] for view in views]


class _View(NamedTuple):
    """A strip as Tesseract reads it best: wide gaps closed, and a lone syllable repeated to make a word."""

    picture: Grey
    places: np.ndarray
    """Of one copy's columns, along the line."""
    copies: int

    @classmethod
    def of(cls, strip: Grey) -> "_View":
        columns = _without_wide_gaps(strip)
        copies = COPIES if len(columns) < LONE_SYLLABLE * strip.shape[0] else 1
        return cls(strip[:, columns * copies], np.array(columns) / strip.shape[1], copies)

    def readings(self, shown: Grey, glyphs: list[Glyph]) -> list[list[Glyph]]:
        border = paper.BORDER / shown.shape[1]
        readings: list[list[Glyph]] = [[] for _ in range(self.copies)]
        for glyph in glyphs:
            copy, along = divmod(min(max((glyph.x - border) / (1 - 2 * border), 0), 0.999) * self.copies, 1)
            readings[int(copy)].append(glyph._replace(x=float(self.places[int(along * len(self.places))])))
        return readings


def _without_wide_gaps(strip: Grey) -> list[int]:
    reach = round(WIDEST_GAP * strip.shape[0] / 2)
    near_ink = np.convolve((strip < paper.INK).any(axis=0), np.ones(2 * reach + 1))[reach:-reach]
    return np.flatnonzero(near_ink).tolist() or [0]
