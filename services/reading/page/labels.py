"""The words that say what a value is: before it, to its left or above it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from services.reading.page.layout import Phrase
from services.reading.page.spans import Span
from services.reading.page.tokens import UNKNOWN
from services.values.vocabulary import Concepts

NEUTRAL = frozenset({"filler", "to", "from", "dated", "our", "your", "percent", "local"})
MAX_LABEL_TOKENS = 16
ABOVE = 0.96
COMBINED = 0.95
CLAIMED = 0.55
"""The weight of a label that seems to belong to another value."""


def concepts(names: str) -> Concepts:
    return frozenset(names.split())


class Label(NamedTuple):
    concepts: Concepts
    unknown: int
    """How many of its words are not in the vocabulary."""
    colon: bool = False
    opens_phrase: bool = True
    weight: float = 1.0
    """How surely its position ties it to the value."""

    @property
    def meaningful(self) -> bool:
        return not self.concepts <= NEUTRAL

    def weighted(self, weight: float) -> "Label":
        return Label(self.concepts, self.unknown, self.colon, self.opens_phrase, weight)

    def joined(self, other: "Label") -> "Label":
        return Label(self.concepts | other.concepts, self.unknown + other.unknown, self.colon, True, COMBINED)


def label_before(phrase: Phrase, position: int | None = None, floor: int = 0, *, prose: bool = False) -> Label:
    """The words that lead up to a position, or to the end. With `prose`, they may run across numbers and commas."""
    found, unknown, colon, count = UNKNOWN, 0, False, 0
    for token in reversed(phrase.tokens):
        if position is not None and token.end > position:
            continue
        if token.start < floor or count == MAX_LABEL_TOKENS:
            return Label(found, unknown, colon, False)
        if token.kind == "word":
            found |= token.concepts
            unknown += not token.concepts
            count += 1
        elif token.kind in ("colon", "stop") and not count:
            colon = True
        elif not (prose and token.kind in ("code", "comma")) and not (token.kind == "colon" and found <= {"number"}):
            return Label(found, unknown, colon, False)
    return Label(found, unknown, colon)


def labels_of(span: Span, floor: int = 0, *, prose: bool = False) -> list[Label]:
    """Every label that may belong to a value, weighted by position."""
    inline = label_before(span.phrase, span.start, floor, prose=prose)
    if not inline.opens_phrase or (inline.colon and inline.concepts):
        return [inline]
    left = label_to_the_left(span.phrase, prose=prose)
    above = label_above(span.phrase)
    if inline.concepts or inline.unknown:
        return [inline, *(inline.joined(other) for other in (left, above) if other and not inline.unknown)]
    if left and above and left.meaningful and (left.colon or not left.unknown) and not _in_a_header_row(span.phrase):
        above = above.weighted(CLAIMED)
    return [label for label in (left, above) if label]


def label_to_the_left(phrase: Phrase, *, prose: bool = False) -> Label | None:
    left = phrase.left()
    while left and not left.coded and not left.concepts - {"filler"} and not left.unknown:
        left = left.left()  # a colon or a currency sign in a column of its own
    if not left or not left.tokens or left.tokens[-1].kind == "code":
        return None
    return label_before(left, prose=prose)


def label_above(phrase: Phrase) -> Label | None:
    above = phrase.above(2.5)
    if not above or not above.concepts or above.tokens[-1].kind == "code":
        return None
    label = label_before(above, prose=True)
    beside = above.right()
    has_own_value = beside and beside.coded and not beside.concepts and beside.x0 - above.x1 < 12 * above.size
    return label.weighted(CLAIMED if has_own_value and (label.colon or phrase.left()) else ABOVE)


def _in_a_header_row(phrase: Phrase) -> bool:
    """Whether the phrase to the left is itself a value under a heading."""
    left, above = phrase.left(), phrase.above(2.5)
    over_left = left.above(2.5) if left and not left.text.endswith(":") else None
    return bool(above and over_left and over_left.line is above.line and over_left is not above)


@dataclass(eq=False)
class Meaning:
    """How well labels name one field."""

    scores: dict[str, float]
    """By the concepts that a label must have, such as `invoice number`."""
    allows: str = ""
    """Concepts that may stand in the label at no cost. Any other counts as an unknown word."""
    vetoes: str = ""
    """Concepts that make it the label of something else."""
    _rules: list[tuple[Concepts, float]] = field(init=False)

    def __post_init__(self) -> None:
        self._rules = [(concepts(needs), score) for needs, score in self.scores.items()]
        self._free = NEUTRAL | concepts(self.allows)
        self._vetoes = concepts(self.vetoes)

    def score(self, labels: list[Label]) -> float:
        best = 0.0
        for label in labels:
            for needs, score in self._rules:
                if needs <= label.concepts and not (label.concepts - needs) & self._vetoes:
                    strays = label.unknown + len(label.concepts - needs - self._free)
                    best = max(best, score * label.weight * _dilution(strays, len(needs) > 1, label.colon))
        return best

    def vetoed(self, labels: list[Label]) -> bool:
        return any(label.concepts & self._vetoes and label.weight > CLAIMED for label in labels)


def _dilution(strays: int, specific: bool, colon: bool) -> float:
    """Stray words weaken a label, a vague one more than a specific one."""
    if not specific:
        return 0.72**strays
    return 0.93 ** min(strays, 2) if colon else 0.89**strays
