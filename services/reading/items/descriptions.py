"""The text of each row, which may wrap below its numbers, above them, or both."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from services.reading.items.columns import Column, Header
from services.reading.items.rows import Row
from services.reading.items.titles import numbered_title, paragraph_titles, titles_over_headers
from services.reading.page.layout import Line, Phrase
from services.reading.page.spans import Span

MAX_WRAPPED_LINES = 4
SAMPLED_ROWS = 20
MAX_UNIT_LETTERS = 2
MAX_LEADING = 1.0
"""The largest gap between the lines of one description, in type sizes."""
_PARTIES = frozenset({"buyer", "seller", "third_party"})
_A_WORD = re.compile(r"[^\W\d_]{4}")


class _Part(NamedTuple):
    """What a line without numbers adds to a description."""

    line: Line
    text: str


def describe(rows: list[Row], header: Header | None, barriers: set[Line]) -> None:
    """`barriers` are the lines that no description runs across: headers, sums and the rows themselves."""
    if header:
        _find_the_description_column(rows, header)
    own = {row: _text_on(row.line, header, row) for row in rows}
    if not any(own.values()) and (titles := titles_over_headers(rows, barriers)):
        for row, title in titles.items():
            row.description = title
        return
    over = {row: _wrapped(row.line, -1, header, barriers) for row in rows}
    first = rows[0]
    centred = not own[first] or len(over[first]) > 1 or _wrapped(first.line, 1, header, barriers)
    starts_above = bool(header and over[first] and centred and _reaches(over[first][-1].line, header))
    titles = {} if header else paragraph_titles(own, barriers)
    taken: set[Line] = set()
    for row, following in zip(rows, [*rows[1:], None], strict=True):
        above = [part for part in over[row] if part.line not in taken] if starts_above or not own[row] else []
        below = _wrapped(row.line, 1, header, barriers)
        if following and (starts_above or not own[following]):
            below = _before_the_next_item(row.line, below, following.line, len(above))
        taken.update(line for line, _ in below)
        parts = [*(text for _, text in reversed(above)), own[row], *_until_a_detail([text for _, text in below])]
        text = " ".join(filter(None, parts)) or _nearest_words(row)
        name = _item_name(row, header) if header else titles.get(row, "")
        name = name if name or own[row] else numbered_title(row, barriers)
        row.description = text if name in text else f"{name} {text}".rstrip()


def _find_the_description_column(rows: list[Row], header: Header) -> None:
    """Where no heading says `Description`, it is the column with by far the most words."""
    if any("description" in column.concepts for column in header.columns):
        return
    letters: Counter[Column] = Counter()
    for phrase in (phrase for row in rows[:SAMPLED_ROWS] for phrase in row.line.phrases):
        letters[header.column_at(phrase.x0, phrase.x1)] += sum(map(str.isalpha, phrase.text))
    wordiest = max(letters, key=lambda column: letters[column] * column.concepts.isdisjoint(_PARTIES))
    guessed = header.of_kind("description")
    if wordiest.kind in ("other", "item") and all(letters[wordiest] > 2 * letters[column] for column in guessed):
        for column in guessed:
            column.kind, wordiest.kind = "item", "description"


def _nearest_words(row: Row) -> str:
    """For a row with nothing in the column that seemed to hold the descriptions."""
    before = row.line.phrases[: row.amount.phrase.index]
    above = row.line.siblings[row.line.index - 1].phrases if row.line.index else []
    near = [*reversed(before), *(above if len(above) == 1 and row.line.y0 - above[0].y1 < above[0].size else ())]
    return next((phrase.text for phrase in near if phrase.unknown and not phrase.coded), "")


def _item_name(row: Row, header: Header) -> str:
    """What stands under `Item` or `Product` beside a description, unless it is a code."""
    columns = [column for column in header.of_kind("item") if "code" not in column.concepts]
    if not columns:
        return ""
    phrases = [phrase for phrase in row.line.phrases if not phrase.coded]
    above = row.line.siblings[row.line.index - 1]
    if row.line.index and above not in header.lines and above.y1 > row.line.y0:  # its cell has two lines
        phrases = [*(phrase for phrase in above.phrases if phrase.unknown), *phrases]
    worded = (phrase for phrase in phrases if not phrase.text.isupper())
    return next((phrase.text for phrase in worded if header.column_at(phrase.x0, phrase.x1) in columns), "")


def _reaches(line: Line, header: Header) -> bool:
    """Whether it stands right under the header, and is no caption of a section."""
    last = header.lines[-1]
    return line.page is last.page and line.index == last.index + 1 and not line.text.endswith(":")


def _wrapped(start: Line, step: int, header: Header | None, barriers: set[Line]) -> list[_Part]:
    """The text on the lines below a row, or with a step of -1 above it, the nearest first."""
    found: list[_Part] = []
    last, index = start, start.index + step
    while header and 0 <= index < len(start.siblings) and abs(index - start.index) <= 2 * MAX_WRAPPED_LINES:
        line = start.siblings[index]
        if line in barriers or max(line.y0 - last.y1, last.y0 - line.y1) > MAX_LEADING * (line.y1 - line.y0):
            break
        if text := _text_on(line, header, None):
            found.append(_Part(line, text))
        last, index = line, index + step
    return found[:MAX_WRAPPED_LINES]


def _before_the_next_item(row: Line, below: list[_Part], next_row: Line, above: int) -> list[_Part]:
    """It begins at its position number, or else after the widest gap.

    Where the gaps are even, as many lines hang below the numbers as stand above them.
    """
    if next_row.page is not row.page:
        return below
    for count, (line, text) in enumerate(below):
        number = line.phrases[0]
        if number.coded and number.text not in text and number.x1 < min(row.phrases[0].x0, next_row.phrases[0].x0):
            return below[:count]
    lines = [row, *(line for line, _ in below), next_row]
    gaps = [second.y0 - first.y1 for first, second in pairwise(lines)]
    even = max(gaps) - min(gaps) < 0.1 * (row.y1 - row.y0)
    return below[: min(above, len(below) // 2) if even else gaps.index(max(gaps))]


def _until_a_detail(texts: list[str]) -> list[str]:
    """`GTIN: 400…` and bullet points are details of an item, not its name."""
    end = next((index for index, text in enumerate(texts) if ":" in text or text[0] in "•*"), len(texts))
    return texts[:end]


def _text_on(line: Line, header: Header | None, row: Row | None) -> str:
    numbers: list[Span] = [number for number in (row.quantity, row.price, row.amount) if number] if row else []
    wordy = [phrase for phrase in line.phrases if any(token.kind == "word" for token in phrase.tokens)]
    wordy = wordy or [phrase for phrase in line.phrases if row and _A_WORD.search(phrase.text)]  # such as `api-prod-1`
    if header and header.of_kind("description"):
        inside = [phrase for phrase in line.phrases if _in_the_description_column(phrase, header)]
        wordy = inside if inside or not row else [phrase for phrase in wordy if phrase.unknown > 1]
    elif row:
        wordy = [each for each in wordy if each.index <= row.amount.phrase.index] or wordy  # past it is a side bar
        longest = max(wordy, key=lambda phrase: sum(map(str.isalpha, _without(phrase, numbers))), default=None)
        first = min(number.phrase.index for number in numbers)
        wordy = [each for each in wordy if each is longest or (header and each.index < first and _is_a_name(each))]
    else:
        wordy = wordy[:1] if len(line.phrases) == 1 else []
    texts = (_without(phrase, numbers) for phrase in wordy if not (row and _is_no_text(phrase, row)))
    return " ".join(filter(None, texts))


def _is_no_text(phrase: Phrase, row: Row) -> bool:
    """The tax rate, or the quantity with a short unit."""
    counted = row.quantity is not None and row.quantity.phrase is phrase and not row.quantity.start
    unit = counted and len(phrase.words) == 2 and len(phrase.words[1].text) <= MAX_UNIT_LETTERS
    return unit or (row.rate is not None and row.rate.text == phrase.text)


def _is_a_name(phrase: Phrase) -> bool:
    """`Super E10` is one, and `KS-TB 114` is not."""
    return not phrase.coded or (phrase.words[0].text.isalpha() and phrase.words[0].text.istitle())


def _in_the_description_column(phrase: Phrase, header: Header) -> bool:
    column = header.column_at(phrase.x0, phrase.x1)
    if column.kind == "description":
        return any(character.isalpha() for character in phrase.text) or phrase.x1 > column.x0
    if not phrase.coded and column.kind in ("code", "quantity") and phrase.x0 > column.x1:
        following = header.columns[header.columns.index(column) + 1 :]
        if following and following[0].kind == "description" and phrase.unknown:
            return True  # short, and flush left under a centred heading
    return phrase.unknown > 0 and any(
        each.x0 < phrase.x1 and phrase.x0 < each.x1 for each in header.of_kind("description")
    )


def _without(phrase: Phrase, numbers: list[Span]) -> str:
    start, end = 0, len(phrase.text)
    for number in numbers:
        if number.phrase is phrase and number.start == 0:
            start = number.end
        elif number.phrase is phrase:
            end = min(end, number.start)
    return phrase.text[start:end].strip()
