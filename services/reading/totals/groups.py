"""Which words on a line belong to which of its numbers."""

from collections.abc import Iterator

from services.reading.page.labels import NEUTRAL, Label, label_before
from services.reading.page.layout import Phrase
from services.reading.page.spans import Amount
from services.values.text import RIGHT_TO_LEFT

NO_LABEL = Label(frozenset(), 0)
FAR_LARGER = 1.3
AFTERWARDS = 0.9
"""The weight of a label that follows its amount."""


def groups_of(amounts: list[Amount]) -> Iterator[tuple[Label, list[Amount]]]:
    """Cut a line's numbers into runs, each with the words before it: two blocks may stand side by side."""
    label, group = NO_LABEL, list[Amount]()
    previous: Amount | None = None
    for amount in amounts:
        words = _words_between(previous, amount)
        if any(each.money for each in group) and (words.unknown or words.concepts - NEUTRAL):
            yield label, group
            label, group = words, []
        elif words.concepts:
            label = _joined(label, words) if previous and _goes_on(previous, amount, words) else words
        elif words.unknown:
            label = _joined(label, words)
        group.append(amount)
        previous = amount
    if group:
        yield label, group


def completed(label: Label, amount: Amount) -> Label:
    """With the words after the amount, where those before it say too little, and without a stray month."""
    if label.concepts - {"filler"} == {"including"}:  # `includes £7.42 VAT`
        rest = amount.phrase.below(1.0) if amount.end == len(amount.phrase.text) else None
        wraps = rest is not None and rest.text.endswith(")") and "(" not in rest.text
        label = label.joined(label_before(rest) if rest and wraps else label_before(amount.phrase, floor=amount.end))
    elif label is NO_LABEL and amount.printed.mark and not amount.phrase.unknown:  # `£7.42 to pay`
        label = label_before(amount.phrase, floor=amount.end, prose=True).weighted(AFTERWARDS)
    if not (label.concepts or label.unknown) and (level := _level_with(amount.phrase)):
        label = label_before(level).weighted(AFTERWARDS)
    if label.concepts and not label.unknown and all(name.startswith("month:") for name in label.concepts - NEUTRAL):
        return label._replace(concepts=label.concepts & NEUTRAL)  # a date in the box before it
    return label


def _level_with(value: Phrase) -> Phrase | None:
    """Words to the left of an amount in far larger type may share its top or its baseline, and so miss its line."""
    others = (line.phrases[-1] for line in value.line.around(1) if line is not value.line and not value.index)
    smaller = (each for each in others if each.size * FAR_LARGER < value.size and each.x1 < value.x0 and not each.coded)
    return next((each for each in smaller if value.y0 < (each.y0 + each.y1) / 2 < value.y1), None)


def _goes_on(previous: Amount, amount: Amount, words: Label) -> bool:
    """Whether the words continue the label that stands before the previous number, as in `VAT 20% on`."""
    far = amount.phrase.index - previous.phrase.index > 1
    if words.opens_phrase and far and words.concepts & {"total", "subtotal", "due", "charge", "discount"}:
        return False
    return previous.printed.percent or previous.phrase is amount.phrase or not words.meaningful


def _words_between(previous: Amount | None, amount: Amount) -> Label:
    """The nearest words before an amount, back to the number before it."""
    phrase: Phrase | None = amount.phrase
    position: int | None = amount.start
    found = NO_LABEL
    while phrase:
        stop = previous if previous and previous.phrase is phrase else None
        if stop and phrase is not amount.phrase and _is_a_quantity_with_its_unit(stop):
            break
        translated = not phrase.coded and not phrase.concepts and RIGHT_TO_LEFT.match(phrase.text)
        label = NO_LABEL if translated else label_before(phrase, position, stop.end if stop else 0, prose=True)
        found = _joined(label, found) if found.concepts or found.unknown else label
        if stop or found.unknown > 1 or (found.meaningful and not _qualifies(phrase.left(), found)):
            break
        phrase, position = phrase.left(), None
    return found


def _joined(first: Label, second: Label) -> Label:
    """Words on the amount's own line lose no weight for standing apart."""
    return first.joined(second).weighted(1.0)


def _qualifies(label: Phrase | None, found: Label) -> bool:
    """`net` or `gross` may stand in a column of its own, between the label and its amount."""
    if not label or found.unknown or found.concepts not in ({"net"}, {"gross"}):
        return False
    return not label.coded and not label.unknown and bool(label.concepts & {"total", "amount"})


def _is_a_quantity_with_its_unit(amount: Amount) -> bool:
    return not amount.start and len(amount.phrase.tokens) == 2 and not amount.printed.percent
