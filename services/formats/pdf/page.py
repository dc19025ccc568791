"""One PDF page as upright words, with the decision whether it needs OCR."""

from collections import defaultdict

import pymupdf

from services.domain.analysis import Box
from services.domain.pages import Page, Word
from services.formats.pdf.garbled import is_garbled
from services.formats.pdf.paint import Fill, Painting, Rect, Run, area, overlap
from services.formats.pdf.visibility import separate

CORNERS = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)]
TOUCHING = 0.12
"""Pieces closer than this share of the type size are one word. A space is about twice as wide."""
RECENT_TWINS = 20
FEW_WORDS = 30
"""No more than a scanner's stamp, or the header and footer that a browser prints around a picture."""
SCAN_SHARE = 0.1
OUTLINED_LETTERS = 60
LOGO_LETTERS = 3
LETTER_HEIGHT = 60
SMALLEST_PICTURE = (20, 5)
BLANK_CHECK_SIDE = 400


def read_page(painting: Painting) -> Page:
    runs, hidden = separate(painting)
    page = Page(number=painting.number, width=painting.width, height=painting.height, kind="text")
    turns = _main_direction(runs)
    words = _join(runs, turns, page)
    letters = [fill for fill in painting.fills if not fill.is_rectangle and fill.box[3] - fill.box[1] < LETTER_HEIGHT]
    if _is_picture(painting, words, hidden, letters):
        return page.model_copy(update={"kind": "scan", "needs_ocr": "no_text", "hidden": hidden})
    if is_garbled(words):
        return page.model_copy(update={"kind": "scan", "needs_ocr": "garbled"})
    page.words, page.watermarks = words, list(dict.fromkeys(painting.slanted))
    page.hidden = [_turn_word(word, turns, page) for word in hidden]
    pictures = [_turn(box, turns, page) for box in [box for box, _ in painting.pictures] + _lettering(letters)]
    if turns:
        page.corners = CORNERS[turns:] + CORNERS[:turns]
    if turns % 2:
        page.width, page.height = page.height, page.width
    page.images = [_as_fractions(box, page) for box in pictures if _could_hold_a_word(box)]
    return page


def _is_picture(painting: Painting, words: list[Word], hidden: list[Word], letters: list[Fill]) -> bool:
    """Whether what a person reads here is pixels or outlines, and not the text layer."""
    share = sum(area(picture.box) for picture in painting.pictures) / (painting.width * painting.height)
    if not words:
        return not _is_blank(painting)
    if share > SCAN_SHARE and (len(words) <= FEW_WORDS or len(hidden) > len(words)):
        return True
    return len(letters) > max(OUTLINED_LETTERS, 4 * len(words)) and len(words) <= 2 * FEW_WORDS


def _is_blank(painting: Painting) -> bool:
    if painting.pictures:
        return False
    zoom = BLANK_CHECK_SIDE / max(painting.width, painting.height)
    picture = pymupdf.DisplayList(painting.display_list).get_pixmap(pymupdf.Matrix(zoom, zoom), pymupdf.csGRAY)
    return bool(picture.is_unicolor)


def _main_direction(runs: list[Run]) -> int:
    counts = defaultdict(int, {0: 0})
    for run in runs:
        counts[run.turns] += len(run.words)
    return max(counts, key=counts.__getitem__)


def _join(runs: list[Run], turns: int, page: Page) -> list[Word]:
    """Upright words, whole across changes of font, and once each where bold is faked by printing twice."""
    words: list[Word] = []
    for run in runs:
        pieces = [_turn_word(word, turns, page) for word in run.words] if turns else run.words
        if pieces and words and run.turns == turns and _continues(words[-1], pieces[0]):
            start = words.pop()
            pieces = [start._replace(text=start.text + pieces[0].text, x1=pieces[0].x1), *pieces[1:]]
        words += pieces
    return _without_twins(words)


def _without_twins(words: list[Word]) -> list[Word]:
    kept: list[Word] = []
    earlier: dict[str, list[Word]] = defaultdict(list)
    for word in words:
        same = earlier[word.text]
        if not same or not _has_twin(word, same[-RECENT_TWINS:]):
            same.append(word)
            kept.append(word)
    return kept


def _has_twin(word: Word, others: list[Word]) -> bool:
    x, y, near = word.x0, word.y0, TOUCHING * (word.y1 - word.y0)
    return any(abs(other.y0 - y) < near and abs(other.x0 - x) < near for other in others)


def _continues(start: Word, rest: Word) -> bool:
    size = start.y1 - start.y0
    touches = -2 * TOUCHING * size < rest.x0 - start.x1 < TOUCHING * size
    return touches and abs(start.y1 - rest.y1) < size / 5 and rest.x1 > start.x1


def _turn_word(word: Word, turns: int, page: Page) -> Word:
    return Word(word.text, *_turn((word.x0, word.y0, word.x1, word.y1), turns, page), word.bold)


def _turn(box: Rect, turns: int, page: Page) -> Rect:
    x0, y0, x1, y1 = box
    width, height = page.width, page.height
    for _ in range(turns):
        x0, y0, x1, y1, width, height = y0, width - x1, y1, width - x0, height, width
    return x0, y0, x1, y1


def _lettering(letters: list[Fill]) -> list[Rect]:
    """Where shapes follow each other as letters do: a logo or a footer drawn as outlines."""
    groups: list[tuple[Rect, int]] = []
    for (x0, y0, x1, y1), *_ in letters:
        reach = y1 - y0
        if groups and overlap(groups[-1][0], (x0 - reach, y0 - reach, x1 + reach, y1 + reach)):
            (left, top, right, bottom), count = groups[-1]
            groups[-1] = (min(left, x0), min(top, y0), max(right, x1), max(bottom, y1)), count + 1
        else:
            groups.append(((x0, y0, x1, y1), 1))
    return [box for box, count in groups if count >= LOGO_LETTERS]


def _could_hold_a_word(box: Rect) -> bool:
    return box[2] - box[0] >= SMALLEST_PICTURE[0] and box[3] - box[1] >= SMALLEST_PICTURE[1]


def _as_fractions(box: Rect, page: Page) -> Box:
    x0, y0, x1, y1 = box
    return max(0, x0 / page.width), max(0, y0 / page.height), min(1, x1 / page.width), min(1, y1 / page.height)
