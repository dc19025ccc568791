"""The number of a document that does not label it clearly: it stands by the title, or names itself."""

import re

from services.reading.page.codes import Code
from services.reading.page.labels import CLAIMED, NEUTRAL, Label
from services.reading.page.layout import Phrase
from services.reading.page.spans import Span
from services.reading.parties.addresses import is_an_address
from services.values.vocabulary import vocabulary

TITLE_REACH = 5
"""In lines."""

_BESIDE_A_DATE = NEUTRAL | {"number", "issued"}
_LETTERS = re.compile(r"[A-Za-z]+")


def by_the_title(codes: list[Code], title: Phrase) -> list[Span]:
    """After a bare `No.`; or else after a bare `Ref.`; or else alone, and quoted as the payment's reference."""
    numbered = [span for span, labels in codes if any(map(_is_bare, labels)) and _heads_the_page(span, title)]
    if numbered and "number" in title.concepts:  # a bare `No.` does not overrule the title's own, whatever that names
        numbered += [span for span, _ in codes if span.phrase is title][:1]
    if numbered or title.coded:
        return numbered
    return _referred_to(codes, title) or _quoted_again(codes, title)


def names_itself(span: Span) -> bool:
    """`INV-2041`, in the upper half of the first page."""
    prefix = _LETTERS.match(span.text)
    named = prefix is not None and "invoice" in vocabulary().concepts.get(prefix[0].lower(), ())
    return named and span.line.page.number == 1 and span.phrase.y0 < span.line.page.height / 2


def _is_bare(label: Label) -> bool:
    """Just `No.`, `#` or `Document`."""
    vague = label.concepts - {"filler", "date"} in ({"number"}, {"document"})
    return vague and not label.unknown and label.weight > CLAIMED


def _heads_the_page(span: Span, title: Phrase) -> bool:
    """Beside the title, or beside the date under it."""
    phrase = span.phrase
    if span.line.page is not title.line.page or "street" in phrase.concepts or phrase.unknown > 1:
        return False
    if _is_amid_an_address(phrase):
        return False
    label = phrase if span.start > 2 else phrase.left()
    if label and label.text == "N":
        return False  # the answer in the box before it
    heading = label.above(1.5) if label and (label is phrase or not label.coded) else None
    if heading and heading.concepts & {"seller", "buyer", "order", "third_party"} and not heading.coded:
        return False  # the number of whatever that heading names
    dated = any(each.concepts - _BESIDE_A_DATE == {"date"} for line in span.line.around(2) for each in line.phrases)
    return -2 <= span.line.index - title.line.index <= TITLE_REACH * (3 if dated else 1)


def _is_amid_an_address(phrase: Phrase) -> bool:
    """A unit such as `#09-114`, between the street and the town."""
    near = (phrase.above(1.0), phrase.below(1.0))
    return all(
        each and abs(each.x0 - phrase.x0) < phrase.size and "number" not in each.concepts and is_an_address(each)
        for each in near
    )


def _referred_to(codes: list[Code], title: Phrase) -> list[Span]:
    under = title.below(1.0)
    near = (code for code in codes if under and under in (code.span.phrase, code.span.phrase.left()))
    return [
        span for span, labels in near if any(each.concepts == {"reference"} and not each.unknown for each in labels)
    ]


def _quoted_again(codes: list[Code], title: Phrase) -> list[Span]:
    near = title.line.around(1)
    alone = [span for span, labels in codes if span.line in near and span.text == span.phrase.text and not labels]
    quoted = {span.text for span, labels in codes if any("reference" in label.concepts for label in labels)}
    return [span for span in alone if span.text in quoted]
