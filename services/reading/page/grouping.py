"""Which words stand on one line, and where a gap is wider than a space. Distances are in type sizes."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from operator import attrgetter
from statistics import median

from services.domain.pages import Page, Word

SAME_LINE = 0.5
PHRASE_GAP = 0.8
CELL_PADDING = 0.45
LETTER_SPACING = 1.4
MIN_SPACED_LETTERS = 4
MAX_PHRASE_WORDS = 80
_BULLETS = frozenset("•●·▪■◆")
_LOOK_ALIKES = str.maketrans({"º": "°", "№": "N°", "∙": "·", "⋅": "·"} | dict.fromkeys("\u00ad\u2010\u2011\u2012", "-"))
"""Many fonts give their hyphen the code of a soft one."""
_SPACED_IDEOGRAPHS = re.compile("[\u4e00-\u9fff]{2}")
"""A title such as `領 収 証` has a whole blank between its characters."""
_RULE = re.compile(r"[-_=.*~·…─━\u00ad]{3,}")
_ENDS_IN_A_SEPARATOR = re.compile(r"\d[.,]$")
_SIGN_AND_THOUSANDS = re.compile(r"[$€£]\d{1,3},$")
"""Wide letter-spacing opens a gap after the comma."""
_NUMBER_TAIL = re.compile(r"\d\d(?:\d(?:[.,]\d+)*)?$")


def page_text(page: Page) -> str:
    """What a person sees, line by line. Phrases stand three spaces apart."""
    return "\n".join("   ".join(joined(words)[0] for words in phrases_in(row)) for row in rows_of(page.words))


def wider_than_a_space(previous: Word, word: Word) -> bool:
    """In typewriter type a space is wide too, but exactly as wide as a letter."""
    gap = word.x0 - previous.x1
    if word.ocr or word.cell or gap < CELL_PADDING * (word.y1 - word.y0):
        return False
    return all(abs(gap - (each.x1 - each.x0) / len(each.text)) > 0.02 * gap for each in (previous, word))


def rows_of(words: list[Word]) -> Iterator[list[Word]]:
    row: list[Word] = []
    middle = size = 0.0
    for word in sorted(words, key=lambda word: word.y0 + word.y1):
        height = word.y1 - word.y0
        upright = len(word.text) < 4 or word.x1 - word.x0 > 0.75 * height
        if not upright or (not word.text.isalnum() and (not word.text or _RULE.fullmatch(word.text))):
            continue
        centre = (word.y0 + word.y1) / 2
        if row and (centre - middle > SAME_LINE * min(size, height) or (word.ocr and _stands_under(word, row))):
            yield row
            row = []
        row.append(word)
        middle += (centre - middle) / len(row)
        size += (height - size) / len(row)
    if row:
        yield row


def _stands_under(word: Word, row: list[Word]) -> bool:
    """OCR's boxes are tall, so a line in another column may bridge two rows."""
    over = (other for other in row if other.x0 < word.x1 and word.x0 < other.x1)
    return any(word.y0 - other.y0 > SAME_LINE * (other.y1 - other.y0) for other in over)


def phrases_in(row: list[Word]) -> list[list[Word]]:
    row = _join_spaced_letters(sorted(row, key=attrgetter("x0")))
    groups = [[row[0]]]
    for previous, word in pairwise(row):
        size = min(word.y1 - word.y0, previous.y1 - previous.y0)
        widest = 2 * PHRASE_GAP if word.text in _BULLETS or previous.text in _BULLETS else PHRASE_GAP
        if len(word.text) == 1 == len(previous.text) and _SPACED_IDEOGRAPHS.match(previous.text + word.text):
            widest = LETTER_SPACING
        if word.x0 - previous.x1 > widest * size or word.cell != previous.cell or len(groups[-1]) == MAX_PHRASE_WORDS:
            groups.append([word])
        elif word.text != previous.text or word.x0 - previous.x0 > 0.2 * size:  # else printed twice, to look bold
            groups[-1].append(word)
    return groups


def _join_spaced_letters(row: list[Word]) -> list[Word]:
    """`I N V O I C E`, or a number with one digit in each box, becomes one word."""
    if len(row) < MIN_SPACED_LETTERS or len([word for word in row if len(word.text) == 1]) < MIN_SPACED_LETTERS:
        return row
    runs = [[row[0]]]
    for previous, word in pairwise(row):
        if len(word.text) == 1 == len(previous.text) and word.x0 - previous.x1 < LETTER_SPACING * (word.y1 - word.y0):
            runs[-1].append(word)
        else:
            runs.append([word])
    return [word for run in runs for word in (_as_words(run) if _is_spaced_text(run) else run)]


def _is_spaced_text(run: list[Word]) -> bool:
    return len(run) >= MIN_SPACED_LETTERS and sum(word.text.isalnum() for word in run) >= MIN_SPACED_LETTERS


def _as_words(letters: list[Word]) -> list[Word]:
    spacing = median(word.x0 - previous.x1 for previous, word in pairwise(letters))
    words = [letters[0]]
    for letter in letters[1:]:
        last = words[-1]
        if letter.x0 - last.x1 > 1.5 * spacing:
            words[-1] = last._replace(x1=max(last.x1, letter.x0 - spacing / 2))
            words.append(letter)
        else:
            words[-1] = last._replace(text=last.text + letter.text, x1=letter.x1, score=min(last.score, letter.score))
    return words


def joined(words: list[Word]) -> tuple[str, list[int]]:
    if len(words) == 1 and words[0].text.isascii():
        return words[0].text, [0]
    text, starts = "", []
    for word in words:
        broken = _ENDS_IN_A_SEPARATOR if word.ocr else _SIGN_AND_THOUSANDS
        if text and not (text[-1] in ".," and broken.search(text) and _NUMBER_TAIL.match(word.text)):
            text += " "
        starts.append(len(text))
        text += word.text if word.text.isascii() else unicodedata.normalize("NFKC", word.text.translate(_LOOK_ALIKES))
    return text, starts
