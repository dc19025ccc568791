"""Whether a label heads the value under it, and which part of it does."""

from services.reading.page.layout import Phrase
from services.reading.page.tokens import UNKNOWN
from services.values.dates import find_dates


def has_a_value_below(label: Phrase) -> bool:
    """In a list of labels and values, what stands under a label is the next label."""
    below = label.below(1.0)
    if not below or not below.coded or ":" in below.text or below.unknown > 1 or label.coded:
        return False
    aligned = min(abs(below.x0 - label.x0), abs(below.x1 - label.x1)) < label.size
    if not aligned or (below.unknown and below.tokens[0].kind == "code") or "percent" in below.concepts:
        return False
    dates = find_dates(below.text)
    if dates and dates[0].start:
        return False
    dated = bool(dates)
    return dated == bool(label.concepts & {"date", "due", "issued"}) and (dated or not below.concepts - {"invoice"})


def in_a_header_row(phrase: Phrase, reach: float) -> bool:
    """Whether the phrase to the left is itself a value under a heading."""
    left, above = phrase.left(), phrase.above(reach)
    over_left = left.above(reach) if left and not left.text.endswith(":") else None
    return bool(above and over_left and over_left.line is above.line and over_left is not above)


def part_over(value: Phrase, heading: Phrase) -> tuple[int, int]:
    """Headings that stand a mere space apart are shared out among the values under them."""
    left, right = value.left(), value.right()
    shared = (left and left.x1 > heading.x0) or _is_under_a_second_number(value, heading)
    x0 = value.x0 - heading.size if shared else heading.x0
    x1 = right.x0 - heading.size if right and right.x0 < heading.x1 else heading.x1
    inside = [index for index, word in enumerate(heading.words) if x0 <= word.x0 < x1] or [0]
    ends = [*heading.starts[1:], len(heading.text)]
    return heading.starts[inside[0]], ends[inside[-1]]


def _is_under_a_second_number(value: Phrase, heading: Phrase) -> bool:
    """Past an empty `Invoice no.`, under the `Customer no.` that follows it."""
    words = zip(heading.starts, heading.words, strict=True)
    cut = next((start for start, word in words if word.x0 >= value.x0 - heading.size), 0)
    if not cut:
        return False
    halves = heading.tokens_in(0, cut), heading.tokens_in(cut, len(heading.text))
    first, second = (UNKNOWN.union(*(token.concepts for token in half)) for half in halves)
    return "number" in first & second and bool(second - first - {"filler", "from"})
