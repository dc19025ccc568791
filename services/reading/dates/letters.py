"""Dates as a letter gives them, without a label: its own under the letterhead, the due date in a sentence."""

import re

from services.reading.dates.meanings import AFTER_A_PLACE, IN_A_SENTENCE, OTHER_EVENTS, UNLABELLED
from services.reading.page.document import Document
from services.reading.page.labels import Label, concepts
from services.reading.page.spans import Date
from services.reading.page.tokens import FILLER, UNKNOWN
from services.values.vocabulary import MONTHS

HEAD_OF_THE_PAGE = 0.5
LETTERHEAD_PHRASES = 40

_OF_PAYING = concepts("due payment debited days")
_NOT_OF_PAYING = concepts(f"{OTHER_EVENTS} discount paid issued")
_FULL_STOP = re.compile(r"(?:[^\W\d]{4}|\d\d|\))[.!] (?=[A-Z])")
_ENDINGS = ("", ".", ",", "r.", "r", "roku")
"""Polish writes `year` after a date."""
_PLACE = re.compile(r"[A-ZÀ-Ž][^\d:]{2,30}, ?(?:\w{1,4}\.? )?$")


def rate_by_position(date: Date, labels: list[Label], head: Document) -> float:
    """A letter dates itself near the top, and often after the name of a town."""
    page = date.line.page
    if page is not head.first_page or any("number" in label.concepts and label.colon for label in labels):
        return 0.0
    lead = _lead(date)
    if (_PLACE.match(lead) or _is_a_town(lead.strip(), head)) and date.phrase.text[date.end :].strip() in _ENDINGS:
        return AFTER_A_PLACE
    before = (token for token in date.phrase.tokens if token.end <= date.start and token.kind != "comma")
    after_a_weekday = lead[:1].isalpha() and all(token.concepts == FILLER for token in before)
    alone = (date.start == 0 or after_a_weekday) and not any(map(_claims_it, labels))
    return UNLABELLED if alone and date.phrase.y0 < HEAD_OF_THE_PAGE * page.height else UNLABELLED / 2


def rate_by_what_follows(date: Date) -> float:
    """As a due date. German and Dutch put the verb last: `ist am 3. Mai fällig`, `bis 3. Mai netto`."""
    phrase, following = date.phrase, date.token_after()
    verb_last = following and following.concepts == {"due"} and following.language in ("de", "nl")
    in_full = phrase.concepts & {"net", "undiscounted"} and phrase.tokens[0].concepts == {"until"}
    return IN_A_SENTENCE if in_full or (verb_last and ":" not in phrase.text[date.end :]) else 0.0


def speaks_of_paying(date: Date) -> bool:
    """Whether its sentence does, in whatever words: `We will collect it by direct debit on 3 May`."""
    phrase = date.phrase
    if date.text == phrase.text:
        return False
    stops = [stop.end() for stop in _FULL_STOP.finditer(phrase.text)]
    start = max((at for at in stops if at <= date.start), default=0)
    end = min((at for at in stops if at > date.end), default=len(phrase.text))
    found = UNKNOWN.union(*(token.concepts for token in phrase.tokens_in(start, end)))
    if found - FILLER - MONTHS == {"dated"} and (above := phrase.above()):  # the sentence began there
        found |= above.concepts
    return not found & _NOT_OF_PAYING and (bool(found & _OF_PAYING) or found >= {"until", "greeting"})


def _claims_it(label: Label) -> bool:
    """`Billed to:` far to its left heads an address."""
    return label.colon and (label.unknown > 0 or label.concepts not in ({"buyer"}, {"seller"}, {"third_party"}))


def _lead(date: Date) -> str:
    """The text that runs up to a date, in its phrase or in the one before."""
    left = date.phrase.left()
    if date.start or not left:
        return date.phrase.text[: date.start]
    return left.text + " " if "dated" in left.concepts or left.text.endswith(",") else ""


def _is_a_town(word: str, head: Document) -> bool:
    """One that follows a postcode in the letterhead."""
    if not word.istitle() or not word.isalpha():
        return False
    return any(each.text[0].isdigit() and each.text.endswith(" " + word) for each in head.phrases[:LETTERHEAD_PHRASES])
