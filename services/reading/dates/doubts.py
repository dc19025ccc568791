"""Whether the best date only stands in for an issue date that we could not read."""

import re

from services.reading.dates.meanings import EXPLICIT, MENTIONED, UNLABELLED, WELL_LABELLED
from services.reading.dates.ratings import Rated
from services.reading.page.document import Document
from services.reading.page.labels import HEADING_REACH, Label, concepts
from services.reading.page.layout import Phrase
from services.reading.page.meaning import Meaning

_OF_ISSUE = concepts("date dated issued")
_SHAPED_LIKE_A_DATE = re.compile(r"(?:\b\d\d?\.?[ .-][^\W\d]{1,12}[ .,-]{1,2}|[^\W\d]{3} \d\d?, )20[1-3]\d\b")


def may_stand_in(issue: Rated, rated: list[Rated], head: Document, meaning: Meaning) -> bool:
    """A better label than its own has no date by it, or a date before it may have such a label."""
    if issue.issue >= EXPLICIT:
        return False
    if any(_may_be_the_issue_date(each, issue) for each in rated):
        return True
    on_the_first_page = (each for each in head.phrases if each.line.page is head.first_page)
    labels = (each for each in on_the_first_page if each.concepts & _OF_ISSUE and _is_only_a_label(each))
    return any(_score(each, meaning) >= EXPLICIT and not _has_a_date(each, head) for each in labels)


def stands_unopposed(issue: Rated, head: Document, meaning: Meaning) -> bool:
    """The only date in sight is the issue date, unless its label is strange or there is a trace of another."""
    if issue.aside or issue.strange or issue.date.line.page is not head.first_page or _holds_an_unread_date(head):
        return False
    labels = [each for each in head.phrases if "date" in each.concepts]
    if not issue.of_the_sale:
        return all(meaning.score([Label.of(each)]) < EXPLICIT for each in labels)
    phrase = issue.date.phrase
    its_own = (phrase,) if issue.date.start else (phrase.left(), phrase.above())
    return all(meaning.score([Label.of(each)]) < WELL_LABELLED for each in labels if each not in its_own)


def _may_be_the_issue_date(other: Rated, issue: Rated) -> bool:
    """Another day, higher up under a label that we know only in part, or on the next line under a bare `Dated`."""
    if other.date.text == issue.date.text or other.due >= MENTIONED or other.of_the_sale:
        return False
    if other.strange:
        return other.date.line.place < issue.date.line.place
    return other.issue > UNLABELLED and other.date.line in issue.date.line.around(1)


def _is_only_a_label(phrase: Phrase) -> bool:
    """`Created from` heads something else."""
    return not (phrase.coded or phrase.unknown or "from" in phrase.concepts)


def _score(label: Phrase, meaning: Meaning) -> float:
    """`Dated` in the box after `Invoice no.` is as good as `Invoice date`."""
    left, own = label.left(), Label.of(label)
    after_the_number = left and left.concepts == {"invoice", "number"} and not left.coded
    return meaning.score([own, own.joined(Label.of(left))] if left and after_the_number else [own])


def _has_a_date(label: Phrase, head: Document) -> bool:
    """Beside it, under it or, if it is a caption or wraps, over it."""
    below, above = label.below(HEADING_REACH), label.above(0.5)
    return any(each.line in head.dates for each in (label, above, below if below and below.coded else None) if each)


def _holds_an_unread_date(head: Document) -> bool:
    """Its month is misspelt, or in a language that we do not know."""
    read = {date.phrase for dates in head.dates.values() for date in dates}
    others = (each for each in head.phrases if each.coded and each not in read and each.line.page is head.first_page)
    return any(_SHAPED_LIKE_A_DATE.search(each.text) for each in others)
