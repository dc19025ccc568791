"""Whether a document is of one of the user's own types and, if so, its analysis as such."""

from collections.abc import Mapping
from typing import NamedTuple

from services import reading
from services.doctypes.fields import Fields, Form
from services.doctypes.schema import TypeSchema
from services.domain.analysis import PAYABLE_TYPES, Analysis, Conventions
from services.domain.pages import Content
from services.reading.classification import MIN_TITLE, SURE, TYPE_OF_CONCEPT, UNSURE, titles_of
from services.reading.page.captions import captions, wording
from services.reading.page.document import Document
from services.reading.page.layout import Phrase

LARGE = 1.15
"""In sizes of ordinary type."""
TOP_LINES = 6
FEWEST_FIELDS = 3


class _Match(NamedTuple):
    confidence: float
    name: str
    fields: Fields
    conventions: Conventions


def read_as_own_type(content: Content, general: Analysis, types: Mapping[str, TypeSchema]) -> Analysis | None:
    """None if no type fits, and the general reading stands."""
    if not types or content.einvoice or not (document := Document.of(content.pages)).lines:
        return None
    found = (_match(document, general, name, schema) for name, schema in types.items())
    matches = sorted(filter(None, found), key=lambda match: (-match.confidence, -len(match.fields.values)))
    if not matches:
        return None
    best, *others = matches
    analysis = Analysis(
        document_type=best.name,
        confidence=0,
        type_confidence=UNSURE if others and others[0].confidence == best.confidence else best.confidence,
        fields=best.fields.values,
        language=general.language,
        conventions=best.conventions,
        findings=best.fields.findings + [finding for finding in general.findings if finding.field is None],
    )
    analysis.confidence = reading.overall_confidence(analysis, types[best.name].required)
    analysis.summary = reading.summarise(analysis)
    return analysis


def _match(document: Document, general: Analysis, name: str, schema: TypeSchema) -> _Match | None:
    """An invoice that cites a claim must stay an invoice, or it would never be paid."""
    title, exact = _title(document, schema.titles or [name])
    payable = [
        each.phrase
        for each in titles_of(document)
        if TYPE_OF_CONCEPT[each.concept] in PAYABLE_TYPES and each.score >= MIN_TITLE and each.phrase is not title
    ]
    if general.payable and payable and (not title or payable[0].size >= title.size):
        return None
    order = schema.date_order or general.conventions.date_order
    conventions = Conventions(decimal_mark=document.decimal_mark, date_order=order)
    fields = Form(document, schema, conventions).read()
    telling = schema.required or tuple(schema.fields)
    filled = sum(field in fields.values for field in telling) / len(telling)
    if title:
        sure = (exact or filled >= 0.5) and not (general.payable and payable)
        return _Match(SURE if sure else UNSURE, name, fields, conventions)
    return _Match(UNSURE, name, fields, conventions) if filled == 1 and len(fields.values) >= FEWEST_FIELDS else None


def _title(document: Document, titles: list[str]) -> tuple[Phrase | None, bool]:
    """The heading on the first page that holds one of the titles, and whether it says nothing else."""
    first = [phrase for phrase in document.phrases if phrase.line.page is document.lines[0].page]
    large = [phrase for phrase in first if phrase.size >= LARGE * document.body_size]
    keys = set(map(wording, titles))
    for phrase in large + [phrase for phrase in first if phrase.line.index < TOP_LINES and ":" not in phrase.text]:
        if wording(phrase.text) in keys:
            return phrase, True
    within = (caption.span.phrase for title in titles for caption in captions(large, title, anywhere=True))
    return next(within, None), False
