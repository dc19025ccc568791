"""Whether a document is a till receipt. Its title says little: many are headed "tax invoice", and many not at all."""

import re
from statistics import median
from typing import NamedTuple

from services.domain.analysis import PAYABLE_TYPES, Analysis
from services.reading.classification import LIKELY, MIN_TITLE, SURE, TYPE_OF_CONCEPT, UNSURE, Title, titles_of
from services.reading.page.document import Document
from services.reading.page.labels import concepts
from services.values.text import CJK
from services.values.vocabulary import Concepts

CLOCK = re.compile(r"(?<![\d:])(?:[01]?\d|2[0-3]) ?[:時] ?[0-5]\d(?!\d)|(?<=\d{2})[0-2]\d:[0-5]\d")
ROLL_WIDTH = 66  # characters; a sheet of paper takes 80 or more
NARROW_ROLL = 48
WIDEST = 76
WELL_READ = 0.8
TALLEST_SHEET = 1.65  # height over width
_MEANS_OF_PAYMENT = concepts("tendered change card")
_WIDE_CHARACTER = re.compile(f"[{CJK}]")


class _Signs(NamedTuple):
    """Of a till."""

    number: int
    settled: bool
    """It shows a means of payment with its amount."""
    timed: bool


def receipt_confidence(document: Document, general: Analysis) -> float | None:
    """None if it is something else, or a receipt laid out like an invoice, which the general reading serves."""
    if not document.amounts or len({line.page.number for line in document.lines}) > 1:
        return None
    if document.lines[0].page.kind == "sheet" or (width := _width(document)) > WIDEST:
        return None
    titles = [title for title in titles_of(document) if title.score >= MIN_TITLE]
    signs = _signs_in(document, titles, width)
    if signs.number < _signs_needed(signs, document, general, width):
        return None
    kinds = {_kind_of(title) for title in titles if title.score >= 1}
    if signs.timed and signs.number == 1 and "invoice" in kinds and _is_office_paper(document, general):
        return None  # programs that make invoices print the time too
    if "credit_note" in kinds or (kinds and kinds.isdisjoint(PAYABLE_TYPES) and not signs.settled):
        return None
    if _is_reversed(document) or not kinds <= set(PAYABLE_TYPES) | {"purchase_order", "other"}:
        return UNSURE
    return SURE if signs.number > 1 else LIKELY if titles or signs.settled else UNSURE


def _signs_in(document: Document, titles: list[Title], width: float) -> _Signs:
    settled = _shows_payment(document, _MEANS_OF_PAYMENT)
    timed = any(CLOCK.search(phrase.text) for phrase in document.phrases if phrase.coded)
    on_a_roll = width <= NARROW_ROLL and document.lines[0].page.kind == "scan"
    paid = settled or (on_a_roll and _shows_payment(document, concepts("paid")))
    named = any(title.concept == "receipt" for title in titles)
    in_cash = {"tendered", "change"} <= document.concepts
    return _Signs(sum((paid, timed, named, in_cash, "till" in document.concepts)), settled, timed)


def _signs_needed(signs: _Signs, document: Document, general: Analysis, width: float) -> int:
    """One, and one more for each way in which it is like an invoice."""
    found, wide = document.concepts, width > ROLL_WIDTH
    addressed = "buyer" in found and _is_sure(general, "buyer_name") and not signs.timed and "change" not in found
    on_account = addressed or _is_sure(general, "due_date") or _is_sure(general, "iban")
    return 1 + sum((wide, (wide or on_account) and not signs.settled, on_account and not signs.timed))


def _is_office_paper(document: Document, general: Analysis) -> bool:
    page = document.lines[0].page
    return page.kind == "text" or (page.height < TALLEST_SHEET * page.width and _is_sure(general, "buyer_name"))


def _is_sure(general: Analysis, name: str) -> bool:
    return name in general.fields and general.fields[name].confidence >= WELL_READ


def _kind_of(title: Title) -> str:
    """One form may serve as `Invoice / Credit note`; the sign of its total then says which it is."""
    either = title.concept == "credit_note" and "invoice" in title.phrase.concepts and "/" in title.phrase.text
    return "invoice" if either else TYPE_OF_CONCEPT[title.concept]


def _width(document: Document) -> float:
    """Of the printed column, in characters."""
    phrases = [phrase for phrase in document.phrases if len(phrase.text) > 3] or document.phrases
    pitch = median((each.x1 - each.x0) / (len(each.text) + len(_WIDE_CHARACTER.findall(each.text))) for each in phrases)
    return (max(each.x1 for each in phrases) - min(each.x0 for each in phrases)) / max(pitch, 1e-6)


def _shows_payment(document: Document, means: Concepts) -> bool:
    """A means of payment with an amount beside or under it. Terms of payment are sentences."""
    return any(
        line.concepts & means
        and sum(phrase.unknown for phrase in line.phrases) < 3
        and any(document.money_on(row) for row in line.siblings[line.index : line.index + 2])
        for line in document.lines
    )


def _is_reversed(document: Document) -> bool:
    """A slip for a refund or a cancelled sale. Small print about refunds is longer than its heading."""
    return any(
        "reversal" in line.concepts
        and not any(phrase.unknown for phrase in line.phrases)
        and line.concepts <= {"reversal", "receipt", "invoice", "total", "amount", "card", "tendered", "due"}
        and all(amount.value for amount in document.money_on(line))
        for line in document.lines
    )
