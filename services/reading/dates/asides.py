"""Signs that a printed date is not the document's own: it belongs to a period, an order or an earlier invoice."""

import re

from services.reading.dates.meanings import DATING, EXPLICIT, OWN_KINDS, UNLABELLED
from services.reading.page.document import Document
from services.reading.page.labels import TORN, Label, concepts
from services.reading.page.spans import Date
from services.reading.page.tokens import UNKNOWN
from services.values.vocabulary import MONTHS, Concepts

TOP_LINES = 10
LONGEST_DATE = len("30th September 2026 through ")
MAX_WORDS_AFTER = 3
FOOT_OF_THE_PAGE = 0.88

_CITED = concepts("order quote delivery_note contract previous")
EVENTS = _CITED | {"delivery", "payment", "due"}
_TO = r" ?(?:[-–~〜→]|to|bis|au|al|a|do|t/m|till|through) ?"
_TH = r"(?:st|nd|rd|th|\.)?"
_ENDS_A_RANGE = re.compile(
    rf"(?:\d[./-]\d\d?[./-](?:\d{{4}}|\d\d?)?|[^\W\d]{{3}} \d\d?(?:, \d{{4}})?|\d{_TH} [^\W\d]{{3,9}}(?: \d{{4}})?"
    rf"|日){_TO}$|(?<![\w/.-])\d\d?{_TH} ?[-–] ?$"
)
_OPENS_A_RANGE = re.compile(rf"{_TO}(?:\d{{1,4}}[./年-]\d|\d\d?{_TH} [^\W\d]{{3}}|[^\W\d]{{3,9}} \d\d?,)")


def is_in_a_range(date: Date) -> bool:
    text = date.phrase.text
    ends_one = _ENDS_A_RANGE.search(text, max(0, date.start - LONGEST_DATE), date.start)
    return bool(ends_one or _OPENS_A_RANGE.match(text, date.end))


def is_a_reference(date: Date, labels: list[Label]) -> bool:
    """Invoice number `4/11/2026` only looks like a date, and so does `20260411` without a label."""
    if date.text.isdigit():
        paired = date.phrase.text.startswith(" / ", date.end)  # `Number / Date`
        return paired or not any(label.concepts & {"date", "due"} for label in labels)
    if date.printed.separator not in ("/", "-") or any(label.concepts & DATING for label in labels):
        return False
    follows_a_code = any(token.kind == "code" and token.end <= date.start for token in date.phrase.tokens)
    return not follows_a_code and any("number" in label.concepts and label.weight > TORN for label in labels)


def is_strangely_labelled(date: Date, labels: list[Label]) -> bool:
    """By words that we do not know, as the date of some reference, or in a row under unknown headings."""
    if dating := [label for label in labels if label.concepts & DATING]:
        dating = dating[:1] if date.start and date.phrase.text[0].isupper() else dating
        return any(label.unknown or "reference" in label.concepts for label in dating)
    heading = date.phrase.above(1.0) if len(date.line.phrases) > 2 and not date.start else None
    return heading is not None and heading.unknown > 0 and len(heading.line.phrases) > 2


def subject_of(date: Date) -> Concepts:
    """A bare `Date` right after `Order no.` dates the order, and right after `Invoice no.` the invoice."""
    beside = [each for each in (date.phrase, date.phrase.left()) if each and each.concepts & DATING]
    label = beside[0] if beside else date.phrase.above()
    if not label or not label.concepts & {"date", "dated"}:
        return UNKNOWN
    heading = label.above(1.0)
    if heading and heading.concepts & EVENTS and not (heading.coded or heading.unknown or heading.right()):
        return heading.concepts
    if label.concepts - {"filler"} <= {"dated", *MONTHS} and label.text[0].islower() and (opening := label.above()):
        return opening.concepts & EVENTS  # its sentence began there
    left = label.left()
    before = filter(None, (label, left, left.left() if left and left.coded else None))
    subjects = (each.concepts for each in before if "number" in each.concepts or each.concepts & _CITED)
    return next(subjects, UNKNOWN) - (EVENTS - _CITED)


def dates_something_else(date: Date, head: Document, score: float) -> bool:
    """`Less invoice 17 of 3 May   -100.00`, or a row in a list of invoices or items."""
    if score <= UNLABELLED and not head.left_out.isdisjoint(date.line.phrases):
        return True  # beside an item
    above = date.phrase.above(1.0) if not date.start else None
    opening = above if above and above.coded and "dated" in above.tokens[-1].concepts else date.phrase
    line, found = opening.line, opening.concepts
    amounts = head.money_on(line)
    if found & {"dated", "from"} and "date" not in found:
        deducted = "invoice" in found and "total" not in found and line.index > TOP_LINES
        return any(deducted or amount.value < 0 for amount in amounts)
    listed = "invoice" in line.concepts and "date" not in line.concepts and line.index > TOP_LINES
    return listed and bool(amounts) and score < EXPLICIT


def is_an_aside(date: Date, head: Document) -> bool:
    """In a sentence, in the footer where a printer put it, or in a list of charges or payments."""
    phrase, page = date.phrase, date.line.page
    words_after = sum(token.kind == "word" and token.start >= date.end for token in phrase.tokens)
    in_the_footer = page.kind == "text" and phrase.y0 > FOOT_OF_THE_PAGE * page.height
    return words_after > MAX_WORDS_AFTER or in_the_footer or _is_listed(date, head)


def is_of_the_small_print(date: Date, labels: list[Label], head: Document) -> bool:
    """Terms on a later page say when they were issued, and so does a permit that is cited by its number."""
    if date.line.page is not head.first_page:
        return not any(label.concepts & {"date", *OWN_KINDS} for label in labels)
    phrase = date.phrase
    of_a_permit = phrase.unknown or "other_document" in phrase.concepts
    if date.line.index <= TOP_LINES or not of_a_permit or phrase.concepts.intersection(OWN_KINDS):
        return False
    return any("number" in token.concepts for token in phrase.tokens_in(0, date.start))


def _is_listed(date: Date, head: Document) -> bool:
    """In a row with an amount, unless the headings show that row to be the document's own summary."""
    left = date.phrase.left()
    if date.start or len(date.line.phrases) <= 2 or (left and "date" in left.concepts):
        return False
    heading = date.phrase.above()
    headings = heading.line.concepts if heading and heading.concepts & DATING else UNKNOWN
    summary = headings & {*OWN_KINDS, "due", "tax_id"} and not headings & {"description", "balance"}
    return not summary and head.is_priced(date.line)
