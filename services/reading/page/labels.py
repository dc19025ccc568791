"""The words that say what a value is: before it, to its left or above it, and seldom after or below."""

import re
from typing import NamedTuple

from services.reading.page.headings import has_a_value_below, in_a_header_row, part_over
from services.reading.page.layout import Phrase
from services.reading.page.spans import Span
from services.reading.page.tokens import UNKNOWN, Token
from services.values.vocabulary import Concepts


def concepts(names: str) -> Concepts:
    return frozenset(names.split())


NEUTRAL = concepts("""filler to from dated our your percent local gst attention details firm served unbilled
    undiscounted principal consignor""")
INCOMPLETE = NEUTRAL | {"number", "date", "reference", "until"}
"""Labels that a heading above may complete: `Invoice` over `No. 17`."""
_AFTER_A_COLON = ({"number"}, {"filler"}, {"until"})
"""What may stand between a label and its value: `Invoice: No. 17`, `Date: Monday, 1 June`."""
_SENTENCE_END = re.compile(r"(?<=[^\W\d]{4}[^\W\dl])(?<!nr)\. [A-Z][a-z]+ ")
_SERIES = re.compile(r"[A-Z]{1,4} \d")
"""The `FV` of `Invoice FV 12 dated` is part of a number, and no stray word."""
_NAMES_A_VALUE = concepts("number date dated")
_OVER_A_BLOCK = ("buyer", "seller", "third_party")
MAX_LABEL_TOKENS = 16
HEADING_REACH = 2.5
WRAPPED_HEADING = CAPTION_GAP = 0.5
"""In type sizes. A label that hangs close under one value, and far above the next, is the first one's caption."""
ABOVE = 0.96
COMBINED = 0.95
BELOW = 0.9
TORN = 0.78
"""The weight of a label for the value beside it, when another stands under it."""
CLAIMED = 0.55
"""The weight of a label that seems to belong to another value."""


class Label(NamedTuple):
    concepts: Concepts
    unknown: int
    """How many of its words are not in the vocabulary."""
    colon: bool = False
    opens_phrase: bool = True
    weight: float = 1.0
    """How surely its position ties it to the value."""

    @classmethod
    def of(cls, phrase: Phrase) -> "Label":
        """A whole phrase, wherever its value may be."""
        return cls(phrase.concepts, phrase.unknown)

    @property
    def meaningful(self) -> bool:
        return not self.concepts <= NEUTRAL

    def weighted(self, weight: float) -> "Label":
        return Label(self.concepts, self.unknown, self.colon, self.opens_phrase, weight)

    def joined(self, other: "Label") -> "Label":
        return Label(self.concepts | other.concepts, self.unknown + other.unknown, self.colon, True, COMBINED)


_NO_WORDS = Label(UNKNOWN, 0)


def label_before(phrase: Phrase, position: int | None = None, floor: int = 0, *, prose: bool = False) -> Label:
    """The words that lead up to a position, or to the end. With `prose`, they may run across numbers and commas."""
    found, unknown, colon, count = UNKNOWN, 0, False, 0
    for token in reversed(phrase.tokens):
        if position is not None and token.end > position:
            continue
        if token.start < floor or count == MAX_LABEL_TOKENS:
            return Label(found, unknown, colon, False)
        if token.kind == "word":
            if prose and count and _SENTENCE_END.match(phrase.text, token.end):
                return Label(found, unknown, colon, False)
            found |= token.concepts
            unknown += not token.concepts and not (prose and count and _SERIES.match(phrase.text, token.start))
            count += 1
        elif token.kind in ("colon", "stop") and not count:
            colon = True
        elif not _runs_across(phrase, token, found, prose):
            return Label(found, unknown, colon, False)
    return Label(found, unknown, colon)


def _runs_across(phrase: Phrase, token: Token, found: Concepts, prose: bool) -> bool:
    if token.kind == "code":
        return prose or is_bracketed(phrase.text, token.start, token.end)
    return (token.kind == "comma" and prose) or (token.kind == "colon" and found in _AFTER_A_COLON)


def ends_in_a_value(phrase: Phrase) -> bool:
    """The code in `Name (BT-27)` is part of its label."""
    last = phrase.tokens[-1]
    return last.kind == "code" and not is_bracketed(phrase.text, last.start, last.end)


def is_bracketed(text: str, start: int, end: int) -> bool:
    return text[start - 1 : start] == "(" and text[end : end + 1] == ")"


def labels_of(span: Span, floor: int = 0, *, prose: bool = False) -> list[Label]:
    """Every label that may belong to a value, weighted by position."""
    inline = label_before(span.phrase, span.start, floor, prose=prose) if span.start else _NO_WORDS
    worded = inline.concepts or inline.unknown
    if worded and (inline.colon or inline.unknown or not inline.opens_phrase):
        return [inline, *(_begun_above(span.phrase, inline) if prose else ())]
    left = label_to_the_left(span.phrase, prose=prose) if inline.opens_phrase else None
    above = None if worded and ((left and left.colon) or inline.concepts - INCOMPLETE) else label_above(span)
    if worded:
        return [inline, *(inline.joined(other) for other in (left, above) if other)]
    claims = left and left.meaningful and (left.colon or (not left.unknown and left.concepts.isdisjoint(_OVER_A_BLOCK)))
    if claims and above and not in_a_header_row(span.phrase, HEADING_REACH):
        above = above.weighted(CLAIMED)
    if not claims and (after := _label_after(span)):
        return [after]
    named = claims or (above and above.weight > CLAIMED and above.concepts - NEUTRAL != {"invoice"})
    below = None if named or span.phrase.unknown else label_below(span.phrase)
    if below and below.concepts & _NAMES_A_VALUE:
        return [below]
    return [label for label in (left, above) if label]


def _begun_above(phrase: Phrase, end: Label) -> list[Label]:
    """A long label wraps, and only its last words, in small letters, stand before the colon."""
    wraps = end.colon and end.opens_phrase and not end.meaningful and phrase.text[0].islower()
    first = phrase.above(WRAPPED_HEADING) if wraps else None
    if not first or ":" in first.text or not first.text[0].isupper() or abs(first.x0 - phrase.x0) > first.size:
        return []
    return [Label(first.concepts, first.unknown + end.unknown, colon=True)]


def _label_after(span: Span) -> Label | None:
    """`17.03.2026 Invoice date`, with nothing else in the phrase."""
    phrase = span.phrase
    if span.start or phrase.unknown or phrase.tokens[-1].kind != "word" or phrase.tokens[-1].start < span.end:
        return None
    label = label_before(phrase, floor=span.end)
    return label.weighted(BELOW) if label.concepts & {"number", "date"} or label.concepts == {"due"} else None


def label_below(value: Phrase) -> Label | None:
    """A caption under its value, with no other value beside it or close under it."""
    caption = value.below(2 * CAPTION_GAP)
    if not caption or caption.coded or caption.unknown or ":" in caption.text:
        return None
    if any(each and each.coded for each in (caption.right(), caption.below(2 * CAPTION_GAP))):
        return None
    return label_before(caption).weighted(BELOW)


def label_to_the_left(phrase: Phrase, *, prose: bool = False) -> Label | None:
    left = phrase.left()
    while left and not left.coded and not left.concepts - {"filler"} and not left.unknown:
        left = left.left()  # a colon or a currency sign in a column of its own
    if not left or not left.tokens or ends_in_a_value(left):
        return None
    label = label_before(left, prose=prose)
    return label.weighted(TORN) if label.concepts and has_a_value_below(left) else label


def _outdented_over(phrase: Phrase) -> Phrase | None:
    """`Date:` on a line of its own, and its value indented on the next."""
    line = phrase.line
    before = line.siblings[line.index - 1].phrases if line.index and len(line.phrases) == 1 else []
    label = before[0] if len(before) == 1 and before[0].text.endswith(":") else None
    return label if label and label.x0 < phrase.x0 and phrase.y0 - label.y1 < label.size else None


def label_above(span: Span) -> Label | None:
    phrase, words = span.phrase, span.words
    above = _outdented_over(phrase) or phrase.heading(HEADING_REACH)
    if above and len(words) < len(phrase.words):
        nearer = phrase.above(HEADING_REACH, (words[0].x0, words[-1].x1))
        above = nearer if nearer and nearer.line is above.line else above
    if not above or not above.concepts or ends_in_a_value(above):
        return None
    start, end = part_over(phrase, above) if above.unknown < 2 else (0, len(above.text))
    label = label_before(above, end, start, prose=True)
    over = above.above(WRAPPED_HEADING)
    if over and not over.coded and not over.unknown and over.size < 1.15 * above.size and ":" not in over.text:
        label = label if "buyer" in above.concepts else label.joined(label_before(over))
    beside = above.right()
    has_own_value = beside and beside.coded and not beside.concepts and beside.x0 - above.x1 < 12 * above.size
    claimed = has_own_value and (label.colon or phrase.left()) and not has_a_value_below(above)
    captions_another = over and over.coded and not over.unknown and phrase.y0 - above.y1 > 2 * CAPTION_GAP * above.size
    return label.weighted(CLAIMED if claimed or captions_another else ABOVE)
