"""Reads a document again with its vendor's lessons. They supply values, and the checks judge those like any other."""

from collections.abc import Sequence

from services import reading
from services.domain.analysis import Alternative, Analysis, FieldValue, LineItem
from services.domain.hints import Hints
from services.domain.lessons import Lessons, Place
from services.domain.pages import Content
from services.domain.policy import Policy
from services.learning.looks import look_of
from services.learning.places import Sheet, same_value
from services.learning.printed import printed
from services.learning.recognition import SURE, recognise, same_party
from services.ocr.doubts import is_weak
from services.reading.page.captions import Found
from services.reading.page.document import Document

LEARNED = 0.95
DOUBTFUL = 0.6


def apply(content: Content, first: Analysis, policy: Policy, candidates: Sequence[Lessons]) -> Analysis:
    """The first reading itself, unless the document is from one of these vendors."""
    if content.einvoice or not candidates:
        return first
    lessons = recognise(Document.of(content.pages), first, candidates)
    if lessons is None:
        return first
    analysis = reading.read(content, Hints(company=policy.company, conventions=lessons.conventions))
    sheet = Sheet.of(content, lessons.conventions, analysis)
    _substitute(analysis, sheet.document, lessons)
    _name_the_vendor(analysis, sheet.document, lessons, policy)
    places = [place for place in lessons.places if place.document_type == analysis.document_type]
    for field in dict.fromkeys(place.field for place in places):
        _place(analysis, sheet, field, [place for place in places if place.field == field])
    analysis.confidence, analysis.summary = reading.overall_confidence(analysis), reading.summarise(analysis)
    return analysis


def _substitute(analysis: Analysis, document: Document, lessons: Lessons) -> None:
    read = analysis.values()
    fitting = [
        each
        for each in lessons.substitutions
        if each.read == read.get(each.field) and each.look == look_of(each.field, document, analysis)
    ]
    for each in fitting:
        if each.field == "document_type":
            analysis.document_type, analysis.type_confidence = each.meant, LEARNED
        else:
            evidence = before.evidence if (before := analysis.fields.get(each.field)) else None
            analysis.fields[each.field] = FieldValue(
                value=each.meant, confidence=LEARNED, source="learned", evidence=evidence
            )


def _name_the_vendor(analysis: Analysis, document: Document, lessons: Lessons, policy: Policy) -> None:
    for part, value in (("name", lessons.vendor_name), ("tax_id", lessons.vendor_tax_id)):
        read = analysis.fields.get(f"vendor_{part}")
        if not value or (read and read.value == value and read.confidence >= policy.review_threshold):
            continue
        evidence = next((span.evidence() for span in printed(document.phrases, value)), None)
        analysis.fields[f"vendor_{part}"] = FieldValue(
            value=value, confidence=LEARNED, source="learned", evidence=evidence
        )
        _settle(analysis, "unread_picture", f"vendor_{part}")
        if same_party(part, analysis.value(f"buyer_{part}"), value):
            del analysis.fields[f"buyer_{part}"]


def _place(analysis: Analysis, sheet: Sheet, field: str, places: list[Place]) -> None:
    read = analysis.fields.get(field)
    found = [each for place in places for each in sheet.at(place)]
    agrees = [bool(read and same_value(field, read.value, each.value)) for each in found]
    overrules = any(place.overrules for place in places)
    if places[0].cleared:
        if not any(agrees):
            return
        del analysis.fields[field]
    elif found:
        sure = read if read and read.confidence >= SURE else None
        if sure and all(agrees):
            return
        analysis.fields[field] = _learned(field, found, None if overrules else sure)
        analysis.line_items = [item for item in analysis.line_items if not _is_row_of(item, analysis.fields[field])]
    else:
        if read and overrules:  # the layout has changed, and here the reader has been sure and wrong before
            read.confidence = min(read.confidence, DOUBTFUL)
        return
    _settle(analysis, "ambiguous_date", field)


def _settle(analysis: Analysis, code: str, field: str) -> None:
    analysis.findings = [each for each in analysis.findings if (each.code, each.field) != (code, field)]


def _learned(field: str, found: list[Found], opponent: FieldValue | None) -> FieldValue:
    """Sure only if every place agrees, nothing speaks against it, and no word of it awaits a second reading."""
    best = found[0]
    rivals = [Alternative(value=each.value, evidence=each.span.evidence()) for each in found]
    if best.rival:
        rivals.append(Alternative(value=best.rival, evidence=best.span.evidence()))
    if opponent:
        rivals.append(Alternative(value=opponent.value, evidence=opponent.evidence))
    rivals = [rival for rival in rivals if not same_value(field, rival.value, best.value)]
    confidence = DOUBTFUL if rivals or any(map(is_weak, best.span.words)) else min(LEARNED, best.span.certainty)
    return FieldValue(
        value=best.value,
        confidence=confidence,
        source="learned",
        evidence=best.span.evidence(),
        alternatives=rivals[:3],
    )


def _is_row_of(item: LineItem, field: FieldValue) -> bool:
    """A sum under a label that the reader does not know looks to it like one more line."""
    row, spot = item.evidence, field.evidence
    if item.quantity or item.amount != field.value or not (row and row.box and spot and spot.box):
        return False
    return row.page == spot.page and row.box[1] <= (spot.box[1] + spot.box[3]) / 2 <= row.box[3]
