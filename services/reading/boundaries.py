"""Where one invoice ends and the next begins, in a file that holds several."""

import re
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from services.domain.pages import Content
from services.reading.classification import titles_of
from services.reading.page.codes import codes_of
from services.reading.page.document import Document
from services.reading.page.layout import Line
from services.reading.references import ANY_PAYABLE_NUMBER, plausibility
from services.reading.totals.figures import figures_of
from services.values.text import squeeze

MIN_NUMBER_SCORE = 0.8
MIN_TELLING_LENGTH = 6
MIN_TOTAL_WEIGHT = 0.7
HEAD_LINES = 4
_PAGE_COUNT = re.compile(r"(\d{1,3})(?: ?/ ?| [^\W\d]{1,3} )\d{1,3}\b")


class Part(NamedTuple):
    first: int
    last: int
    """Page numbers, both included."""
    sure: bool
    """Whether a new document surely begins at `first`."""


class _Face(NamedTuple):
    """What one page says about the document it belongs to."""

    number: int
    document: Document
    reference: str | None
    titled: bool
    enclosed: bool
    """A packing list or a timesheet, whose totals are not money."""
    totalled: bool
    counted: int | None
    """The 2 of `Page 2 of 3`."""


def invoice_ranges(content: Content) -> list[Part]:
    """The separate documents in a file. Copies of one invoice stay together."""
    if not content.pages:
        return []
    parts = split(Document.of(content.pages))[0] if not content.einvoice else []
    starts = [Part(content.pages[0].number, 0, True), *parts[1:]]
    lasts = [*(part.first - 1 for part in starts[1:]), content.pages[-1].number]
    return [part._replace(last=last) for part, last in zip(starts, lasts, strict=True)]


def split(document: Document) -> tuple[list[Part], Document]:
    """The parts of a file, and the first of them without its copies, enclosures and specimen pages."""
    pages = [list(lines) for _, lines in groupby(document.lines, key=lambda line: line.page.number)]
    if len(pages) < 2:
        return [Part(lines[0].page.number, lines[0].page.number, True) for lines in pages], document
    first, *rest = (document.only(lines) for lines in pages)
    groups = [[_face(first)]]
    parts = [Part(groups[0][0].number, groups[0][0].number, True)]
    reference, totalled, seen = groups[0][0].reference, groups[0][0].totalled, {_fingerprint(first)}
    for page in rest:
        fingerprint = _fingerprint(page)
        if "specimen" not in page.concepts and fingerprint not in seen:
            face = _face(page)
            sure = _begins_anew(face, reference or _if_printed(face.reference, groups[-1][0].document), totalled)
            if sure is None and _is_a_stranger(face, groups[-1][0], totalled):
                sure = False
            if sure is not None:
                parts.append(Part(face.number, face.number, sure))
                groups.append([])
                reference, totalled = None, False
            if not (face.enclosed and totalled):
                groups[-1].append(face)
            reference, totalled = reference or face.reference, totalled or face.totalled
        seen.add(fingerprint)
        parts[-1] = parts[-1]._replace(last=page.lines[0].page.number)
    return parts, document.only([line for face in groups[0] for line in face.document.lines])


def _if_printed(reference: str | None, page: Document) -> str | None:
    """A number that a later page labels may stand on the first under a label that we missed."""
    if not reference or len(reference) < MIN_TELLING_LENGTH:
        return None
    return reference if any(reference in squeeze(each.text) for each in page.phrases if each.coded) else None


def _begins_anew(face: _Face, reference: str | None, totalled: bool) -> bool | None:
    """True if surely, False if perhaps, None if the page continues the document before it."""
    if face.counted and face.counted > 1:
        return None
    if face.reference and reference:
        misread = face.document.phrases[0].words[0].ocr and Levenshtein.distance(face.reference, reference) == 1
        if face.reference == reference or (misread and not totalled):
            return None
        return totalled and bool(face.document.dates) and (face.titled or face.counted == 1 or face.totalled)
    if face.reference and totalled and face.document.dates and (face.titled or face.totalled):
        return False
    dated_and_totalled = face.totalled and bool(face.document.dates)
    scanned = face.document.lines[0].page.kind == "scan"
    unnumbered = not reference and (scanned or not _opens_with_items(face.document))
    return False if totalled and dated_and_totalled and (face.titled or unnumbered) else None


def _is_a_stranger(face: _Face, opening: _Face, totalled: bool) -> bool:
    """It is dated, looks like a bill, and repeats nothing of the page that opened the document before it."""
    like_a_bill = face.titled or face.reference or (totalled and face.totalled and not _opens_with_items(face.document))
    if not like_a_bill or not face.document.dates or face.enclosed or (face.counted or 1) > 1:
        return False
    return _marks(face.document).isdisjoint(_marks(opening.document))


def _opens_with_items(page: Document) -> bool:
    return any(line.concepts & {"description", "quantity"} or page.is_priced(line) for line in page.lines[:HEAD_LINES])


def _marks(page: Document) -> set[str]:
    """Long numbers, and lines in words that are no labels."""
    named = (squeeze(phrase.text) for phrase in page.phrases if phrase.unknown > 1)
    return {mark for mark in (*_fingerprint(page), *named) if len(mark) >= MIN_TELLING_LENGTH}


def _face(page: Document) -> _Face:
    labelled = page.only([line for line in page.lines if _near_a_label(line)])
    scores = [(ANY_PAYABLE_NUMBER.score(labels), span) for span, labels in codes_of(labelled)]
    rated = [(score * plausibility(page, span), squeeze(span.text)) for score, span in scores if score]
    score, reference = max(rated, key=lambda pair: pair[0], default=(0.0, ""))
    titles = {title.concept for title in titles_of(page) if title.score >= 1}
    titled = bool(titles & {"invoice", "credit_note", "receipt"})
    enclosed = not titled and bool(titles & {"delivery_note", "other_document"})
    totalled = any(figure.roles.get("total", 0) >= MIN_TOTAL_WEIGHT for figure in figures_of(labelled)[0])
    counts = (_PAGE_COUNT.search(phrase.text) for phrase in page.phrases if "page" in phrase.concepts)
    counted = next((int(match[1]) for match in counts if match), None)
    number = page.lines[0].page.number
    return _Face(number, page, reference if score >= MIN_NUMBER_SCORE else None, titled, enclosed, totalled, counted)


def _near_a_label(line: Line) -> bool:
    nearby = line.siblings[max(0, line.index - 2) : line.index + 1]
    wanted = {"invoice", "credit_note", "receipt", "total", "due", "gross"}
    return any(other.concepts & wanted for other in nearby)


def _fingerprint(page: Document) -> tuple[str, ...]:
    """Equal for an original and its copies, which differ in a word such as `Duplicate` or in the page count."""
    codes = tuple(
        phrase.text_of(token)
        for phrase in page.phrases
        if phrase.coded and "page" not in phrase.concepts
        for token in phrase.tokens
        if token.kind == "code"
    )
    return codes or tuple(phrase.text for phrase in page.phrases)
