"""The type that the titles and the rest of the page agree on, and how sure that is."""

from typing import NamedTuple

from services.domain.analysis import PAYABLE_TYPES
from services.reading.classification.titles import KINDS, NEVER_CITED, OFTEN_CITED, TYPE_OF_CONCEPT, Title
from services.reading.page.document import Document
from services.reading.page.layout import Line, Phrase

_OF_A_BILL = (KINDS - {"receipt"}) | {"due", "terms"}

SURE = 0.97
LIKELY = 0.86
UNSURE = 0.6
MIN_TITLE = 0.5
SAFE_MARGIN = 0.25
MIN_MENTION = 0.3
CREDIT_NOTE_CODE = 381


class Classification(NamedTuple):
    document_type: str
    confidence: float
    title: Phrase | None = None


class Signs(NamedTuple):
    """What the rest of the reading found."""

    total: bool
    negative: bool
    taxed: bool
    due: bool
    lists_invoices: bool


def lists_invoices(document: Document) -> bool:
    """As a statement of account does, each with its date and amount."""
    return sum("invoice" in line.concepts and bool(document.money_on(line)) for line in document.dates) > 1


def classify(document: Document, titles: list[Title], signs: Signs) -> Classification:
    if not titles or titles[0].score < MIN_TITLE:
        return _untitled(document, titles, signs)
    if signs.lists_invoices and not signs.taxed and titles[0].concept == "statement" and titles[0].score >= 1:
        return Classification("statement", LIKELY, titles[0].phrase)
    title = titles[0]
    document_type = TYPE_OF_CONCEPT[title.concept]
    if _serves_as_either(title):
        if title.concept == "receipt":
            first = next(token for token in title.phrase.tokens if token.concepts & {"invoice", "receipt"})
            document_type = "invoice" if "invoice" in first.concepts else "receipt"
        elif not signs.negative:
            return Classification("invoice", UNSURE, title.phrase)
    rivals = [other for other in titles[1:] if _contradicts(other, title, signs)]
    margin = title.score - rivals[0].score if rivals else 1.0
    confidence = UNSURE if margin < SAFE_MARGIN else SURE if title.score >= 1 else LIKELY
    if document_type in ("invoice", "receipt") and signs.negative:
        said_so = any(other.concept in ("corrective", "credit_note") for other in titles)
        return Classification("credit_note", LIKELY if said_so else UNSURE, title.phrase)
    if document_type == "invoice" and "dunning" in document.concepts:
        return Classification("other" if title.score < 1 else "invoice", UNSURE, title.phrase)
    if document_type in PAYABLE_TYPES:
        doubted = title.concept == "corrective" or _may_be_another_kind(document, document_type, titles, signs)
    else:
        doubted = _may_be_a_bill(document, document_type, titles, signs)
    return Classification(document_type, UNSURE if doubted else confidence, title.phrase)


def _serves_as_either(title: Title) -> bool:
    """One form may be headed `Invoice / Credit note` or `Invoice / Receipt`."""
    phrase = title.phrase
    both = title.concept in ("credit_note", "quote", "receipt") and "invoice" in phrase.concepts
    return both and "/" in phrase.text and not phrase.coded and not phrase.concepts & {"previous", "about"}


def _contradicts(other: Title, title: Title, signs: Signs) -> bool:
    one, two = TYPE_OF_CONCEPT[title.concept], TYPE_OF_CONCEPT[other.concept]
    if one == two or (one not in PAYABLE_TYPES and two not in PAYABLE_TYPES):
        return False
    cited = other.concept in OFTEN_CITED and other.phrase.coded and "your" in other.phrase.concepts
    a_label = other.concept == "order" and other.score <= MIN_TITLE and signs.due and other.phrase.right() is not None
    if one in PAYABLE_TYPES and (cited or a_label):
        return False
    if {one, two} == {"invoice", "credit_note"} and signs.negative:
        return False
    may_cite = one in PAYABLE_TYPES or ("unbilled" in title.phrase.concepts and title.score >= 1)
    return not (may_cite and other.concept == "invoice" and "number" in other.phrase.concepts)


def _may_be_another_kind(document: Document, document_type: str, titles: list[Title], signs: Signs) -> bool:
    """For a document whose title is a payable one."""
    warned = any(other.concept in NEVER_CITED and other.score >= MIN_TITLE for other in titles)
    like_a_statement = "ledger" in document.concepts or (signs.lists_invoices and not signs.taxed)
    coded_as_a_credit = document_type == "invoice" and any(map(_gives_the_credit_code, document.amounts))
    self_billed = document_type == "credit_note" and "self_billed" in document.concepts and not signs.negative
    return warned or self_billed or coded_as_a_credit or (titles[0].score < 1 and like_a_statement)


def _may_be_a_bill(document: Document, document_type: str, titles: list[Title], signs: Signs) -> bool:
    """For a document whose title is not a payable one."""
    title = titles[0]
    invoiced = any(other.concept in ("invoice", "receipt") and other.score >= MIN_TITLE for other in titles)
    if title.concept == "quote" and not (signs.due and invoiced):
        billed = any(other.concept in ("invoice", "receipt") and other.score >= MIN_MENTION for other in titles)
        plain = not (title.phrase.unknown or signs.due or billed or "paid" in document.concepts)
        return title.score < (MIN_TITLE if plain else 0.8)
    if title.concept in NEVER_CITED or title.concept == "quote":
        return title.score < 1
    if "unbilled" in title.phrase.concepts and title.score >= 0.75 and not title.phrase.unknown:
        cites = title.score >= 1 and (document_type == "other" or not signs.total)  # as a remittance advice does
        return invoiced and not cites
    # Bills from utilities and shops are often headed `Statement` or `Order`.
    settled = bool(document.concepts & {"card", "tendered", "paid"}) and signs.taxed
    charged = signs.taxed and document_type in ("statement", "other", "contract")
    return invoiced or (signs.total and (signs.due or settled or charged or title.score < 0.75))


def _gives_the_credit_code(line: Line) -> bool:
    """Viewers of e-invoices print the type as its code in UNTDID 1001."""
    about_the_type = line.concepts & {"invoice", "document"} and "number" not in line.concepts
    return bool(about_the_type) and line.text.endswith(f": {CREDIT_NOTE_CODE}")


def _untitled(document: Document, titles: list[Title], signs: Signs) -> Classification:
    found = document.concepts
    if "clause" in found and not signs.due:
        return Classification("contract", UNSURE if signs.total else LIKELY)
    if "ledger" in found and not signs.taxed:
        return Classification("statement", UNSURE if signs.due else LIKELY)
    if not signs.total:
        priced = any(map(document.money_on, document.amounts))
        readable = document.language is not None and len(document.lines) > 2
        return Classification("other", LIKELY if readable and not priced and "invoice" not in found else UNSURE)
    if "receipt" in found and found & {"card", "paid"} and found.isdisjoint(_OF_A_BILL) and not signs.negative:
        return Classification("receipt", LIKELY)
    mentions = [title for title in titles if title.score >= MIN_MENTION]
    named = [title for title in mentions if not title.phrase.text.endswith(".")] or mentions
    if named and all(each.concept != "invoice" for each in named):
        best = named[0]
        if best.concept in ("quote", "other_document") or not signs.due:
            sure = best.concept == "quote" and not signs.due and _is_its_own_number(best.phrase, document)
            return Classification(TYPE_OF_CONCEPT[best.concept], LIKELY if sure else UNSURE, best.phrase)
    if found & {"tendered", "change"} and "invoice" not in found:
        return Classification("receipt", UNSURE)
    return Classification("credit_note" if signs.negative else "invoice", UNSURE)


def _is_its_own_number(label: Phrase, document: Document) -> bool:
    """A quote's number on a line of its own, or on a page that expires and never falls due."""
    expires = "period" in document.concepts and document.concepts.isdisjoint({"due", "iban", "paid"})
    return not label.unknown and (len(label.line.phrases) == 1 or (expires and "number" in label.concepts))
