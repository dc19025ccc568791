"""What a classification is made from, and what it gives."""

from typing import NamedTuple

from services.reading.page.layout import Phrase

SURE = 0.97
LIKELY = 0.86
UNSURE = 0.6
MIN_TITLE = 0.5
MIN_MENTION = 0.3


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
    priced: bool
    lists_invoices: bool
