"""How much a code looks like a reference, rather than a date, a sum or the start of an address."""

import re

from services.reading.page.document import Document
from services.reading.page.labels import WRAPPED_HEADING, is_bracketed, label_before
from services.reading.page.layout import Phrase
from services.reading.page.spans import Date, Span
from services.reading.parties.addresses import is_a_way_to_reach, is_address
from services.values.identifiers import iban_is_valid
from services.values.vocabulary import vocabulary

MAX_LENGTH = 40
NEARBY_YEARS = 5
SHORTEST_TO_WRAP = 6

_NOT_A_NUMBER = re.compile(r"[\d.,]*\d[.,]\d\d|\d\d?/\d\d?|\D*\d\.\d|TD\d\d|\d{1,3}(?:st|nd|rd|th)")
_BRITISH_POSTCODE = re.compile(r"[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}")
_ENDS_IN_IDAHO = re.compile(r", ID,? 83\d{3}(?:-\d{4})?(?:$|,)")
_SERIES = re.compile(r"\b([A-Z]{2,4})[#*~]$")
_GOES_ON = re.compile(r"[#*~']\w| [^\W\d]{2,9} 20\d\d$| \(?(?i:rev|ver|v)[a-z]*\.? ?[\dA-Z]\)?$")
_A_PIECE = re.compile(r"(?=.*\d)[\w/-]+")
_BROKEN_OFF = re.compile(r"[A-Z\d][-/_]$")
_CLOCK = re.compile(r"(?<![\w:/-])[0-2]?\d(?::[0-5]\d){1,2}(?!\d)")
_YEAR = re.compile(r"(?:19|20)\d\d")


def plausibility(document: Document, span: Span) -> float:
    """From 0 to 1. A label such as `No.` outweighs most of what speaks against a code."""
    text, phrase = span.text, span.phrase
    if len(text) > MAX_LENGTH or phrase.text[span.end : span.end + 2].strip().startswith("%") or iban_is_valid(text):
        return 0.0
    if any(clock.start() <= span.start < clock.end() for clock in _CLOCK.finditer(phrase.text)):
        return 0.0
    if is_bracketed(phrase.text, span.start, span.end) or is_a_part(document, span):
        return 0.5
    numbered = _follows_a_number_label(span)
    if date := _date_around(document, span):
        if only_looks_like_a_date(document, date):
            return 1.0
        return 0.86 if numbered and date.printed.separator in ("/", "-") else 0.0
    if _NOT_A_NUMBER.fullmatch(text):
        return 0.84 if numbered else 0.0
    if not numbered and (is_a_way_to_reach(phrase) or _BRITISH_POSTCODE.fullmatch(text)):
        return 0.4
    if _ENDS_IN_IDAHO.search(phrase.text) or (not span.start and _opens_an_address(phrase, span)):
        return 0.4
    following = span.token_after()
    if following and following.kind == "word" and (not following.concepts or "street" in following.concepts):
        return 0.9 if numbered else 0.5
    return 0.6 if not numbered and (len(text) == 1 or _may_be_a_year(document, text)) else 1.0


def is_a_part(document: Document, span: Span) -> bool:
    """Of a longer number, which may wrap."""
    phrase = span.phrase
    above = phrase.above(WRAPPED_HEADING) if span.text == phrase.text else None
    broken = phrase.text[span.end :] in ("-", "/") or (above is not None and bool(_BROKEN_OFF.search(above.text)))
    return broken or _is_cut_short(span) or _goes_on_below(document, span)


def _is_cut_short(span: Span) -> bool:
    """At a sign or a word that is rare in a number: `HQ#41`, `41*2026`, `41 of 2026`, `41 (rev 2)`."""
    text = span.phrase.text
    series = _SERIES.search(text, 0, span.start)
    return bool(_GOES_ON.match(text, span.end) or (series and series[1].lower() not in vocabulary().concepts))


def _goes_on_below(document: Document, span: Span) -> bool:
    """A long number in a narrow box: a shorter piece stands alone right under it, with no label of its own."""
    phrase = span.phrase
    rest = (
        phrase.below(WRAPPED_HEADING) if span.end == len(phrase.text) and len(span.text) >= SHORTEST_TO_WRAP else None
    )
    if not rest or not _A_PIECE.fullmatch(rest.text) or len(rest.text) > len(span.text) or rest.line in document.dates:
        return False
    label = rest.left()
    labelled = label is not None and label.x1 > (phrase.left() or phrase).x0
    return not labelled and rest.is_set_like(phrase)


def _date_around(document: Document, span: Span) -> Date | None:
    dates = (date for date in document.dates.get(span.line, ()) if date.phrase is span.phrase)
    return next(
        (date for date in dates if date.start <= span.start <= span.end <= date.end and not date.text.isdigit()), None
    )


def only_looks_like_a_date(document: Document, date: Date) -> bool:
    """`Faktura 1/10/2026` is the first of October's invoices, on a page dated `31.10.2026`."""
    if date.printed.separator != "/" or label_before(date.phrase, date.start).concepts - {"tax"} != {"invoice"}:
        return False
    others = [each.printed.separator for dates in document.dates.values() for each in dates if each.text != date.text]
    return bool(others) and all(separator in (".", "-") for separator in others)


def _may_be_a_year(document: Document, text: str) -> bool:
    """On a page dated 2026, `Invoice 2025` may name a year, and `Invoice 2041` does not."""
    if not _YEAR.fullmatch(text):
        return False
    years = [date.printed.value(None).year for dates in document.dates.values() for date in dates]
    return not years or any(abs(year - int(text)) <= NEARBY_YEARS for year in years)


def _opens_an_address(phrase: Phrase, span: Span) -> bool:
    worded = span.end < len(phrase.text) and (phrase.unknown > 0 or "street" in phrase.concepts)
    return bool(_BRITISH_POSTCODE.fullmatch(span.text)) or (worded and is_address(phrase.text, phrase.concepts))


def _follows_a_number_label(span: Span) -> bool:
    if span.start:
        labels = [label_before(span.phrase, span.start).concepts]
    else:
        labels = [phrase.concepts for phrase in (span.phrase.left(), span.phrase.above()) if phrase]
    return any("number" in label and "date" not in label for label in labels)
