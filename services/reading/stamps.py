"""A stamp or a status which says that a bill is not to be paid."""

from services.domain.analysis import Reason
from services.reading.page.document import Document
from services.reading.page.labels import concepts

_IN_A_STAMP = concepts("void reversal filler invoice credit_note document total grand")


def voided(document: Document) -> list[Reason]:
    """On the first page, and not beside an amount, where it is about one item or payment."""
    if "void" not in document.concepts:
        return []
    marks = (each for each in document.phrases if "void" in each.concepts and each.line.page is document.first_page)
    stamps = (each for each in marks if not (each.unknown or each.coded) and each.concepts <= _IN_A_STAMP)
    stamp = next((each for each in stamps if not document.is_priced(each.line)), None)
    if not stamp:
        return []
    return [Reason(code="marked_void", message=f"The document is marked “{stamp.text}”. Check that it is to be paid.")]
