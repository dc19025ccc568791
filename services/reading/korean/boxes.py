"""Paper forms, which have a box for each digit and a cell each for year, month and day."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from services.domain.pages import Word
from services.reading.page.document import Document
from services.reading.page.layout import Line, lines_of

PLACE_NAMES = re.compile("[일십백천만억조]+")
MIN_PLACES = 7
MIN_BOXES = 5
WIDEST_BOX = 4.5
"""In type sizes."""
UNEVEN = 0.3
DATE_CELLS = re.compile(r"(20\d\d|\d\d) ?(1[0-2]|0?[1-9]) ?([12]\d|3[01]|0?[1-9])")


def join_boxes(document: Document) -> Document:
    """The same document with each boxed number as one word."""
    lines: list[Line] = []
    for _, group in groupby(document.lines, key=lambda line: line.page.number):
        own = list(group)
        rows = _rows(own)
        before = sum(map(len, rows))
        _join_under_headings(rows)
        words = [word for row in rows for word in _join_even_runs(row)]
        lines += own if len(words) == before else lines_of(own[0].page, words)
    return document if lines == document.lines else Document.of_lines(lines)


def _rows(lines: list[Line]) -> list[list[Word]]:
    """The page's own words by line: a phrase has already joined some of them, across the edges of cells."""
    rows: list[list[Word]] = [[] for _ in lines]
    index = 0
    for word in sorted(lines[0].page.words, key=lambda word: word.y0 + word.y1):
        while index + 1 < len(lines) and _distance(word, lines[index + 1]) <= _distance(word, lines[index]):
            index += 1
        rows[index].append(word)
    return [sorted(row, key=lambda word: word.x0) for row in rows]


def _distance(word: Word, line: Line) -> float:
    return abs(word.y0 + word.y1 - line.y0 - line.y1)


def _join_under_headings(rows: list[list[Word]]) -> None:
    """The digits stand in one of the two rows below."""
    for index, row in enumerate(rows):
        for below in range(index + 1, min(index + 3, len(rows))):
            if (joined := _under_headings(row, rows[below])) is not None:
                rows[index], rows[below] = _without_place_names(row), joined
                break


def _under_headings(headings: list[Word], row: list[Word]) -> list[Word] | None:
    """The row with its date and amounts joined, if it stands under 년 월 일 or 백 십 억 … 일."""
    cells = list(_cells(headings))
    if not cells or not any(word.text.isdigit() for word in row):
        return None
    blanks = [word for word in headings if word.text.startswith("공란")]
    row = [word for word in row if not any(blank.x0 <= _middle(word) <= blank.x1 for blank in blanks)]
    for start, end, is_date in cells:
        inside = [word for word in row if start <= _middle(word) <= end and re.fullmatch(r"[-\d]+", word.text)]
        digits = "".join(word.text for word in inside)
        date = DATE_CELLS.fullmatch(" ".join(word.text for word in inside)) or DATE_CELLS.fullmatch(digits)
        if is_date and date:
            row = _replace(row, inside, f"20{date[1][-2:]}-{int(date[2]):02}-{int(date[3]):02}")
        elif not is_date and re.fullmatch(r"-?\d+", digits):
            row = _replace(row, inside, f"{int(digits):,}")
    return row


def _cells(headings: list[Word]) -> Iterator[tuple[float, float, bool]]:
    texts = [word.text for word in headings]
    for index, text in enumerate(texts):
        if text in ("년", "연") and texts[index + 1 : index + 3] == ["월", "일"] and not any(map(str.isdigit, texts)):
            year, month, day = headings[index : index + 3]
            yield year.x0 - (month.x0 - year.x0), day.x1 + (day.x0 - month.x1) / 2, True
    places: list[float] = []
    for word in headings:
        if not PLACE_NAMES.fullmatch(word.text):
            places = []
            continue
        for offset, name in enumerate(word.text):
            places.append(word.x0 + (word.x1 - word.x0) * (offset + 0.5) / len(word.text))
            if name == "일":
                if len(places) >= MIN_PLACES:
                    half_a_box = (places[-1] - places[0]) / (len(places) - 1) / 2
                    yield places[0] - half_a_box, places[-1] + half_a_box, False
                places = []


def _without_place_names(headings: list[Word]) -> list[Word]:
    return [
        word for word in headings if not PLACE_NAMES.fullmatch(word.text) and word.text not in ("년", "월", "공란수")
    ]


def _join_even_runs(row: list[Word]) -> Iterator[Word]:
    for boxed, group in groupby(row, key=lambda word: len(word.text) == 1 and word.text in "0123456789-"):
        words = list(group)
        while boxed and words:
            run = _even_run(words)
            joins = len(run) >= MIN_BOXES
            yield _joined(run, "".join(word.text for word in run)) if joins else words[0]
            words = words[len(run) if joins else 1 :]
        yield from words


def _even_run(words: list[Word]) -> list[Word]:
    steps = [_middle(after) - _middle(word) for word, after in pairwise(words[:30])]
    widest = min(WIDEST_BOX * (words[0].y1 - words[0].y0), (1 + UNEVEN) * steps[0]) if steps else 0
    return words[: next((index for index, step in enumerate(steps) if step > widest), len(steps)) + 1]


def _replace(row: list[Word], old: list[Word], text: str) -> list[Word]:
    """The new word is drawn in a little, so that it makes no phrase with the cell beside it."""
    word = _joined(old, text)
    margin = min(word.y1 - word.y0, (word.x1 - word.x0) / 4) / 2
    word = word._replace(x0=word.x0 + margin, x1=word.x1 - margin)
    return sorted([word, *(other for other in row if other not in old)], key=lambda other: other.x0)


def _joined(words: list[Word], text: str) -> Word:
    return words[0]._replace(text=text, x1=words[-1].x1, score=min(word.score for word in words), rival=None)


def _middle(word: Word) -> float:
    return (word.x0 + word.x1) / 2
