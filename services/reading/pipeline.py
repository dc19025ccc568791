"""From a file's content to its analysis."""

from collections.abc import Callable

from services.domain.analysis import REQUIRED_FIELDS, Analysis, Reason
from services.domain.hints import Hints
from services.domain.pages import Content
from services.reading.boundaries import Part, split
from services.reading.general import read_layout
from services.reading.hidden_text import hidden_text
from services.reading.hybrid import complete, xml_mismatches
from services.reading.korean import read_korean
from services.reading.misreadings import doubt_misreadings
from services.reading.page.document import Document
from services.reading.parties.roles import TRUSTED
from services.reading.parties.stand_ins import has_unread_pictures
from services.reading.receipts import read_receipt
from services.reading.stamps import voided
from services.reading.summary import summarise

Specialist = Callable[[Document, Analysis, Hints], Analysis | None]
"""Gets the general reading and returns a better one, or None if the document is not of its kind."""

SPECIALISTS: tuple[Specialist, ...] = (read_korean, read_receipt)
"""Tried in order; the first to answer wins."""

MIN_OPTIONAL_CONFIDENCE = 0.8
_KEPT_IN_DOUBT = ("iban",)
"""A doubtful account must reach a person: left out, it would slip past the check for a changed one."""


def read(content: Content, hints: Hints) -> Analysis:
    whole = Document.of(content.pages, hints.conventions.decimal_mark)
    parts, document = split(whole)
    analysis = _read_pages(document, hints)
    if content.einvoice:
        seen, analysis = analysis, content.einvoice.model_copy(deep=True)
        analysis.findings += xml_mismatches(analysis, seen, whole)
        complete(analysis, seen)
        analysis.language, analysis.conventions = analysis.language or seen.language, seen.conventions
    if any(part.sure or not content.einvoice for part in parts[1:]):
        analysis.findings.append(_several_documents(parts))
    if document.lines and analysis.document_type in ("invoice", "credit_note"):
        analysis.findings += voided(document)
    analysis.findings += _unread_logo(analysis, content)
    analysis.findings += [*content.findings, *hidden_text(content.pages, whole)]
    analysis.confidence = overall_confidence(analysis)
    analysis.summary = summarise(analysis)
    return analysis


def overall_confidence(analysis: Analysis, required: tuple[str, ...] = ()) -> float:
    """The lowest confidence among the type and the fields that it requires: `required`, if it is the user's own."""
    fields = (analysis.fields.get(name) for name in REQUIRED_FIELDS.get(analysis.document_type, required))
    return min([analysis.type_confidence, *(field.confidence if field else 0.0 for field in fields)])


def _read_pages(document: Document, hints: Hints) -> Analysis:
    if not document.lines:
        return Analysis(document_type="other", confidence=0.0, type_confidence=0.0)
    general = read_layout(document, hints)
    analysis = next(filter(None, (specialist(document, general, hints) for specialist in SPECIALISTS)), general)
    doubt_misreadings(analysis, hints.conventions)
    return _without_doubtful_options(analysis)


def _without_doubtful_options(analysis: Analysis) -> Analysis:
    """An optional field is better empty than wrong."""
    kept = REQUIRED_FIELDS.get(analysis.document_type, ()) + _KEPT_IN_DOUBT * analysis.payable
    if analysis.type_confidence < MIN_OPTIONAL_CONFIDENCE:
        kept = (*kept, *REQUIRED_FIELDS["invoice"])
    analysis.fields = {
        name: field
        for name, field in analysis.fields.items()
        if name in kept or field.confidence >= MIN_OPTIONAL_CONFIDENCE
    }
    analysis.findings = [each for each in analysis.findings if each.field is None or each.field in analysis.fields]
    return analysis


def _unread_logo(analysis: Analysis, content: Content) -> list[Reason]:
    vendor = analysis.fields.get("vendor_name")
    if (
        not analysis.payable
        or (vendor and vendor.confidence >= TRUSTED)
        or not any(map(has_unread_pictures, content.pages[:1]))
    ):
        return []
    message = "The vendor's name may be in a picture, and pictures inside Word and Excel files are not read."
    return [Reason(code="unread_picture", field="vendor_name", message=message)]


def _several_documents(parts: list[Part]) -> Reason:
    pages = ", ".join(str(part.first) for part in parts[:10]) + (", …" if len(parts) > 10 else "")
    holds = "holds" if all(part.sure for part in parts) else "seems to hold"
    message = f"The file {holds} {len(parts)} documents, starting on pages {pages}. Only the first was read."
    first_pages = ",".join(str(part.first) for part in parts)
    return Reason(code="multiple_documents", message=message, details={"first_pages": first_pages})
