"""Mentions of a kind of document, rated by how much each looks like the title."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from services.reading.page.document import Document
from services.reading.page.labels import NEUTRAL, concepts
from services.reading.page.layout import Phrase
from services.reading.page.tokens import UNKNOWN, Token
from services.values.vocabulary import Concepts

TYPE_OF_CONCEPT = {
    "reminder": "other",
    "proforma": "quote",
    "self_billed": "invoice",
    "credit_note": "credit_note",
    "corrective": "invoice",
    "quote": "quote",
    "receipt": "receipt",
    "invoice": "invoice",
    "delivery_note": "delivery_note",
    "statement": "statement",
    "order": "purchase_order",
    "contract": "contract",
    "other_document": "other",
}
"""Where a title has several, the first wins: a `Proforma invoice` is no invoice."""

KINDS = frozenset(TYPE_OF_CONCEPT)
_IN_A_TITLE = NEUTRAL | KINDS | concepts("number document tax service item page payment buyer on_account")
_MAKES_A_LABEL = concepts(
    "about details date total amount due address terms reference previous period net gross contact name"
)
OFTEN_CITED = concepts("order quote delivery_note contract statement other_document")
NEVER_CITED = concepts("reminder proforma")
OCR_SIZE_NOISE = 0.15
MAX_TITLE_WORDS = 8
HEADING_LINES = 45


class Title(NamedTuple):
    concept: str
    phrase: Phrase
    score: float


def titles_of(document: Document) -> list[Title]:
    """The best mention of each kind of document, most prominent first."""
    best: dict[str, Title] = {}
    for phrase in document.phrases:
        title = _as_title(phrase, document) if phrase.concepts & KINDS else None
        if title and title.score > best.setdefault(title.concept, title).score:
            best[title.concept] = title
    return sorted(best.values(), key=lambda title: -title.score)


def _as_title(phrase: Phrase, document: Document) -> Title | None:
    lead = _lead(phrase)
    if is_the_original(phrase):
        lead = [replace(token, concepts=concepts("invoice")) for token in lead]
    found = UNKNOWN.union(*(token.concepts for token in lead))
    concept = next((concept for concept in TYPE_OF_CONCEPT if concept in found), None)
    if not concept or _is_part_of_a_name(phrase, lead) or (phrase.text[0].islower() and phrase.text.endswith(".")):
        return None
    size = min(phrase.size / document.body_size - OCR_SIZE_NOISE * phrase.words[0].ocr, 2.0)
    bracket = (phrase.text + "(").index("(", lead[0].end)
    strays = sum(not token.concepts or not token.concepts <= _IN_A_TITLE for token in lead if token.start < bracket)
    prominence = max(0.0, size - 1.1) + 0.1 * phrase.words[0].bold + 0.1 * phrase.text.isupper()
    score = _by_its_wording(phrase, concept, found, size, strays) + prominence
    if concept in NEVER_CITED and _opens_with(phrase, concept):
        score, strays = max(score, 0.85) + 0.4, min(strays, phrase.unknown // 2)
    score *= (0.85 if size > 1.25 or phrase.text.isupper() else 0.65) ** strays
    return Title(concept, phrase, score * _weight_of_its_place(phrase, found, document))


def _by_its_wording(phrase: Phrase, concept: str, found: Concepts, size: float, strays: int) -> float:
    """Least as a label such as `Order date`, more with a number, most alone. `size` is against ordinary type."""
    often_cited = concept in OFTEN_CITED
    if found & _MAKES_A_LABEL or (often_cited and found & {"your", "our", "buyer"} and size < 1.3):
        return 0.3 if often_cited or strays > 1 else 0.55
    if "number" in found or phrase.coded or _has_a_value(phrase):
        if often_cited:
            return 0.35
        return 0.7 if "number" in found and concept == "invoice" else 0.85
    if not often_cited:
        return 1.0
    return 0.75 if size > 1.1 or len(phrase.line.phrases) == 1 or _is_a_heading_of_its_own(phrase) else 0.4


def _weight_of_its_place(phrase: Phrase, found: Concepts, document: Document) -> float:
    if phrase.line.page is not document.first_page:
        return 0.55
    low = phrase.line.index > HEADING_LINES or phrase.y0 > 0.6 * phrase.line.page.height
    return 0.65 if low or ("number" not in found and _in_a_header_row(phrase)) else 1.0


def _is_a_heading_of_its_own(phrase: Phrase) -> bool:
    """A whole term of several words, such as `Statement of account`, and not a label with its value."""
    below = phrase.below(1.0)
    return len(phrase.tokens) == 1 < len(phrase.words) and not phrase.right() and not (below and below.coded)


def _is_part_of_a_name(phrase: Phrase, lead: list[Token]) -> bool:
    """A very short term amid a name is an accident: `Le Bon Grain`."""
    amid = all(token.end - token.start <= 3 and token in lead[1:-1] for token in lead if token.concepts & KINDS)
    return amid and not lead[-1].concepts and not phrase.coded and not phrase.text.isupper()


def _lead(phrase: Phrase) -> list[Token]:
    """The run of words, between numbers and punctuation, that first names a kind of document."""
    run: list[Token] = []
    for token in phrase.tokens:
        if token.kind == "word":
            run.append(token)
            if "number" in token.concepts and any(word.concepts & KINDS for word in run):
                break
        elif any(word.concepts & KINDS for word in run):
            break
        elif token.kind in ("stop", "colon"):
            run = []
    return run


def _opens_with(phrase: Phrase, concept: str) -> bool:
    words = [token for token in phrase.tokens if token.kind == "word"]
    return any(concept in word.concepts for word in words[:2]) and len(words) <= MAX_TITLE_WORDS


def may_cite_its_kind(title: Title) -> bool:
    """`Invoice for quote 17` and `Packing slip for invoice 17` open with one kind, and go on to another."""
    lead = _lead(title.phrase)
    first, *later = (at for at, token in enumerate(lead) if token.concepts & KINDS)
    types = {TYPE_OF_CONCEPT[concept] for concept in lead[first].concepts & KINDS}
    own = TYPE_OF_CONCEPT[title.concept]
    apart = "buyer" in lead[first].concepts or all(at > first + 1 for at in later)  # `Invoice for` is one term
    return apart and own not in types and not {own, *types} <= {"invoice", "receipt"}


def is_about_a_payment(title: Title) -> bool:
    """`Payment for invoice 17` and `Invoice payment` may confirm one. A `Down payment invoice` asks for one."""
    lead = _lead(title.phrase)
    paying = any("payment" in token.concepts for token in lead)
    return paying and not any("payment" in one.concepts and two.concepts & KINDS for one, two in pairwise(lead))


def is_the_original(phrase: Phrase) -> bool:
    """`Original invoice` cites an earlier one only where a number goes with it."""
    if "original" not in phrase.concepts or len(phrase.tokens) > 1 or is_a_label(phrase):
        return False
    below = phrase.below(1.0)
    return not (below and below.coded and not below.concepts)


def is_a_label(title: Phrase) -> bool:
    """It goes with a number, or stands in a row of headings."""
    beside = title.right()
    valued = _has_a_value(title) or (beside is not None and beside.coded)
    return "number" in title.concepts or title.coded or valued or _in_a_header_row(title)


def _has_a_value(phrase: Phrase) -> bool:
    beside = phrase.right()
    close = beside and beside.x0 - phrase.x1 < 10 * phrase.size and not beside.concepts and beside.coded
    return phrase.text.endswith(":") or bool(close)


def _in_a_header_row(phrase: Phrase) -> bool:
    return sum(bool(other.concepts and not other.unknown and not other.coded) for other in phrase.line.phrases) > 2
