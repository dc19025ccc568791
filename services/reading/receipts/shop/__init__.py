"""The shop's name: among the first rows, above its address. Where a brand and a company stand there, the company."""

import re

from services.domain.analysis import FieldValue
from services.domain.policy import Company
from services.reading.page.candidates import Candidate, alternatives, joint_certainty
from services.reading.page.document import Document
from services.reading.page.spans import Span, evidence_of
from services.reading.receipts.shop.choice import Choice
from services.reading.receipts.shop.head import head_of
from services.reading.receipts.shop.names import Name
from services.reading.receipts.shop.words import own_words
from services.values.names import name_key

REGISTERED, UNOPPOSED, DOUBTFUL = 0.96, 0.88, 0.6


def read_shop(document: Document, company: Company, general: FieldValue | None) -> FieldValue | None:
    """`general` is the vendor of the general reading. It knows digital layouts better, and till rolls worse."""
    head, own = head_of(document), {name_key(name) for name in company.names}
    names = [name for name in head.names if name_key(name.text) not in own]
    if not names:
        return _offered(general) if general and general.source == "ocr" else general
    choice = Choice(head._replace(names=names), document)
    best = choice.best
    if general and general.source == "layout" and general.value == best.text and not (choice.is_sure or choice.rivals):
        return general
    confidence = DOUBTFUL if not choice.is_sure else REGISTERED if best.registered else UNOPPOSED
    certainty = joint_certainty([_weakest_part(name) for name in names if name.text == best.text])
    field = best.spans[0].field(best.text, min(confidence, certainty))
    field.evidence = evidence_of(best.text, [word for span in best.spans for word in span.words], best.spans[0].line)
    field.alternatives = alternatives(
        [Candidate(name.text, name.spans[0], choice.score(name)) for name in choice.rivals]
    )
    return field


def _offered(field: FieldValue) -> FieldValue:
    return field.model_copy(update={"confidence": min(field.confidence, DOUBTFUL)})


def _weakest_part(name: Name) -> Span:
    """Letters that spell a trade or a legal form vouch for themselves."""
    parts = [
        Span(span.phrase, span.start + word.start(), span.start + word.end())
        for span in name.spans
        for word in re.finditer(r"[^\W_]+", own_words(span.text))
    ]
    return min(parts or name.spans, key=lambda span: span.certainty)
