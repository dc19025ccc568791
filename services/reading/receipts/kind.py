"""Whether a document is a till receipt. Its title says little: many are headed "tax invoice", and many not at all."""

import re
from statistics import median

from services.domain.analysis import Analysis
from services.reading.classification import LIKELY, MIN_TITLE, SURE, TYPE_OF_CONCEPT, UNSURE, titles_of
from services.reading.page.document import Document
from services.values.text import CJK

CLOCK = re.compile(r"(?<![\d:])(?:[01]?\d|2[0-3]) ?[:時] ?[0-5]\d(?!\d)|(?<=\d{2})[0-2]\d:[0-5]\d")
ROLL_WIDTH = 66  # characters; a sheet of paper takes 80 or more
WIDEST = 76
_WIDE_CHARACTER = re.compile(f"[{CJK}]")


def receipt_confidence(document: Document, general: Analysis) -> float | None:
    """None if it is something else, or a receipt laid out like an invoice, which the general reading serves."""
    if not document.amounts or len({line.page.number for line in document.lines}) > 1:
        return None
    if document.lines[0].page.kind == "sheet" or (width := _width(document)) > WIDEST:
        return None
    if not general.payable and general.type_confidence >= LIKELY and general.document_type != "other":
        return None
    found = document.concepts
    settled = _shows_payment(document)
    timed = any(CLOCK.search(phrase.text) for phrase in document.phrases if phrase.coded)
    titles = [title for title in titles_of(document) if title.score >= MIN_TITLE]
    named = any(title.concept == "receipt" for title in titles)
    signs = settled + timed + named + ("till" in found) + ({"tendered", "change"} <= found)
    on_account = "due_date" in general.fields or "iban" in general.fields or "buyer_name" in general.fields
    if signs < 1 + (width > ROLL_WIDTH) + on_account + (width > ROLL_WIDTH and not settled):
        return None
    kinds = {TYPE_OF_CONCEPT[title.concept] for title in titles if title.score >= 1}
    if general.document_type == "credit_note" and "invoice" not in kinds and "credit_note" in kinds:
        return None
    if _is_reversed(document) or (kinds and not kinds & {"invoice", "receipt"} and not settled):
        return UNSURE
    return SURE if signs > 1 else LIKELY if titles or settled else UNSURE


def _width(document: Document) -> float:
    """Of the printed column, in characters."""
    phrases = [phrase for phrase in document.phrases if len(phrase.text) > 3] or document.phrases
    pitch = median((each.x1 - each.x0) / (len(each.text) + len(_WIDE_CHARACTER.findall(each.text))) for each in phrases)
    return (max(each.x1 for each in phrases) - min(each.x0 for each in phrases)) / max(pitch, 1e-6)


def _shows_payment(document: Document) -> bool:
    return any(line.concepts & {"tendered", "change", "card"} and document.money_on(line) for line in document.amounts)


def _is_reversed(document: Document) -> bool:
    """A slip for a refund or a cancelled sale. Small print about refunds is longer than its heading."""
    return any(
        "reversal" in line.concepts
        and not any(phrase.unknown for phrase in line.phrases)
        and line.concepts <= {"reversal", "receipt", "invoice", "total", "amount", "card", "tendered", "due"}
        and all(amount.value for amount in document.money_on(line))
        for line in document.lines
    )
