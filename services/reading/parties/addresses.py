"""Postal and web addresses, which show whose block of text a name stands in."""

import re
from collections.abc import Iterable, Iterator

from services.reading.page.labels import concepts
from services.reading.page.layout import Phrase
from services.values.dates import find_dates
from services.values.names import LEGAL_FORM
from services.values.text import squeeze
from services.values.vocabulary import MONTHS, Concepts

_WORD = re.compile(r"[^\W\d]{4}")
_DIGIT = re.compile(r"\d")
_ENDINGS = "stra(?:ß|ss)e|str|straat|laan|weg|gasse|platz|allee|gatan|vägen|plein"
_STREET_ENDING = re.compile(rf"(?:{_ENDINGS})\b|[市区町].*\d")
_POSTCODE = re.compile(r"\b\d{4,6}\b|\b\d{2,3}[- ]\d{2,4}\b|\b[A-Z]{1,2}\d[A-Z\d]? ?(?:\d[A-Z][A-Z\d]|[A-Z\d]{4})\b|〒")
_HOUSE_NUMBER = re.compile(r"^\d{1,5}[A-Za-z]?\b,? \w|[^\W\d]\.?,? \d{1,4}(?: ?[A-Za-z]|[-/]\d+)?(?:$|,| [-–•●·|])")
_OPENS_WITH_A_STREET = re.compile(r", \d{1,4} [^\d,]+, ")
_OF_OTHER_NUMBERS = concepts("""invoice credit_note receipt order date total subtotal phone iban tax_id bank_code page
    due terms company_id account tax code reference""")
_BARE_DOMAIN = re.compile(r"[a-z][a-z\d-]{3,}(?:\.com?|\.org|\.net)?\.[a-z]{2}")
_DOMAIN = re.compile(r"(@|www\.|https?://|(?<![\w.-]))((?:[\w-]++\.)+)[a-z]{2,7}\b(?![@.]\w)", re.IGNORECASE)
_A_BARE_CODE = re.compile(r"(?:[A-Z]{1,3}[-/])?[^A-Za-z\u00c0-\uffff]*")
_AN_EVENT = re.compile(r"\D+[a-z] 20[1-3]\d")
_DAYS_OF_AN_EVENT = re.compile(r"\b\d\d?[-–]\d\d?\b\D{1,12}20[1-3]\d\b")
_PHONE = re.compile(r"\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4}|\+\d(?:[ ().-]{0,2}\d){8,13}|0\d{1,4}(?: \d{2,4}){2,4}")
_SECOND_LEVELS = ("co", "com", "org", "net", "or", "ne", "www")
_MAILBOXES = (
    "gmail", "googlemail", "yahoo", "hotmail", "outlook", "icloud", "gmx", "web", "mail", "aol", "wanadoo", "seznam",
    "naver", "example",
)  # fmt: skip


def is_address(text: str, found: Concepts) -> bool:
    """Whether a text, with the given concepts in it, is a line of a postal address."""
    if not _DIGIT.search(text):
        return False
    if "street" in found or _STREET_ENDING.search(text.lower()):
        return True
    if found & _OF_OTHER_NUMBERS or "@" in text or _A_BARE_CODE.fullmatch(text) or _AN_EVENT.fullmatch(text):
        return False
    if "+" in text and _PHONE.search(text) and not _WORD.search(text):  # after an icon
        return False
    numbered = _POSTCODE.search(text) or (_HOUSE_NUMBER.search(text) and _WORD.search(text))
    return bool(numbered) and not _is_dated(text, found)


def _is_dated(text: str, found: Concepts) -> bool:
    """A day and a year look like a house number and a postcode."""
    return "street" not in found and bool(find_dates(text) or (found & MONTHS and _DAYS_OF_AN_EVENT.search(text)))


def is_an_address(phrase: Phrase) -> bool:
    return phrase.coded and is_address(phrase.text, phrase.concepts)


def make_a_whole_address(block: Iterable[Phrase]) -> bool:
    """Two lines of one, or a line with a street or a comma in it."""
    lines = [each for each in block if is_an_address(each)]
    return len(lines) > 1 or any(each.concepts & {"street", "address"} or "," in each.text for each in lines)


def is_only_numbered(phrase: Phrase) -> bool:
    """With no word for a street and no postcode, `Mill 8` and `Plan 400` look alike."""
    text = phrase.text
    return not ("street" in phrase.concepts or _STREET_ENDING.search(text.lower()) or _POSTCODE.search(text))


def is_a_way_to_reach(phrase: Phrase) -> bool:
    """A mail address or a phone number, which need no label."""
    return "@" in phrase.text or (phrase.coded and bool(_PHONE.fullmatch(phrase.text)))


def is_full_address(text: str, found: Concepts) -> bool:
    """Both a street and a postcode, so that what stands before them is not a town."""
    street = _STREET_ENDING.search(text.lower()) or "street" in found or _HOUSE_NUMBER.search(text)
    street = street or _OPENS_WITH_A_STREET.match(text)
    return bool(street and not _is_dated(text, found) and _POSTCODE.search(text) and sum(map(str.isalpha, text)) > 8)


def is_a_bare_domain(text: str) -> bool:
    """`acme.co.uk`, with nothing else in its phrase."""
    return bool(_BARE_DOMAIN.fullmatch(text))


def domains_in(text: str) -> Iterator[str]:
    """The `acme` of `billing@acme.co.uk`. Public mail services name no company, and `Acme.com, Inc.` may be a buyer."""
    for match in _DOMAIN.finditer(text):
        labels = [label for label in match[2].lower().split(".") if label and label not in _SECOND_LEVELS]
        rest = text[match.end() :].removeprefix(",")
        bare = is_a_bare_domain(text) or (match[0].lower().endswith(".com") and not LEGAL_FORM.match(rest, 1))
        if labels and (match[1] or bare) and labels[-1] not in _MAILBOXES:
            yield squeeze(labels[-1])
