"""Choosing the issue date and the due date among the rated dates."""

from collections.abc import Iterator
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from services.domain.analysis import FieldValue, Reason
from services.reading.dates.doubts import may_stand_in, stands_unopposed
from services.reading.dates.meanings import (
    ASIDE,
    EXPLICIT,
    IN_A_SENTENCE,
    MENTIONED,
    UNLABELLED,
    issue_of,
)
from services.reading.dates.order import LONGEST_TERM, ambiguity, implied_order, is_unsettled, shown_order
from services.reading.dates.ratings import Rated, rate
from services.reading.page.candidates import Candidate, decide
from services.reading.page.document import Document
from services.reading.page.spans import Date
from services.values.dates import DateOrder

UNOPPOSED = 0.27
A_STAND_IN = 0.7


class Dates(NamedTuple):
    fields: dict[str, FieldValue]
    order: DateOrder | None
    findings: list[Reason]


def read_dates(document: Document, head: Document, countries: set[str], habit: DateOrder | None, kind: str) -> Dates:
    """`head` is the document without its item rows, whose dates are never its own. `kind` is its type."""
    rated = rate(head, kind)
    rated = _first_page_first(rated if kind == "credit_note" else _with_the_day_of_the_sale(rated))
    rated = list(_without_early_payment(rated)) if "early" in head.concepts else rated
    issue = max((each for each in rated if each.issue), key=lambda each: each.issue, default=None)
    due = max((each for each in rated if each.due > UNLABELLED), key=lambda each: each.due, default=None)
    order = shown_order(document, habit) or implied_order(
        document, issue.date if issue else None, due.date if due else None, countries, habit
    )
    issue_date = _issue_date(issue, rated, order, head, kind) if issue else None
    payable = [Candidate(each.value(order), each.date, each.due) for each in rated]
    if issue_date and not due:
        payable = [_soon_after(each, date.fromisoformat(issue_date.value)) for each in payable]
    found = {"issue_date": issue_date, "due_date": decide(payable)}
    fields = {name: field for name, field in found.items() if field}
    findings = []
    for name, field in fields.items():
        dates = [each.date.printed for each in rated if each.value(order) == field.value]
        if all(is_unsettled(each, order) for each in dates):
            findings.append(ambiguity(name, field, sorted({day.isoformat() for day in dates[0].readings.values()})))
    return Dates(fields, order, findings)


def _issue_date(
    best: Rated, rated: list[Rated], order: DateOrder | None, head: Document, kind: str
) -> FieldValue | None:
    meaning = issue_of(kind)
    several = len({each.date.text for each in rated if each.due < MENTIONED}) > 1
    of_what_it_corrects = kind == "credit_note" and best.of_an_invoice and several
    bonus = UNOPPOSED if stands_unopposed(best, head, meaning) and not of_what_it_corrects else 0
    field = decide([Candidate(each.value(order), each.date, each.issue) for each in rated], unopposed_bonus=bonus)
    if field and may_stand_in(best, rated, head, meaning):
        field.confidence = min(field.confidence, A_STAND_IN)
    return field


def _first_page_first(rated: list[Rated]) -> list[Rated]:
    """Terms and enclosures have dates of their own."""
    page = next((each.date.line.page for each in rated if each.issue >= EXPLICIT), None)
    if not page or page.number > 1:
        return rated
    return [each if each.date.line.page is page else each._replace(issue=each.issue * ASIDE) for each in rated]


def _soon_after(candidate: Candidate, issued: date) -> Candidate:
    """A date that is only mentioned along with paying is the due date if it falls within the usual terms."""
    in_time = 0 < (date.fromisoformat(candidate.value) - issued).days <= LONGEST_TERM
    return candidate._replace(score=IN_A_SENTENCE) if candidate.score == MENTIONED and in_time else candidate


def _with_the_day_of_the_sale(rated: list[Rated]) -> list[Rated]:
    """A shop's invoice often bears no date but the order's, and a driver's none but the delivery's."""
    others = [each for each in rated if each.due < MENTIONED]
    if not all(each.of_the_sale and each.date.text == others[0].date.text for each in others):
        return rated
    return [each._replace(issue=max(each.issue, UNLABELLED)) if each.of_the_sale else each for each in rated]


def _without_early_payment(rated: list[Rated]) -> Iterator[Rated]:
    """Of two dates to pay by, the one on the line that offers a discount is not the due date."""
    firm = any(each.due > UNLABELLED and "early" not in each.date.line.concepts for each in rated)
    offered = {first.date: second.date for first, second in pairwise(rated) if _is_offered(first.date, second.date)}
    for each in rated:
        if not firm and (each.date in offered or each.date in offered.values()):
            yield each._replace(due=0.0 if each.date in offered else max(each.due, IN_A_SENTENCE))
            continue
        line = each.date.line.concepts
        only_an_offer = "percent" in line and "net" not in line and each.due <= EXPLICIT
        yield each._replace(due=0.0) if "early" in line and (firm or only_an_offer) else each


def _is_offered(first: Date, second: Date) -> bool:
    """`By 3 May with 2% cash discount, by 20 May net`."""
    if first.phrase is not second.phrase:
        return False
    tokens = first.phrase.tokens
    discount = next((token for token in tokens if "early" in token.concepts), None)
    in_full = next((token for token in tokens if token.concepts & {"net", "undiscounted"}), None)
    return discount is not None and in_full is not None and discount.start < min(in_full.start, second.start)
