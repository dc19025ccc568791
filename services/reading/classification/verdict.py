"""The type that the titles and the rest of the page agree on, and how sure that is."""

from collections.abc import Iterator
from itertools import islice, pairwise

from services.domain.analysis import PAYABLE_TYPES
from services.reading.classification.outcome import LIKELY, MIN_MENTION, MIN_TITLE, SURE, UNSURE, Classification, Signs
from services.reading.classification.titles import (
    NEVER_CITED,
    OFTEN_CITED,
    TYPE_OF_CONCEPT,
    Title,
    is_about_a_payment,
    is_the_original,
    may_cite_its_kind,
)
from services.reading.classification.untitled import is_a_numbered_order, names_a_card, untitled
from services.reading.page.document import Document
from services.reading.page.labels import concepts
from services.reading.page.layout import Line

SAFE_MARGIN = 0.25
CREDIT_NOTE_CODE = 381

_UNDOES_AN_INVOICE = concepts("discount reversal previous")
"""In its title, as in `Invoice (credit)`, `Invoice refund` or `Overdue invoice`."""
_OF_A_CORRECTION = concepts("invoice corrective reversal previous order")
"""A `Gutschrift` that speaks of none of these may be what the law calls so: a self-billed invoice."""


def lists_invoices(document: Document) -> bool:
    """As a statement of account does, each with its date and amount."""
    listed = [line for line in document.dates if document.money_on(line)]
    return sum("invoice" in line.concepts for line in listed) > 1 or any(map(_heads_invoices, _headers(listed)))


def _headers(rows: list[Line]) -> Iterator[Line]:
    """The lines over two or more such rows."""
    for first, second in pairwise(rows):
        if first.index and second.page is first.page and second.index == first.index + 1:
            yield first.siblings[first.index - 1]


def _heads_invoices(header: Line) -> bool:
    numbers = (each for each in header.phrases if each.concepts - {"number", "your"} == {"invoice"} and not each.coded)
    return any(sum(cell.coded for cell in islice(each.column_below(), 2)) == 2 for each in numbers)


def classify(document: Document, titles: list[Title], signs: Signs) -> Classification:
    kind = _by_its_titles(document, titles, signs)
    cites = any(each.phrase is kind.title and may_cite_its_kind(each) for each in titles)
    return kind._replace(confidence=min(kind.confidence, UNSURE)) if cites else kind


def _by_its_titles(document: Document, titles: list[Title], signs: Signs) -> Classification:
    if is_a_numbered_order(document, titles, signs):
        return Classification("purchase_order", LIKELY, titles[0].phrase)
    if not titles or titles[0].score < MIN_TITLE:
        return untitled(document, titles, signs)
    if signs.lists_invoices and (listing := _as_a_list(document, titles, signs)):
        return listing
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
        return _chasing(titles, signs)
    if document_type in PAYABLE_TYPES:
        doubted = title.concept == "corrective" or _may_be_another_kind(document, document_type, titles, signs)
    else:
        doubted = _may_be_a_bill(document, document_type, titles, signs)
    return Classification(document_type, UNSURE if doubted else confidence, title.phrase)


def _as_a_list(document: Document, titles: list[Title], signs: Signs) -> Classification | None:
    """`Invoice` then heads a column or names a row, unless it is set as a title."""
    title = titles[0]
    if signs.taxed or "dunning" in document.concepts:
        return None
    if title.concept == "statement" and title.score >= 1:
        return Classification("statement", LIKELY, title.phrase)
    in_a_row = len(title.phrase.line.phrases) > 2 and title.phrase.size <= document.body_size
    if title.concept != "invoice" or not in_a_row:
        return None
    other = next((each for each in titles if TYPE_OF_CONCEPT[each.concept] in ("statement", "other")), None)
    return Classification(TYPE_OF_CONCEPT[other.concept] if other else "other", UNSURE, other.phrase if other else None)


def _chasing(titles: list[Title], signs: Signs) -> Classification:
    """A letter that chases an invoice cites it prominently. It is surely a reminder if it says so, and has no tax."""
    title = titles[0]
    if title.score >= 1:
        return Classification("invoice", UNSURE, title.phrase)
    says_so = any(other.concept == "reminder" and other.score >= MIN_TITLE for other in titles)
    return Classification("other", LIKELY if says_so and not signs.taxed else UNSURE, title.phrase)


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
    if one == "receipt" and title.score < 1 and signs.due:
        return True  # two mentions, and no title
    may_cite = one in PAYABLE_TYPES or ("unbilled" in title.phrase.concepts and title.score >= 1)
    numbered = "number" in other.phrase.concepts or (one == "credit_note" and other.phrase.coded and other.score < 1)
    return not (may_cite and other.concept == "invoice" and numbered)


def _may_be_another_kind(document: Document, document_type: str, titles: list[Title], signs: Signs) -> bool:
    """For a document whose title is a payable one."""
    warned = any(other.concept in NEVER_CITED and other.score >= MIN_TITLE for other in titles)
    like_a_statement = "ledger" in document.concepts or (signs.lists_invoices and not signs.taxed)
    coded_as_a_credit = document_type == "invoice" and any(map(_gives_the_credit_code, document.amounts))
    may_be_a_sale = "self_billed" in document.concepts or "on_account" in titles[0].phrase.concepts
    may_be_a_sale |= document.language == "de" and document.concepts.isdisjoint(_OF_A_CORRECTION)
    no_refund = document_type == "credit_note" and may_be_a_sale and not signs.negative
    undone = not titles[0].phrase.concepts.isdisjoint(_UNDOES_AN_INVOICE) and not is_the_original(titles[0].phrase)
    qualified = document_type == "invoice" and (undone or is_about_a_payment(titles[0]))
    return warned or no_refund or coded_as_a_credit or qualified or (titles[0].score < 1 and like_a_statement)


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
        on_a_slip = title.phrase.y0 > title.phrase.line.page.height / 2  # the stub that goes back with the payment
        return on_a_slip or (invoiced and not cites)
    # Bills from utilities and shops are often headed `Statement` or `Order`.
    settled = bool(document.concepts & {"card", "tendered", "paid"}) and signs.taxed
    charged = signs.taxed and document_type in ("statement", "other", "contract")
    bought = document_type == "purchase_order" and ("paid" in document.concepts or names_a_card(document))
    return invoiced or bought or (signs.total and (signs.due or settled or charged or title.score < 0.75))


def _gives_the_credit_code(line: Line) -> bool:
    """Viewers of e-invoices print the type as its code in UNTDID 1001."""
    about_the_type = line.concepts & {"invoice", "document"} and "number" not in line.concepts
    return bool(about_the_type) and line.text.endswith(f": {CREDIT_NOTE_CODE}")
