"""How a page looks in the one respect that a substitution depends on, as a digest."""

from hashlib import blake2b

from services.domain.analysis import Analysis
from services.reading.classification import TYPE_OF_CONCEPT
from services.reading.page.captions import wording
from services.reading.page.document import Document

HEADING = 0.3
"""Of the first page."""


def look_of(field: str, document: Document, reading: Analysis) -> str:
    traits = _currency_marks(document, reading) if field == "currency" else _heading(document, reading)
    return blake2b("|".join(sorted(traits)).encode(), digest_size=8).hexdigest()


def _currency_marks(document: Document, reading: Analysis) -> set[str]:
    """With the reader's confidence, which rises when the page names its currency."""
    marks = {amount.printed.mark for row in document.amounts.values() for amount in row if amount.printed.mark}
    currency = reading.fields.get("currency")
    return {*marks, str(currency and currency.confidence)}


def _heading(document: Document, reading: Analysis) -> set[str]:
    """Every word of it, since the title that tells an invoice from a quote may be in a language we do not know."""
    rows = [item.evidence.box[1] for item in reading.line_items if item.evidence and item.evidence.box]
    page = document.lines[0].page
    end = min([HEADING, *rows[:1]]) * page.height
    dated = {date.phrase for dates in document.dates.values() for date in dates}
    heading = (phrase for phrase in document.phrases if phrase.line.page is page and phrase.y1 <= end)
    words = {wording(phrase.text) for phrase in heading if phrase not in dated}
    return words | (document.concepts & TYPE_OF_CONCEPT.keys())
