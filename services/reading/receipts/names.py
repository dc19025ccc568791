"""The rows at the top of a receipt that may be a name."""

import re
from typing import NamedTuple

from services.reading.page.document import Document
from services.reading.page.labels import concepts
from services.reading.page.layout import Line, Phrase
from services.reading.page.spans import Span
from services.reading.page.tokens import UNKNOWN
from services.reading.parties.addresses import is_address
from services.reading.receipts.trades import TRADE
from services.values.names import LEGAL_FORM
from services.values.text import squeeze

_NOT_A_NAME = concepts("invoice receipt date total subtotal phone web tax_id company_id greeting till buyer page")
_INTRODUCTION = re.compile(r"(?:\w+ by|t/a|trading as|welcome to|willkommen bei|bienvenue chez)\b:? ?", re.IGNORECASE)
_AFTERWORD = re.compile(r" ?[(<\[][^)]*\d{4}.*| ?#\d+.*| [A-Z]{0,2}\d{5,}.*")
_REGISTRATION = re.compile(r" ?\([A-Z]{0,2}\d{5,}-?[A-Z]?\)")
_WEB = re.compile(r"\w@\w+\.|ww\.|\.com\b", re.IGNORECASE)
_TOWN_AND_STATE = re.compile(r"[\w .]+, ?[A-Z]{2}")
_PRICE = re.compile(r"\d[.,]\d\d|[$£€¥₩] ?\d")
_PLOT = re.compile(r"(?:no|lot|plot|unit|block|level|site)\b\W*(?:\w?\W?\d|$)", re.IGNORECASE)
_SPECK = re.compile(r"[A-Z]?\d{4,}\w?|[^\w&]+|[a-z]")


class Name(NamedTuple):
    text: str
    spans: tuple[Span, ...]
    labelled: bool
    registered: bool
    """It has a legal form, or a registration number after it."""

    @property
    def row(self) -> int:
        return self.spans[-1].line.index


def names_on(rows: list[Line], document: Document) -> list[Name]:
    names: list[Name] = []
    for row in rows:
        priced = _PRICE.search(row.text) and document.money_on(row)
        if priced or row in document.dates or not (name := _name_on(row)):
            continue
        if names and _runs_on(last := names[-1], name):
            names[-1] = Name(f"{last.text} {name.text}", last.spans + name.spans, last.labelled, name.registered)
        else:
            names.append(name)
    return names


def _runs_on(above: Name, below: Name) -> bool:
    """A name takes two rows when one of them holds nothing but a trade or a legal form."""
    if below.row != above.row + 1 or above.text.islower() or above.registered:
        return False
    generic = any(len(squeeze(TRADE.sub("", LEGAL_FORM.sub("", f" {name.text}")))) < 2 for name in (above, below))
    return (
        generic or above.text.endswith("&") or below.text.startswith("&") or (below.text[0] == "(" and below.registered)
    )


def _name_on(row: Line) -> Name | None:
    """A row's words, without a label before them and a registration number after."""
    phrases = [phrase for phrase in row.phrases if len(row.phrases) == 1 or not _SPECK.fullmatch(phrase.text)]
    text = " ".join(phrase.text for phrase in phrases)
    start, labelled = 0, False
    if introduction := _INTRODUCTION.match(text):
        start = introduction.end()
    elif ":" in text and phrases[0].concepts & {"seller", "name"} and not phrases[0].concepts & {"buyer", "till"}:
        start, labelled = text.index(":") + 1, True
    afterword = _AFTERWORD.search(text, start + 1)
    if afterword and "," in afterword[0]:
        return None  # the number is a plot's or a postcode
    printed = text[start : afterword.start() if afterword else None].strip(" ,:*-_=\"'")
    if sum(map(str.isalpha, printed)) < 2 or ":" in printed or _WEB.search(printed):
        return None
    spans = _spans(phrases, text.index(printed, start), len(printed))
    name = re.sub(r"_|(?<=\))(?=\w\w)", " ", printed)
    if LEGAL_FORM.search(f" {name}"):
        return Name(name, spans, labelled, True)
    if not labelled and not _reads_as_a_name(name, spans):
        return None
    return Name(name.rstrip("."), spans, labelled, bool(afterword and _REGISTRATION.match(afterword[0])))


def _spans(phrases: list[Phrase], start: int, length: int) -> tuple[Span, ...]:
    """`start` counts in the phrases joined by spaces."""
    spans = []
    for phrase in phrases:
        spans.append(Span(phrase, max(0, start), min(len(phrase.text), start + length)))
        start -= len(phrase.text) + 1
    return tuple(span for span in spans if span.start < span.end)


def _reads_as_a_name(text: str, spans: tuple[Span, ...]) -> bool:
    tokens = [token for span in spans for token in span.phrase.tokens if span.start <= token.start < span.end]
    found = UNKNOWN.union(*(token.concepts for token in tokens))
    if _PLOT.match(text) or (tokens and "street" in tokens[0].concepts and not TRADE.search(text)):
        return False
    if tokens and tokens[-1].concepts & {"number", "code"} and tokens[-1].end - tokens[-1].start > 1:
        return False
    if TRADE.search(text) and not found & {"street", "invoice", "receipt", "phone", "tax_id", "greeting"}:
        return not re.search(r"\d{4}|\d,", text)
    unknown = any(token.kind == "word" and not token.concepts for token in tokens)
    return unknown and not (found & _NOT_A_NAME or is_address(text, found) or _TOWN_AND_STATE.fullmatch(text))
