"""The blocks of a page that a heading such as `Bill to` gives to one party."""

from typing import Literal, NamedTuple

from services.reading.page.document import Document
from services.reading.page.labels import NEUTRAL, concepts
from services.reading.page.layout import Phrase
from services.reading.page.tokens import UNKNOWN
from services.values.vocabulary import Concepts

Party = Literal["seller", "buyer", "third_party", "holder"]

MAX_BLOCK_LINES = 10
FIRST_GAP = 3.0
BLOCK_GAP = 1.7
"""In type sizes."""

_PARTIES: tuple[Party, ...] = ("third_party", "holder", "buyer", "seller")
_IN_A_HEADING = NEUTRAL | concepts("name address invoice receipt credit_note quote") | frozenset(_PARTIES)
_ENDS_A_BLOCK = concepts("description quantity total subtotal")


class Zone(NamedTuple):
    party: Party
    heading: Phrase
    phrases: list[Phrase]
    """In reading order, the heading first."""


def party_of(found: Concepts) -> Party | None:
    """The party that a label names, if it names nothing else."""
    if not found <= _IN_A_HEADING:
        return None
    named = next((party for party in _PARTIES if party in found), None)
    if named or found - {"filler", "invoice"} not in ({"to"}, {"from"}):
        return named
    return "buyer" if "to" in found else "seller"


def zones_of(document: Document) -> list[Zone]:
    headings = {phrase: party for phrase in document.phrases if (party := _heading(phrase))}
    return [Zone(party, heading, _block(heading, headings)) for heading, party in headings.items()]


def _heading(phrase: Phrase) -> Party | None:
    if phrase.concepts.isdisjoint((*_PARTIES, "to", "from")):
        return None
    found, strays = UNKNOWN, 0
    for token in phrase.tokens:
        if token.kind == "colon":
            break
        found |= token.concepts
        strays += token.kind == "code" or (token.kind == "word" and not token.concepts)
    if strays:
        return None
    bare = found.isdisjoint(_PARTIES)
    beside = phrase.right()
    if bare and (phrase.coded or len(phrase.text) < 2 or (beside and beside.text[0].isdigit() and not beside.unknown)):
        return None  # `From` and `To` also stand before dates
    return party_of(found)


def _block(heading: Phrase, headings: dict[Phrase, Party]) -> list[Phrase]:
    block = [heading]
    anchor = heading
    if beside := _value_beside(heading, headings):
        block.append(anchor := beside)
    for count in range(MAX_BLOCK_LINES):
        below = anchor.below(BLOCK_GAP if count or anchor is not heading else FIRST_GAP) or _indented(anchor, heading)
        if not below or below in headings or (below.concepts & _ENDS_A_BLOCK and not below.unknown):
            break
        block.append(anchor := below)
        is_label = below.text.endswith(":") or (below.concepts and not below.unknown and not below.coded)
        if is_label and (value := below.right()) and value not in headings and not value.text.endswith(":"):
            if below.text.endswith(":") or value.text.startswith(":") or value.x0 - below.x1 < 10 * below.size:
                block.append(value)
    return block


def _value_beside(heading: Phrase, headings: dict[Phrase, Party]) -> Phrase | None:
    """The name to the right of a heading, unless the block runs down under the heading."""
    beside = heading.right()
    if not beside or beside in headings or not beside.unknown or heading.unknown:
        return None
    if ":" in beside.text.lstrip(":") or (beside.coded and beside.concepts & {"invoice", "date", "number"}):
        return None
    below = heading.below(BLOCK_GAP)
    runs_down = below and below.unknown and ":" not in below.text and abs(below.x0 - heading.x0) < 2 * heading.size
    reach = (20 if heading.text.endswith(":") else 12) * heading.size
    return beside if not runs_down and beside.x0 - heading.x1 < reach else None


def _indented(anchor: Phrase, heading: Phrase) -> Phrase | None:
    """A block may start a little to the right of its short heading."""
    following = anchor.line.siblings[anchor.line.index + 1 : anchor.line.index + 3] if anchor is heading else []
    near = (phrase for line in following for phrase in line.phrases if phrase.y0 - anchor.y1 < FIRST_GAP * anchor.size)
    return next((phrase for phrase in near if 0 <= phrase.x0 - anchor.x1 < 3 * anchor.size), None)
