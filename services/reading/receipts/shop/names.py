"""The name that a row holds, without a label before it and a registration number after."""

import re
from typing import NamedTuple

from services.reading.page.labels import concepts
from services.reading.page.layout import Line, Phrase
from services.reading.page.spans import Span, whole
from services.reading.page.tokens import UNKNOWN
from services.reading.parties.addresses import is_address
from services.reading.receipts.shop.rows import is_notice, starts_with_premises
from services.reading.receipts.shop.words import TRADE, has_legal_form, with_its_form_mended
from services.values.names import LEGAL_FORM

ILLEGIBLE = 0.75

_HEADINGS = concepts("invoice receipt greeting")
_LABELS = concepts("date total subtotal till buyer quantity price")
_LABELS_OF_NUMBERS = concepts("phone web tax_id company_id page order number")
_OWNED_BY = r"\b(?:\w+ by|\w+ oleh|inh\.|inhaber(?:in)?|exploité par)(?!\w) ?:? ?"
_OWNER = re.compile(_OWNED_BY, re.IGNORECASE)
_INTRODUCTION = re.compile(
    rf"\W*(?:{_OWNED_BY}|(?:t/a|trading as|(?:your )?receipt from|welcome to|willkommen bei|bienvenue chez)\b:? ?)",
    re.IGNORECASE,
)
_AFTERWORD = re.compile(
    r" ?[(<\[][^)]*\d{4}.*|(?: [A-Z]{0,2}|(?<=[A-Za-z./]{3}))\d{5,}.*"  # a registration number
    r"| ?#\d+.*| \(?(?i:f\.?k\.?a|formerly)\b.*"  # a branch's number, a former name
    r"| \(?(?i:tel|phone|fax|gst|vat|co\.? ?(?:reg|no)|reg|roc)\b(?i:[. ]*(?:reg|no|id)\b)*[.: +(]*\d\d.*"
)
_REGISTRATION = re.compile(r" ?\([A-Z]{0,2}\d{5,}-?[A-Z]?\)")
_LABEL_OF_A_REGISTRATION = re.compile(r"\W*co\b\W*(?:reg\w*\W*)?(?:no\W*)?", re.IGNORECASE)
_WEB = re.compile(r"\w@\w+\.|ww\.|\.com\b", re.IGNORECASE)
_SPECK = re.compile(r"[A-Z]?\d{4,}\w?|[^\w&]+|[a-z]")
_LETTERS_OUTSIDE_A_CODE = re.compile(r"(?<!\d)[^\W\d_]{2}(?![^\W\d_]?\W?\d{3})|[A-Z]\W{1,3}[A-Z]\b")


class Name(NamedTuple):
    text: str
    spans: tuple[Span, ...]
    registered: bool
    """It has a legal form, or a registration number after it."""
    labelled: bool = False
    doubtful: bool = False
    """Its row, or one of its rows, may be something else."""

    @property
    def top(self) -> int:
        return self.spans[0].line.index

    @property
    def bottom(self) -> int:
        return self.spans[-1].line.index

    @property
    def size(self) -> float:
        return self.spans[0].phrase.size

    @property
    def has_trade(self) -> bool:
        return bool(TRADE.search(self.text))

    @property
    def names_an_owner(self) -> bool:
        rows = self.spans[0].line.siblings
        announced = self.top and _OWNER.fullmatch(rows[self.top - 1].text)
        return bool(announced or _OWNER.search(rows[self.top].text))

    @property
    def scrawled(self) -> bool:
        """Handwriting, a stamp or a logo's artwork: in small letters, or hardly legible."""
        scores = [word.score for span in self.spans for word in span.words]
        faint = sum(scores) / len(scores) < ILLEGIBLE and self.text.isascii() and not self.has_trade
        return not self.registered and ((self.text.islower() and not self.has_trade) or faint)


def name_on(row: Line) -> Name | None:
    phrases = [phrase for phrase in row.phrases if not _is_stray(phrase)] or row.phrases
    text = " ".join(phrase.text for phrase in phrases)
    introduction = _INTRODUCTION.match(text)
    labelled = not introduction and ":" in text and _is_label_of_a_name(phrases[0])
    start = introduction.end() if introduction else text.index(":") + 1 if labelled else 0
    afterword = _AFTERWORD.search(text, start + 1)
    printed = _trimmed(text[start : afterword.start() if afterword else None])
    if printed.startswith("(") and ")" not in printed:  # a company in brackets under its brand
        printed = printed[1:]
    if not _LETTERS_OUTSIDE_A_CODE.search(printed) or ":" in printed or _WEB.search(printed):
        return None
    if afterword and _LABEL_OF_A_REGISTRATION.fullmatch(printed):
        return None
    spans = _spans(phrases, text.index(printed, start), len(printed))
    name = with_its_form_mended(" ".join(re.sub(r"_|(?<=\))(?=\w\w)", " ", printed).split()))
    if has_legal_form(name):
        return Name(name, spans, True, labelled)
    if afterword and ("," in afterword[0] or starts_with_premises(text)):
        return None  # the number is a plot's or a postcode
    if not labelled and not _reads_as_a_name(name, spans):
        return None
    return Name(name.rstrip(".- "), spans, bool(afterword and _REGISTRATION.match(afterword[0])), labelled)


def whole_row(row: Line) -> Name:
    return Name(row.text, tuple(map(whole, row.phrases)), registered=False)


def _trimmed(text: str) -> str:
    """Without ornaments, and without the branch that follows a legal form. Two letters may be a word of the name."""
    forms = [form for form in LEGAL_FORM.finditer(text) if form.start() and form[0].isascii()]
    if forms and len(forms[-1][0].strip(".")) > 2 and not has_legal_form(text[forms[-1].end() :]):
        text = text[: forms[-1].end()]
    return text.strip(" ,:*_=\"'<>").lstrip("-. ")


def _is_stray(phrase: Phrase) -> bool:
    """Something that shares a row with the name."""
    illegible = all(word.score < 0.5 for word in phrase.words) and len(phrase.text) < 4
    return illegible or bool(_SPECK.fullmatch(phrase.text))


def _is_label_of_a_name(phrase: Phrase) -> bool:
    return bool(phrase.concepts & {"seller", "name"}) and not phrase.concepts & {"buyer", "till", "number"}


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
    if is_notice(text) or found & _HEADINGS or (tokens and "till" in tokens[0].concepts and not TRADE.search(text)):
        return False
    if tokens and tokens[-1].concepts & {"number", "code"} and tokens[-1].end - tokens[-1].start > 1:
        return False
    labels = _LABELS | _LABELS_OF_NUMBERS if re.search(r"\d", text) else _LABELS
    unknown = sum(token.kind == "word" and not token.concepts for token in tokens)
    if TRADE.search(text) and (unknown or not found & (_LABELS | _LABELS_OF_NUMBERS)):
        return not re.search(r"\d{4}|\d,", text) and not ("street" in found and is_address(text, found))
    if unknown <= sum(bool(token.concepts & labels) for token in tokens):
        return False
    return not is_address(text, found) and not starts_with_premises(text)
