"""Stretches of text that may be the name of a company or a person."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from services.reading.page.labels import NEUTRAL, concepts
from services.reading.page.layout import Phrase
from services.reading.page.spans import Span
from services.reading.page.tokens import UNKNOWN, Token
from services.values.names import LEGAL_FORM, name_key
from services.values.vocabulary import Concepts

MAX_WORDS = 9
MAX_LENGTH = 80

_SEPARATOR = re.compile(r" ?[|•●·▪■◆;] ?| [-–—/*] |: ?|, ?| \(")
_WEB = re.compile(r"@|www\.|https?\b|\.(?:com|net|org)/", re.IGNORECASE)
_STREET_ENDING = re.compile(r"(?:stra(?:ß|ss)e|str\.|straat|laan|weg|gasse|platz|allee|gatan|vägen|plein)\b", re.I)
_POSTCODE = re.compile(r"\b\d{4,6}\b|\b\d{2,3}[- ]\d{2,4}\b|\b[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z][A-Z\d]\b|〒")
_HOUSE_NUMBER = re.compile(r"^\d+[A-Za-z]?\b,? \w|\w\.?,? \d+(?: ?[A-Za-z]|[-/]\d+)?$")
_COPYRIGHT = re.compile(r"(?:(?:©|\(c\)|Copyright) ?)+(?:\d{4}(?: ?- ?\d{4})?,? )?", re.IGNORECASE)
_CAPITALISED_TAIL = re.compile(r"(?:(?:[A-ZÀ-ÞĀ-Ž\d][^ ]*|&|and|und|et|de|of) )*[A-ZÀ-ÞĀ-Ž\d][^ ]*,? ?$")
_HONORIFIC = re.compile(r" ?(?:御中|様|殿|귀하|귀중)$")
_INTRODUCES = concepts("seller buyer holder third_party")
_LABEL_ONLY = concepts(
    """invoice credit_note receipt quote proforma number date total subtotal phone iban tax_id bank_code page greeting
    due terms company_id"""
)


@dataclass(slots=True, eq=False)
class Name(Span):
    key: str
    legal: bool
    """Whether it carries a legal form."""
    intro: Concepts
    """The label before it in its phrase, such as `Sold by:`."""
    addressed: bool
    """Whether an address follows in its phrase, as in the sender's line over an envelope window."""
    honoured: bool


def is_address(text: str, found: Concepts) -> bool:
    if not any(map(str.isdigit, text)):
        return False
    street = "street" in found or _STREET_ENDING.search(text)
    wordy = any(map(str.isalpha, text)) and not found & _LABEL_ONLY - {"number"}
    return bool(street or (wordy and "number" not in found and (_POSTCODE.search(text) or _HOUSE_NUMBER.search(text))))


def names_in(phrase: Phrase) -> Iterator[Name]:
    if not phrase.unknown and not (phrase.concepts and LEGAL_FORM.search(phrase.text)) and len(phrase.tokens) < 2:
        return
    text = phrase.text
    intro = UNKNOWN
    segments = _segments(text)
    for position, (start, end) in enumerate(segments):
        tokens = [token for token in phrase.tokens if start <= token.start < end]
        if text[end : end + 2].lstrip().startswith(":"):
            intro = UNKNOWN.union(*(token.concepts for token in tokens)) or frozenset({"unknown"})
            continue
        form = LEGAL_FORM.search(text, start, end)
        if introducer := _introducer(tokens, form.start() if form else end):
            intro, start = introducer.concepts, introducer.end
        if (form or intro or position == 0) and (bounds := _bounds(phrase, start, end, form)):
            name = text[bounds[0] : bounds[1]]
            honorific = _HONORIFIC.search(name)
            stop = bounds[0] + honorific.start() if honorific else bounds[1]
            addressed = is_address(text[stop:], phrase.concepts & {"street"}) and not _WEB.match(text, stop)
            if key := name_key(text[bounds[0] : stop]):
                yield Name(phrase, bounds[0], stop, key, bool(form), intro, addressed, bool(honorific))
        intro = UNKNOWN


def _segments(text: str) -> list[tuple[int, int]]:
    """Cut at punctuation, but not at the comma of `Acme, Inc.` or of `Ames, Bell and Cole`."""
    segments, start = [], 0
    for match in _SEPARATOR.finditer(text):
        rest = text[match.end() :]
        joins = match[0].strip() in (",", "(")
        form = LEGAL_FORM.search(text, start)
        inside_form = form and (form.start() <= match.end() <= form.end() - 1)
        partners = match[0][0] == "," and not re.search(r"[\d:]", rest) and re.search(r" (?:&|and|und|et|i|y|e) ", rest)
        bracketed = match[0] == " (" and form and form.start() > match.end() and re.match(r"[\w ]{1,15}\) ", rest)
        if not ((joins and inside_form) or partners or bracketed):
            segments.append((start, match.start()))
            start = match.end()
    return [*segments, (start, len(text))]


def _introducer(tokens: list[Token], before: int) -> Token | None:
    """A term of several words, such as `payable to`, introduces a name even without a colon."""
    for token, following in zip(tokens, tokens[1:], strict=False):
        if token.concepts & _INTRODUCES and token.end < before - 1 and following.kind == "word":
            if "holder" in token.concepts or token.end - token.start > 6:
                return token
    return None


def _bounds(phrase: Phrase, start: int, end: int, form: re.Match[str] | None) -> tuple[int, int] | None:
    text = phrase.text
    start += len(text[start:end]) - len(text[start:end].lstrip(" .-*#"))
    if notice := _COPYRIGHT.match(text, start):
        start = notice.end()
    if form and form.start() > start and form[0].isascii() | (text[form.start() - 1] in " ,"):
        if not _reads_as_a_name(text[start : form.start()]):
            tail = _CAPITALISED_TAIL.search(text, start, form.start())
            start = tail.start() if tail else form.start()
        rest = text[form.end() : end]
        if any(map(str.isdigit, rest)) or not _reads_as_a_name(rest) or len(rest.split()) > 3:
            end = form.end()
    end = start + len(text[start:end].rstrip(" ,:-*"))
    if text[end - 1 : end] == "." and not (form and form.end() == end):
        end -= 1
    return (start, end) if _is_a_name(phrase, start, end, form) else None


def _reads_as_a_name(text: str) -> bool:
    words = text.split()
    lower = sum(word.islower() and len(word) > 3 for word in words)
    return len(words) <= MAX_WORDS and (lower <= 1 or len(words) <= 2)


def _is_a_name(phrase: Phrase, start: int, end: int, form: re.Match[str] | None) -> bool:
    text = phrase.text[start:end]
    if not 2 <= len(text) <= MAX_LENGTH or _WEB.search(text) or sum(map(str.isalpha, text)) < 2:
        return False
    tokens = [token for token in phrase.tokens if start <= token.start < end]
    found = UNKNOWN.union(*(token.concepts for token in tokens))
    if form:
        return len(text) > len(form[0]) + 1 and not found & {"tax_id", "iban", "greeting", "total"}
    if not _reads_as_a_name(text) or is_address(text, found) or found & _LABEL_ONLY:
        return False
    unknown = sum(token.kind == "word" and not token.concepts for token in tokens)
    codes = sum(token.kind == "code" for token in tokens)
    return unknown > codes or (
        unknown > 0 and not found - NEUTRAL and text[0].isalpha() and codes == 1 and len(tokens) > 2
    )
