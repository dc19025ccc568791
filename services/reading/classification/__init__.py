"""What kind of document this is. A title decides; the rest of the page must not contradict it."""

from services.reading.classification.outcome import LIKELY, MIN_TITLE, SURE, UNSURE, Signs
from services.reading.classification.titles import TYPE_OF_CONCEPT, Title, titles_of
from services.reading.classification.unread import misses_its_title
from services.reading.classification.verdict import classify, lists_invoices

__all__ = [
    "LIKELY", "MIN_TITLE", "SURE", "TYPE_OF_CONCEPT", "UNSURE", "Signs", "Title", "classify", "lists_invoices",
    "misses_its_title", "titles_of",
]  # fmt: skip
