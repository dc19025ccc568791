"""What a cell means as a heading or a label, in the reader's concepts."""

import re

from services.reading.page.tokens import tokenise

LONGEST_HEADING = 40
WORD_BREAK = re.compile(r"_|(?<=[a-z])(?=[A-Z])")
NAMES_A_DOCUMENT = {"invoice", "credit_note", "receipt"}
OF_AN_ITEM = {"description", "item", "quantity", "price", "unit"}
OF_MONEY = {"amount", "total", "subtotal", "net", "gross", "tax", "discount", "charge", "balance"}
OF_THE_WHOLE = {"invoice", "grand", "subtotal", "due", "balance", "tax", "discount", "charge"}

Meaning = set[str]


def in_words(heading: str) -> str:
    """Programs write `invoice_date` and `InvoiceDate`, but `MwSt` is a word as it stands."""
    is_known = " " not in heading and "_" not in heading and _concepts(heading)
    return heading if is_known else WORD_BREAK.sub(" ", heading)


def meaning_of(heading: str) -> Meaning:
    return _concepts(in_words(heading[:LONGEST_HEADING]))


def is_document_number(meaning: Meaning) -> bool:
    return bool(meaning & NAMES_A_DOCUMENT) and ("number" in meaning or len(meaning) == 1)


def is_of_an_item(meaning: Meaning) -> bool:
    return bool(meaning & OF_AN_ITEM) or meaning == {"rate"}


def is_a_lines_amount(meaning: Meaning) -> bool:
    return bool(meaning & OF_MONEY) and not meaning & OF_THE_WHOLE


def _concepts(text: str) -> Meaning:
    return {concept for token in tokenise(text) for concept in token.concepts}
