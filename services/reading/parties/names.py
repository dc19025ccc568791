"""Stretches of text that may be the name of a company or a person."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from services.reading.page.labels import concepts
from services.reading.page.layout import Phrase
from services.reading.page.spans import Span
from services.reading.page.tokens import UNKNOWN, Token
from services.reading.parties.addresses import is_address, is_full_address
from services.reading.parties.extents import Form, forms_in, rest_below, segments, trimmed
from services.reading.parties.wording import ALSO_IN_NAMES, MAX_WORDS, is_wordy, may_be_a_trade_name
from services.values.names import LEGAL_FORM, name_key
from services.values.text import squeeze
from services.values.vocabulary import Concepts, vocabulary

MAX_LENGTH = 80
MAX_PHRASE_LENGTH = 300

STRANGE = frozenset({"unknown"})
"""Stands for a word of a label that is not in the vocabulary."""

_WEB_OR_STAMP = re.compile(
    r"@|www\.|https?\b|\.(?-i:[a-z]{2,7})/\w|\.(?:com|net|org)/|^(?:sample|example|test|demo|muster)$|\d月\d",
    re.IGNORECASE,
)
_HOUSE_NUMBER = re.compile(r"\d{2,5}[A-Za-z]? ")
_INITIALS = re.compile(r"(?:[A-Z]\.){3}")
_HONORIFIC = re.compile(r" ?(?:御中|様|殿|귀하|귀중)$")
_INTRODUCES = concepts("seller buyer holder third_party")
_OF_A_SENTENCE = concepts("tax_id iban greeting capital")


@dataclass(slots=True, eq=False)
class Name(Span):
    key: str
    legal: bool = False
    """Whether it carries a legal form."""
    intro: Concepts = UNKNOWN
    """The label before it in its phrase, such as `Sold by:`."""
    addressed: bool = False
    """Whether a whole address follows in its phrase, as in the sender's line over an envelope window."""
    honoured: bool = False
    rest: tuple[Phrase, ...] = ()
    """The lines onto which it wraps."""

    @property
    def concepts(self) -> Concepts:
        return UNKNOWN.union(*(token.concepts for token in self.phrase.tokens_in(self.start, self.end)))

    @property
    def in_full(self) -> str:
        return " ".join([self.text, *(line.text for line in self.rest)])


def names_in(phrase: Phrase) -> Iterator[Name]:
    """A name opens its phrase, follows a label or carries a legal form."""
    text = phrase.text
    if not phrase.unknown or len(text) > MAX_PHRASE_LENGTH:
        return
    forms, introduces = forms_in(text), phrase.concepts & _INTRODUCES
    running_text = len(phrase.words) > MAX_WORDS and not phrase.coded and ":" not in text
    if running_text and not (forms or introduces):
        return
    intro = UNKNOWN
    for start, end in segments(phrase, forms):
        if text[end : end + 2].lstrip().startswith(":") and not _goes_past_a_firm(phrase, start, end, forms):
            intro = _as_a_label(phrase.tokens_in(start, end)) if end else UNKNOWN  # or the label is to its left
            continue
        if introducer := max(_introducers(phrase, start, end), key=_names_the_firm, default=None):
            intro, start = introducer.concepts, introducer.end
        form = next((form for form in forms if start <= form.start() < end), None)
        if (form or intro or start <= 2) and (name := _name(phrase, *trimmed(phrase, start, end, form), form, intro)):
            yield name
        intro = UNKNOWN


def _goes_past_a_firm(phrase: Phrase, start: int, end: int, forms: list[Form]) -> bool:
    """`Acme Ltd VAT 123. Head office:` is more than a label."""
    codes = (token for token in phrase.tokens_in(start, end) if token.kind == "code")
    return any(start <= form.start() < token.start for token in codes for form in forms)


def _as_a_label(tokens: list[Token]) -> Concepts:
    if tokens and _names_the_firm(tokens[-1]):
        return tokens[-1].concepts  # whatever words lead up to `supplier:`
    return UNKNOWN.union(*(token.concepts or STRANGE for token in tokens if token.kind == "word")) or STRANGE


def _names_the_firm(label: Token) -> bool:
    """`Supplier` and `In the name of` do. `Issued by` may name an agent."""
    return label.concepts >= {"seller", "firm"}


def _introducers(phrase: Phrase, start: int, end: int) -> Iterator[Token]:
    """`Payable to` introduces a name even without a colon. `Customer` does not: `Customer care` may follow."""
    for token, following in pairwise(phrase.tokens_in(start, end) if phrase.concepts & _INTRODUCES else ()):
        term = phrase.text_of(token)
        spaced = " " in term and squeeze(term) in vocabulary().spaced
        plain = "holder" in token.concepts or spaced or token.language in ("ja", "ko")
        lettered = following.kind == "word" or (following.kind == "code" and forms_in(phrase.text))  # `3M Ltd`
        if token.concepts & _INTRODUCES and lettered and plain:
            yield token
    if not start and phrase.text.startswith("From ") and _heads_an_address(phrase):
        yield phrase.tokens[0]


def _name(phrase: Phrase, start: int, end: int, form: Form | None, intro: Concepts) -> Name | None:
    honorific = None if phrase.text.isascii() else _HONORIFIC.search(phrase.text, start, end)
    name = Name(phrase, start, honorific.start() if honorific else end, "", bool(form), intro, honoured=bool(honorific))
    text, rest = name.text, phrase.text[name.end :]
    if len(text) > MAX_LENGTH or sum(map(str.isalpha, text)) < 2 or _WEB_OR_STAMP.search(text):
        return None
    tokens = phrase.tokens_in(start, name.end)
    found = name.concepts
    if _INITIALS.match(text):
        found -= tokens[0].concepts  # they spell a term by accident
    if not (_goes_with_its_form(name, form, found) if form else is_wordy(text, tokens, found)):
        return None
    name.addressed = phrase.coded and is_full_address(rest, phrase.concepts - found)
    if not form and (_is_a_label(name, tokens, found) or _is_a_place(name, found)):
        return None
    if not rest.strip(", "):
        name.rest = tuple(rest_below(phrase, legal=name.legal))
        name.legal |= any(LEGAL_FORM.search(" " + line.text) for line in name.rest)
    name.key = name_key(name.in_full)
    return name if name.key else None


def _goes_with_its_form(name: Name, form: Form, found: Concepts) -> bool:
    """A legal form alone is no name, nor is the sentence around one."""
    opens = form.start() <= name.start
    alone = opens and (form.end() >= name.end or (form[0].isascii() and form.start() > 0))
    return not alone and not found & _OF_A_SENTENCE and (name.text[0] != "(" or form.start() == name.start)


def _is_a_label(name: Name, tokens: list[Token], found: Concepts) -> bool:
    if not found & ALSO_IN_NAMES:
        return False
    return not (may_be_a_trade_name(name.text, tokens) and (name.addressed or _heads_an_address(name.phrase)))


def _is_a_place(name: Name, found: Concepts) -> bool:
    phrase = name.phrase
    if name.addressed and _HOUSE_NUMBER.match(name.text) and "street" not in phrase.concepts:
        return True
    if not phrase.coded or (name.addressed and "street" not in found):
        return False
    return is_address(name.text, found) if name.intro else is_address(phrase.text, phrase.concepts)


def _heads_an_address(phrase: Phrase) -> bool:
    below = None if phrase.coded or ":" in phrase.text else phrase.below(1.0)
    return below is not None and is_address(below.text, below.concepts)
