"""The number of the order behind a document."""

from services.domain.analysis import FieldValue
from services.reading.page.candidates import Candidate, decide
from services.reading.page.codes import Code
from services.reading.page.document import Document
from services.reading.references.meanings import ORDER_NUMBER
from services.reading.references.shapes import plausibility


def read_order_number(document: Document, codes: list[Code]) -> FieldValue | None:
    if "order" not in document.concepts:
        return None
    rated = ((span, ORDER_NUMBER.score(labels)) for span, labels in codes)
    return decide([Candidate(span.text, span, score * plausibility(document, span)) for span, score in rated if score])
