"""A value's place, said by the label beside it, so that it holds wherever the label moves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Self

from services.domain.analysis import FIELD_KINDS, Analysis, Box, Conventions
from services.domain.lessons import Place
from services.domain.pages import Content
from services.learning.printed import in_shape, printed, shape_of
from services.reading.page.captions import REACH_BELOW, Found, captions, clause_before, value_in, wording
from services.reading.page.document import Document
from services.reading.page.layout import Phrase
from services.reading.page.spans import Span, whole
from services.values.amounts import stored

MOST_PLACES = 3
MOST_MENTIONS = 20
HEAD_OF_THE_PAGE = 0.4
"""Above this, nothing moves when an invoice has more lines."""
_FREE_TEXT = ("buyer_name",)


def same_value(field: str, one: str | None, other: str | None) -> bool:
    if one and other and FIELD_KINDS.get(field) == "amount":
        return Decimal(one) == Decimal(other)
    return one == other


@dataclass(frozen=True)
class Sheet:
    """A document's pages, read with its vendor's conventions."""

    document: Document
    conventions: Conventions

    @classmethod
    def of(cls, content: Content, habits: Conventions, reading: Analysis) -> Self:
        """The vendor's order of day and month holds unless a date on the page cannot be read in it."""
        document = Document.of(content.pages, habits.decimal_mark)
        dates = (date.printed.readings for dates in document.dates.values() for date in dates)
        fits = habits.date_order and all(None in options or habits.date_order in options for options in dates)
        return cls(document, Conventions(date_order=habits.date_order if fits else reading.conventions.date_order))

    def at(self, place: Place) -> list[Found]:
        kind = FIELD_KINDS[place.field]
        cells = (in_shape(cell, place.shape) if place.shape else cell for cell in self._cells(place))
        found = (value_in(cell, kind, self.document, self.conventions) for cell in cells if cell)
        return [_negated(each) if place.negated else each for each in found if each]

    def gives(self, place: Place, value: str) -> bool:
        found = self.at(place)
        return bool(found) and all(same_value(place.field, each.value, value) for each in found)

    def places_of(self, document_type: str, field: str, value: str) -> list[Place]:
        """The most telling places that give this value and no other.

        Several are kept when it is printed twice: only a later document can show which one was meant.
        """
        ranked: dict[int, list[Place]] = {}
        for span, negated in self._mentions(field, value)[:MOST_MENTIONS]:
            shaped = FIELD_KINDS[field] in ("text", "iban") and field not in _FREE_TEXT
            shape = shape_of(span.text) if shaped else None
            base = Place(document_type=document_type, field=field, side="fixed", shape=shape, negated=negated)
            for rank, place in self._around(span, base):
                if place not in ranked.get(rank, ()) and self.gives(place, value):
                    ranked.setdefault(rank, []).append(place)
        return ranked[min(ranked)][:MOST_PLACES] if ranked else []

    def _cells(self, place: Place) -> Iterator[Span]:
        phrases, kind = self.document.phrases, FIELD_KINDS[place.field]
        if place.side == "fixed":
            yield from (whole(phrase) for phrase in phrases if place.box and _covers(place.box, phrase))
            return
        for caption in captions(phrases, place.label):
            if caption.closed or place.field not in _FREE_TEXT:
                yield from caption.cells(place.side, kind)[place.column : place.column + 1]

    def _mentions(self, field: str, value: str) -> Sequence[tuple[Span, bool]]:
        if FIELD_KINDS[field] == "date":
            dates = (date for dates in self.document.dates.values() for date in dates)
            return [(date, False) for date in dates if value in map(str, date.printed.readings.values())]
        if FIELD_KINDS[field] == "amount":
            amounts, wanted = (each for row in self.document.amounts.values() for each in row), Decimal(value)
            return [(each, each.value != wanted) for each in amounts if abs(each.value) == abs(wanted)][::-1]
        return [(span, False) for span in printed(self.document.phrases, value)]

    def _around(self, span: Span, base: Place) -> Iterator[tuple[int, Place]]:
        """Every way to point at a span, each with a rank: the lower, the likelier it is the value's own label."""
        phrase = span.phrase
        if wording(inline := clause_before(phrase, span.start)):
            yield 0, base.model_copy(update={"side": "after", "label": inline})
            return
        left = [other for other in phrase.line.phrases[: phrase.index] if len(wording(other.text)) > 1]
        for other in left:
            label = clause_before(other, len(other.text))
            plain = other is left[-1] and ("%" in other.text or not other.coded)
            for column in range(phrase.index - other.index):
                place = base.model_copy(update={"side": "after", "label": label, "column": column})
                yield (0 if plain and not column else 2), place
        if (above := phrase.above(REACH_BELOW)) and not above.coded:
            yield 1, base.model_copy(update={"side": "below", "label": above.text.strip(" :")})
        box = span.evidence().box
        in_the_head = box and phrase.line.page.number == 1 and box[3] < HEAD_OF_THE_PAGE
        if in_the_head and (base.shape or FIELD_KINDS[base.field] == "date"):
            yield 3, base.model_copy(update={"box": box})


def _covers(box: Box, phrase: Phrase) -> bool:
    page = phrase.line.page
    x, y = (box[0] + box[2]) / 2 * page.width, (box[1] + box[3]) / 2 * page.height
    return page.number == 1 and phrase.x0 <= x <= phrase.x1 and phrase.y0 <= y <= phrase.y1


def _negated(found: Found) -> Found:
    return found._replace(value=stored(-Decimal(found.value)))
