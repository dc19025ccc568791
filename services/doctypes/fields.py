"""Reads a type's fields from their labels."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from services.doctypes.schema import FieldSchema, TypeSchema
from services.domain.analysis import Alternative, Conventions, FieldValue, Reason
from services.reading.page.candidates import Candidate, decide
from services.reading.page.captions import Caption, Found, Side, captions, value_in
from services.reading.page.document import Document
from services.reading.page.layout import Phrase
from services.reading.page.spans import Span

LABELLED = 0.95
DOUBTFUL = 0.6
OFF_SIDE = 0.3
"""Of a value on the other side of a label that has one where the form puts them."""
LINE_GAP = 0.7
"""In type sizes, between the lines of one text."""
MOST_LINES = 40

_SIDES: tuple[Side, ...] = ("after", "below")
_A_LABEL = re.compile(r"[^\d:]{2,40}:(?: |$)")


class Fields(NamedTuple):
    values: dict[str, FieldValue]
    findings: list[Reason]


class _Offer(NamedTuple):
    """What stands on either side of one label."""

    caption: Caption
    found: dict[Side, Found]


class _Style(NamedTuple):
    """Where a form puts its values."""

    side: Side | None
    longest_drop: float


class Form:
    """A document, seen as a filled-in form of one type."""

    def __init__(self, document: Document, schema: TypeSchema, conventions: Conventions) -> None:
        self._document, self._schema, self._conventions = document, schema, conventions
        self._captions = {
            name: [each for label in field.labels or [name] for each in captions(document.phrases, label)]
            for name, field in schema.fields.items()
        }
        self._labels: dict[Phrase, list[Caption]] = {}
        for caption in (each for found in self._captions.values() for each in found):
            self._labels.setdefault(caption.span.phrase, []).append(caption)

    def read(self) -> Fields:
        offers = {name: list(self._offers(name, field)) for name, field in self._schema.fields.items()}
        sides = Counter(side for each in offers.values() for _, found in each if len(found) == 1 for side in found)
        usual = max(_SIDES, key=sides.__getitem__) if sides["after"] != sides["below"] else None
        drops = [_drop(offer) for each in offers.values() for offer in each if "below" in offer.found]
        style = _Style(usual, min(drops, default=0) + LINE_GAP)
        fields = Fields({}, [])
        for name, field in self._schema.fields.items():
            rated = [each for offer in offers[name] for each in self._rate(offer, field, style)]
            if value := decide([Candidate(found.value, found.span, score) for found, score in rated]):
                fields.values[name] = value
                rivals = [found.rival for found, _ in rated if found.value == value.value]
                if all(rivals):
                    fields.findings.append(_ambiguous(name, value, str(rivals[0])))
        return fields

    def _offers(self, name: str, field: FieldSchema) -> Iterator[_Offer]:
        for caption in self._captions[name]:
            if self._is_whole(caption, field):
                found = ((side, self._value(caption, side, field)) for side in _SIDES)
                yield _Offer(caption, {side: value for side, value in found if value})

    def _is_whole(self, caption: Caption, field: FieldSchema) -> bool:
        """Not the start of a longer label, nor of a sentence."""
        text, start = caption.span.phrase.text, caption.value_start
        longer = (other for other in self._labels[caption.span.phrase] if other.span.end > caption.span.end)
        if any(other.span.start <= caption.span.start for other in longer):
            return False
        one_code = " " not in text[start:] and any(map(str.isdigit, text[start:]))
        return caption.closed or one_code or field.kind != "text"

    def _value(self, caption: Caption, side: Side, field: FieldSchema) -> Found | None:
        cell = next(iter(caption.cells(side, field.kind)), None)
        if cell is None or (cell.phrase is not caption.span.phrase and self._is_a_label(cell.phrase)):
            return None
        later = [each.span.start for each in self._labels.get(cell.phrase, ()) if each.closed]
        if ends := [start for start in later if start > cell.start]:
            cell = Span(cell.phrase, cell.start, len(cell.phrase.text[: min(ends)].rstrip(" ,;|•·/-–—")))
        return value_in(cell, field.kind, self._document, self._conventions)

    def _is_a_label(self, phrase: Phrase) -> bool:
        ours = any(each.span.start == 0 and each.closed for each in self._labels.get(phrase, ()))
        return ours or bool(_A_LABEL.match(phrase.text))

    def _rate(self, offer: _Offer, field: FieldSchema, style: _Style) -> Iterator[tuple[Found, float]]:
        """A blank field must not borrow its neighbour, so a value counts as sure only where the form puts them."""
        for side, found in offer.found.items():
            inline = found.span.phrase is offer.caption.span.phrase
            alone = len(offer.found) == 1
            in_place = inline or side == style.side or (alone and (style.side is None or field.multiline))
            if in_place and (side == "after" or _drop(offer) <= style.longest_drop):
                score = LABELLED
            else:
                score = OFF_SIDE if side != style.side and style.side in offer.found else DOUBTFUL
            if field.kind == "text" and (more := list(islice(self._next_lines(found.span, field), MOST_LINES))):
                found = found._replace(value=" ".join([found.value, *(phrase.text for phrase in more)]))
                score = score if field.multiline and len(more) < MOST_LINES else min(score, DOUBTFUL)
            yield found, score

    def _next_lines(self, value: Span, field: FieldSchema) -> Iterator[Phrase]:
        """The lines into which a text wraps: close below it, in the same type, and with no label of their own."""
        first = value.phrase
        edges = [value.words[0].x0, *([first.x0] if field.multiline else [])]
        for phrase in first.column_below(LINE_GAP):
            aligned = any(abs(phrase.x0 - edge) < first.size for edge in edges)
            alike = phrase.words[0].bold == value.words[0].bold and abs(phrase.size - first.size) < 0.1 * first.size
            own_row = phrase.words[0].cell != first.words[0].cell or (phrase.left() and first.left())
            if not aligned or not alike or own_row or self._is_a_label(phrase):
                return
            yield phrase


def _drop(offer: _Offer) -> float:
    """From a label down to its value, in type sizes."""
    label = offer.caption.span.phrase
    return (offer.found["below"].span.phrase.y0 - label.y1) / label.size


def _ambiguous(name: str, field: FieldValue, rival: str) -> Reason:
    field.confidence = min(field.confidence, DOUBTFUL)
    field.alternatives.insert(0, Alternative(value=rival, evidence=field.evidence))
    message = f"The date could be {field.value} or {rival}, and neither the document nor its schema says which."
    return Reason(code="ambiguous_date", field=name, message=message)
