"""The type of a document that has no clear title, by what else it says."""

import re

from services.reading.classification.outcome import LIKELY, MIN_MENTION, UNSURE, Classification, Signs
from services.reading.classification.titles import KINDS, TYPE_OF_CONCEPT, Title
from services.reading.page.document import Document
from services.reading.page.labels import concepts
from services.reading.page.layout import Phrase

_OF_A_BILL = (KINDS - {"receipt"}) | {"due", "terms"}
_LAST_DIGITS = re.compile(r"(?<![\d.,/-])\d{4}\)?$")
_OF_PAYING = concepts("iban bank account holder paid card due")


def is_a_numbered_order(document: Document, titles: list[Title], signs: Signs) -> bool:
    """`Purchase order 17` opens the page, or stands alone in capitals, and nothing on the page asks for money."""
    if not titles or titles[0].concept != "order" or "unbilled" not in (phrase := titles[0].phrase).concepts:
        return False
    heads = phrase.line is document.lines[0] or (
        len(phrase.line.phrases) == 1 and phrase.text_of(phrase.tokens[0]).isupper()
    )
    cites = phrase.unknown or phrase.concepts & {"your", "buyer"} or ":" in phrase.text
    billed = signs.due or document.concepts & _OF_PAYING or any(each.score >= MIN_MENTION for each in titles[1:])
    return heads and titles[0].score < 0.75 and not cites and not billed


def untitled(document: Document, titles: list[Title], signs: Signs) -> Classification:
    found = document.concepts
    if "clause" in found and not signs.due:
        return Classification("contract", UNSURE if signs.total else LIKELY)
    if "ledger" in found and not signs.taxed:
        return Classification("statement", UNSURE if signs.due else LIKELY)
    if not signs.total:
        readable = document.language is not None and len(document.lines) > 2
        return Classification("other", LIKELY if readable and not signs.priced and "invoice" not in found else UNSURE)
    if "receipt" in found and found & {"card", "paid"} and found.isdisjoint(_OF_A_BILL) and not signs.negative:
        return Classification("receipt", LIKELY)
    mentions = [title for title in titles if title.score >= MIN_MENTION]
    named = [title for title in mentions if not title.phrase.text.endswith(".")] or mentions
    if named and all(each.concept != "invoice" for each in named):
        best = named[0]
        if best.concept in ("quote", "other_document") or not signs.due:
            sure = best.concept == "quote" and not signs.due and _is_its_own_number(best.phrase, document)
            return Classification(TYPE_OF_CONCEPT[best.concept], LIKELY if sure else UNSURE, best.phrase)
    if (found & {"tendered", "change"} or names_a_card(document)) and "invoice" not in found:
        return Classification("receipt", UNSURE)
    return Classification("credit_note" if signs.negative else "invoice", UNSURE)


def _is_its_own_number(label: Phrase, document: Document) -> bool:
    """A quote's number on a line of its own, or on a page that expires and never falls due."""
    expires = "period" in document.concepts and document.concepts.isdisjoint({"due", "iban", "paid"})
    return not label.unknown and (len(label.line.phrases) == 1 or (expires and "number" in label.concepts))


def names_a_card(document: Document) -> bool:
    """One card by its last digits, rather than the kinds that are accepted."""
    return any("card" in each.concepts and _LAST_DIGITS.search(each.text) for each in document.phrases)
