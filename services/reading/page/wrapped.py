"""Dates that begin on one line and end on the next."""

from collections.abc import Iterator

from services.reading.page.labels import concepts, label_before
from services.reading.page.layout import Line, Phrase
from services.reading.page.spans import CLEAR_SCORE, Date, Span
from services.values.dates import PrintedDate, find_dates
from services.values.vocabulary import MONTHS

LINE_GAP = 0.8
"""In type sizes."""

_LEADS_TO_A_DATE = concepts("date dated due until issued from")


def wrapped_dates(lines: list[Line]) -> Iterator[Date]:
    """Each stands where it begins."""
    for first, second in dict.fromkeys(_joints(lines)):
        glue = "" if first.text.endswith(("-", "/")) else " "
        text, joint = first.text + glue + second.text, len(first.text)
        for printed in find_dates(text):
            if printed.start < joint < printed.end and _is_meant(printed, text, first):
                rest = Span(second, 0, printed.end - joint - len(glue))
                if rest.certainty >= CLEAR_SCORE:
                    yield Date(first, printed.start, joint, printed)


def _joints(lines: list[Line]) -> Iterator[tuple[Phrase, Phrase]]:
    """A phrase and the one under it, where either has a month or the first breaks off after a separator."""
    for phrase in (phrase for line in lines for phrase in line.phrases):
        has_a_month = not phrase.concepts.isdisjoint(MONTHS)
        if (has_a_month or (phrase.coded and phrase.text[-1] in "-/")) and (below := phrase.below(LINE_GAP)):
            yield phrase, below
        if has_a_month and (above := phrase.above(LINE_GAP)):
            yield above, phrase


def _is_meant(printed: PrintedDate, text: str, first: Phrase) -> bool:
    """`Invoice 12` over `March 2026` is no date. One has its year in full, and a cell or a dating word before it."""
    if str(printed.value(None).year) not in text[printed.start : printed.end]:
        return False
    if not printed.start:
        return not first.text.isdigit()
    label = label_before(first, printed.start).concepts
    return bool(label & _LEADS_TO_A_DATE) and "number" not in label
