"""How well each printed date would serve as the issue date or the due date."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from services.reading.dates import asides, letters
from services.reading.dates.meanings import (
    ASIDE,
    CITED,
    DUE,
    EXPLICIT,
    MENTIONED,
    OF_ANOTHER_EVENT,
    PAYMENT,
    SALE,
    SUBJECT_OF_TYPE,
    UNLABELLED,
    WELL_LABELLED,
    issue_of,
)
from services.reading.page.document import Document
from services.reading.page.labels import BELOW, TORN, Label, labels_of
from services.reading.page.spans import Date, Span
from services.reading.page.tokens import UNKNOWN
from services.reading.references.shapes import only_looks_like_a_date
from services.values.dates import DateOrder

AFTER_THE_NUMBER = 0.1

_TOWN_BEFORE = re.compile(r"(?:^|(?<=: ))[A-ZÀ-Ž][^\d:,]{2,20}, $")


class Rated(NamedTuple):
    date: Date
    issue: float
    due: float
    aside: bool
    strange: bool
    """Whether its label has words that we do not know."""
    of_the_sale: bool
    of_an_invoice: bool

    def value(self, order: DateOrder | None) -> str:
        return self.date.printed.value(order).isoformat()


def rate(head: Document, document_type: str) -> list[Rated]:
    return [
        _rate(date, labels, head, document_type)
        for dates in head.dates.values()
        for date, labels in _with_labels(dates)
        if not asides.is_in_a_range(date)
        and not asides.is_a_reference(date, labels)
        and not only_looks_like_a_date(head, date)
    ]


def _with_labels(dates: list[Date]) -> Iterator[tuple[Date, list[Label]]]:
    """A label reaches back no further than the date before, but it does reach past a town."""
    for before, date in zip([None, *dates], dates, strict=False):
        floor = before.end if before and before.phrase is date.phrase else 0
        labels = labels_of(date, floor, prose=True)
        if date.start and (town := _TOWN_BEFORE.search(date.phrase.text, floor, date.start)):
            labels += labels_of(Span(date.phrase, town.start(), date.end), floor, prose=True)
        yield date, [*labels, *_going_on_from_the_number(date, labels)] or _shared_with_the_number(date)


def _going_on_from_the_number(date: Date, labels: list[Label]) -> list[Label]:
    """`Invoice no. 17` on one line, and `dated 3 May` on the next."""
    goes_on = date.phrase.text[0].islower() and labels and labels[0].concepts - {"filler"} == {"dated"}
    above = date.phrase.above(1.0) if goes_on and not labels[0].unknown else None
    return [labels[0].joined(Label.of(above))] if above and above.coded and above.line.index < asides.TOP_LINES else []


def _shared_with_the_number(date: Date) -> list[Label]:
    """`Invoice no. and date`, over the number, over the date."""
    number = None if date.start else date.phrase.above(1.0)
    heading = number.above(1.0) if number and number.coded else None
    return [Label.of(heading).weighted(BELOW)] if heading and heading.concepts >= {"number", "date"} else []


def _rate(date: Date, labels: list[Label], head: Document, document_type: str) -> Rated:
    meaning = issue_of(document_type)
    issue = max(meaning.score(labels), PAYMENT.score(labels) if document_type == "receipt" else 0)
    if not meaning.vetoed(labels):
        issue = max(issue, letters.rate_by_position(date, labels, head))
    subject = asides.subject_of(date) if UNLABELLED < issue < EXPLICIT else UNKNOWN
    own = {"invoice", "credit_note", SUBJECT_OF_TYPE.get(document_type)}
    if subject & (asides.EVENTS - own):
        issue = OF_ANOTHER_EVENT
    elif subject & own and not (document_type == "credit_note" and "invoice" in subject and date.start):
        issue += AFTER_THE_NUMBER
    weight = _weight_of_its_place(date, labels, head, issue)
    return Rated(
        date,
        issue=issue * weight,
        due=_as_the_due_date(date, labels),
        aside=weight != 1,
        strange=asides.is_strangely_labelled(date, labels),
        of_the_sale=SALE.score(labels) > TORN or bool(subject & {"order", "delivery"}),
        of_an_invoice=any("invoice" in label.concepts for label in labels),
    )


def _weight_of_its_place(date: Date, labels: list[Label], head: Document, issue: float) -> float:
    if asides.dates_something_else(date, head, issue):
        return CITED
    aside = asides.is_of_the_small_print(date, labels, head) or (issue < EXPLICIT and asides.is_an_aside(date, head))
    return ASIDE if aside else 1


def _as_the_due_date(date: Date, labels: list[Label]) -> float:
    due = max(DUE.score(labels), letters.rate_by_what_follows(date))
    return MENTIONED if due < WELL_LABELLED and letters.speaks_of_paying(date) else due
