"""Whether the real title is one that we cannot read, so that a mere mention of some kind stood in for it."""

from collections.abc import Iterable

from services.domain.analysis import PAYABLE_TYPES
from services.reading.classification.outcome import Classification, Signs
from services.reading.classification.titles import KINDS, is_a_label
from services.reading.page.document import Document
from services.reading.page.layout import Phrase
from services.values.names import may_hold_a_form
from services.values.text import squeeze

HEADING_TYPE = 1.3
"""Against ordinary type."""
HEAD = 0.4
"""As a fraction of the page's height."""
MAX_WORDS = 2
MIN_LETTERS = 4

_OF_OTHER_HEADINGS = KINDS | {"details", "price", "payment", "bank"}


def misses_its_title(document: Document, kind: Classification, signs: Signs, names: Iterable[str]) -> bool:
    """A credit note under an unknown heading still cites an invoice. `names` are the parties', which may be large."""
    least = HEADING_TYPE * document.body_size
    if not signs.total or (kind.title and not _may_be_cited(kind.title, least, kind.document_type, signs)):
        return False
    if kind.document_type == "invoice" and kind.title and _is_its_own_label(kind.title, document):
        return False
    page, parties = document.first_page, [squeeze(name) for name in names]
    head = (each for each in document.phrases if each.line.page is page and each.y0 < HEAD * page.height)
    return any(each.size >= least and _is_unexplained(each, parties) for each in head)


def _may_be_cited(title: Phrase, large: float, document_type: str, signs: Signs) -> bool:
    """`Payment advice` also heads the stub of an invoice, which shows by its tax."""
    return title.size < large and is_a_label(title) if document_type in PAYABLE_TYPES else signs.taxed


def _is_its_own_label(title: Phrase, document: Document) -> bool:
    """It opens the page, or the page has a due date. The large word is then a brand."""
    return title.line is document.lines[0] or any(each.concepts == {"due", "date"} for each in document.phrases)


def _is_unexplained(heading: Phrase, parties: list[str]) -> bool:
    if not 0 < heading.unknown <= MAX_WORDS or heading.concepts & _OF_OTHER_HEADINGS or heading.words[0].ocr:
        return False
    if not heading.text[0].isupper() or may_hold_a_form(heading.text) or "greeting" in heading.tokens[0].concepts:
        return False
    words = (squeeze(heading.text_of(token)) for token in heading.tokens if token.kind == "word" and not token.concepts)
    return all(len(word) >= MIN_LETTERS and all(word not in party for party in parties) for word in words)
