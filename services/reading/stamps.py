"""A stamp, a watermark or a status which says that a bill is not to be paid."""

from services.domain.analysis import Reason
from services.reading.page.document import Document
from services.reading.page.labels import concepts
from services.reading.page.layout import Line
from services.reading.page.tokens import tokenise

MAX_BESIDE_A_STAMP = 3

_IN_A_STAMP = concepts("void reversal filler invoice credit_note document total grand")
"""The last two come with the words `this invoice`."""


def voided(document: Document) -> list[Reason]:
    """On the first page."""
    page = document.first_page
    marks = (each for each in document.phrases if "void" in each.concepts and each.line.page is page)
    texts = [*page.watermarks, *(each.text for each in marks if not _is_in_a_table(each.line, document))]
    stamp = next(filter(_says_only_that, texts), None)
    if not stamp:
        return []
    return [Reason(code="marked_void", message=f"The document is marked “{stamp}”. Check that it is to be paid.")]


def _is_in_a_table(line: Line, document: Document) -> bool:
    """Beside an amount it is about one item or payment, and among headings it counts items."""
    return document.is_priced(line) or (len(line.phrases) > MAX_BESIDE_A_STAMP and "description" in line.concepts)


def _says_only_that(text: str) -> bool:
    meanings = [token.concepts for token in tokenise(text) if token.kind in ("word", "code")]
    return any("void" in each for each in meanings) and all(each and each <= _IN_A_STAMP for each in meanings)
