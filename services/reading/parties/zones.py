"""The blocks of a page that a heading such as `Bill to` gives to one party."""

import re
from itertools import islice, pairwise
from typing import Literal, NamedTuple

from services.reading.page.document import Document
from services.reading.page.labels import NEUTRAL, concepts
from services.reading.page.layout import Phrase
from services.reading.page.tokens import UNKNOWN
from services.reading.parties.agency import heads_the_principal
from services.reading.parties.extents import forms_in
from services.values.identifiers import iban_is_valid
from services.values.text import squeeze
from services.values.vocabulary import Concepts, vocabulary

Party = Literal["seller", "buyer", "third_party", "holder"]

MAX_BLOCK_LINES = 12
MAX_HEADINGS_IN_A_ROW = 3
FIRST_GAP = 3.5
BLOCK_GAP = 2.0
STRETCHED_SPACE = 2.0
"""In type sizes."""

_PARTIES: tuple[Party, ...] = ("third_party", "holder", "buyer", "seller")
_RECIPIENT = re.compile(r"(?:recipient|receiver|empfänger|mottagare|ontvanger):?", re.IGNORECASE)
_HEADS = frozenset({*_PARTIES, "to", "from"})
_IN_A_HEADING = NEUTRAL | _HEADS | concepts("about name address invoice receipt credit_note quote")
_ENDS_A_BLOCK = concepts("description quantity total subtotal date invoice order item")


class Zone(NamedTuple):
    party: Party
    heading: Phrase
    phrases: list[Phrase]
    """In reading order, the heading first."""


def party_of(found: Concepts) -> Party | None:
    """The party that a label names, if it names nothing else."""
    if not found - ({"account", "greeting"} if "holder" in found else set()) <= _IN_A_HEADING:
        return None
    if {"buyer", "seller"} <= found:
        return None
    if {"buyer", "third_party"} <= found:
        return "buyer"
    named = next((party for party in _PARTIES if party in found), None)
    if named or found - {"filler"} not in ({"to"}, {"from"}):
        return named
    return "buyer" if "to" in found else "seller"


def zones_of(document: Document) -> list[Zone]:
    headings = {
        phrase: party for phrase in document.phrases if phrase.concepts & _HEADS and (party := _heading(phrase))
    }
    headings |= dict.fromkeys(filter(_calls_for_attention, document.phrases), "buyer")
    headings |= dict.fromkeys(filter(heads_the_principal, document.phrases), "seller")
    for heading, party in list(headings.items()):
        near = (heading.right(), *islice(heading.column_below(FIRST_GAP), MAX_BLOCK_LINES)) if party == "seller" else ()
        if other := next((each for each in near if each and each.text.rstrip(":").lower() == "for"), None):
            headings[other] = "buyer"  # away from `From`, it heads a project or a signature
    for to in (phrase for phrase in document.phrases if phrase.concepts == {"to"} and len(phrase.tokens) <= 2):
        above = to.above(1.0)  # forms from line printers set `SOLD` over `TO`
        if above and (stacked := party_of(vocabulary().concepts.get(squeeze(above.text + to.text), UNKNOWN))):
            headings.pop(to, None)
            headings[above] = stacked
    return [Zone(party, heading, _block(heading, headings)) for heading, party in headings.items()]


def _heading(phrase: Phrase) -> Party | None:
    if phrase.text.endswith("!") or _is_amid_justified_text(phrase):
        return None
    found = UNKNOWN
    for token in phrase.tokens:
        if token.kind == "colon" or (found and phrase.text[token.start - 1] == "("):
            break
        if token.kind == "code" or (token.kind == "word" and not token.concepts):
            return None
        found |= token.concepts
    beside = phrase.right()
    numbered = phrase.coded and not phrase.unknown and not phrase.text.endswith(")")  # `Buyer (BG-7)`
    if found.isdisjoint(_PARTIES):  # `From` and `To` also stand before dates, and in sentences
        if phrase.coded or (beside and beside.coded and not beside.unknown) or not _opens_a_block(phrase):
            return None
        if len(phrase.text) < 2 or (phrase.concepts != found and not phrase.unknown) or _heads_charges(phrase):
            return None
    elif numbered or (beside and beside.is_a_number and beside.x0 - phrase.x1 < 8 * phrase.size):
        return None
    party = party_named(found, phrase)
    return _addressee(phrase) if party and found == {"to"} else party


def _is_amid_justified_text(word: Phrase) -> bool:
    """Its spaces are stretched so far that each word stands by itself, and the sentence goes on in small letters."""
    following = word.right()
    if not following or ":" in word.text or not following.text[0].islower() or len(word.line.phrases) <= 3:
        return False
    return following.x0 - word.x1 < STRETCHED_SPACE * word.size and len(following.words) == 1


def _calls_for_attention(phrase: Phrase) -> bool:
    """`À l'attention de`, on a line of its own and under no name, heads the addressee."""
    if "attention" not in phrase.concepts or len(phrase.tokens) > 2 or phrase.unknown or phrase.right():
        return False
    return phrase.tokens[0].language == "fr" and not phrase.above(1.0)


def party_named(label: Concepts, phrase: Phrase) -> Party | None:
    """`Recipient: Acme`, next to an IBAN, receives the money rather than the invoice."""
    if label.isdisjoint(_PARTIES) and _heads_journeys(phrase.line.phrases):
        return None
    party = party_of(label)
    beside = _next_to_a_recipient(phrase) if party == "buyer" else []
    return None if any("iban" in each.concepts or iban_is_valid(each.text) for each in beside) else party


def _next_to_a_recipient(phrase: Phrase) -> list[Phrase]:
    """Over and under a label with its name. For the bare label of a payment slip, the rows there with their values."""
    if phrase.unknown:
        return [each for each in (phrase.above(1.0), phrase.below(1.0)) if each]
    if not _RECIPIENT.fullmatch(phrase.text):
        return []
    labels = [each for each in (phrase.above(BLOCK_GAP), phrase.below(BLOCK_GAP)) if each]
    return [*labels, *filter(None, (each.right() for each in labels))]


def _opens_a_block(phrase: Phrase) -> bool:
    """With a capital, or alone at the start of a row."""
    return phrase.text[0].isupper() or (
        phrase.text in ("from", "to") and not phrase.index and len(phrase.line.phrases) == 2
    )


def _heads_charges(to: Phrase) -> bool:
    """A lawyer's bill sets `To` over the work done, in the header of a table."""
    row = to.line.phrases
    return (
        len(row) > 2
        and not any(each.coded for each in row)
        and not to.line.concepts.isdisjoint({"price", "rate", "tax"})
    )


def _heads_journeys(row: list[Phrase]) -> bool:
    """`From` and `To` next to each other in the header of a table, or amid the details of a ticket."""
    paired = any("from" in first.concepts and "to" in second.concepts for first, second in pairwise(row))
    of_one_kind = len({each.coded or ":" in each.text for each in row}) == 1
    return paired and len(row) > MAX_HEADINGS_IN_A_ROW and of_one_kind and row[0].concepts != {"from"}


def _addressee(to: Phrase) -> Party:
    """A bare `To` may complete `Ship` on the line above, or stand on the slip that goes back with the payment."""
    close, above = to.above(0.8), to.above(FIRST_GAP)
    if close and close.concepts == {"delivery"}:
        return "third_party"
    on_a_slip = (
        above
        and (above.concepts & {"payment", "other_document"})
        and not (above.coded or above.unknown or ":" in above.text)
    )
    return "holder" if on_a_slip or to.y0 > 0.6 * to.line.page.height else "buyer"


def _block(heading: Phrase, headings: dict[Phrase, Party]) -> list[Phrase]:
    block = [heading]
    anchor = heading
    if beside := _value_beside(heading, headings):
        block.append(anchor := beside)
    for _ in range(MAX_BLOCK_LINES):
        below = anchor.below(BLOCK_GAP) if len(block) > 1 else _first_under(heading)
        if not below or below in headings or (below.concepts & _ENDS_A_BLOCK and not below.unknown):
            break
        if anchor.is_a_number and not anchor.lines_up_with(below, FIRST_GAP):
            break  # a customer's number in its column, and the footer that runs under it
        if (label := below.left()) and label in headings and abs(label.x0 - heading.x0) < heading.size:
            break  # the next heading of a list, with its own name beside it
        block.append(anchor := below)
        if value := _value_of(below, headings):
            block.append(value)
    return block


def _value_of(label: Phrase, headings: dict[Phrase, Party]) -> Phrase | None:
    """In a block of labels and values, such as `Name:` and `Acme`."""
    value = label.right()
    if not value or value in headings or value.text.endswith(":") or (label.coded and not label.text.endswith(")")):
        return None
    if label.text.endswith(":") or value.text.startswith(":"):
        return value
    is_label = label.concepts & {"name", "tax_id", "address", "contact"} and not label.unknown
    return value if is_label and (value.unknown or value.coded) and ":" not in value.text else None


def _value_beside(heading: Phrase, headings: dict[Phrase, Party]) -> Phrase | None:
    """The name to the right of a heading, unless the block runs down under the heading."""
    beside = heading.right()
    if not beside or beside in headings or not beside.unknown or heading.unknown:
        return None
    if beside.text.startswith(":") and not beside.coded:
        return beside
    if beside.tokens[0].concepts == {"name"} and ":" in beside.text:
        return beside
    if heading.left() in headings:
        return None  # a row of headings
    if beside.x0 - heading.x1 < STRETCHED_SPACE * heading.size and forms_in(beside.text):
        return beside
    if ":" in beside.text.lstrip(":") or (beside.coded and beside.concepts & {"invoice", "date", "number"}):
        return None
    below = heading.below(FIRST_GAP)
    if below and below.text.isdigit() and ":" not in heading.text and not beside.coded and len(beside.words) == 1:
        return None  # a customer's number under its heading, and the next heading
    runs_down = below and below.unknown and ":" not in below.text and abs(below.x0 - heading.x0) < 2 * heading.size
    if (
        below
        and runs_down
        and not _labels_a_value(below, heading, beside)
        and not _is_a_listed_firm(beside, heading, below)
        and (below.x1 < beside.x0 or below.y0 - heading.y1 < heading.size)
    ):
        return None
    reach = (20 if heading.text.endswith(":") or beside.text.startswith(":") else 12) * heading.size
    in_a_list = len(heading.line.phrases) == 2 and _ends_a_list(heading, beside)
    return beside if in_a_list or beside.x0 - heading.x1 < reach else None


def _labels_a_value(label: Phrase, heading: Phrase, over: Phrase) -> bool:
    """Then it is the next label of a list, and not the name under a heading."""
    value = label.right()
    if not value or abs(value.x0 - over.x0) >= label.size or len(label.words) > 2:
        return False
    return value.is_a_number or (len(label.words) == 1 and _ends_a_list(heading, over))


def _is_a_listed_firm(value: Phrase, label: Phrase, below: Phrase) -> bool:
    """It ends a list of labels and values, and heads no block of its own. The line below is then a title."""
    return not below.right() and bool(forms_in(value.text)) and _ends_a_list(label, value)


def _ends_a_list(label: Phrase, value: Phrase) -> bool:
    """The row above holds a label that we know and its value, in the same two columns."""
    above = label.above(BLOCK_GAP)
    other = above.right() if above and above.concepts and not (above.unknown or above.coded) else None
    return other is not None and abs(other.x0 - value.x0) < label.size


def _first_under(heading: Phrase) -> Phrase | None:
    """A block may start a little to the right of its short heading, or at the margin under a centred one."""
    following = heading.line.siblings[heading.line.index + 1 : heading.line.index + 3]
    near = [each for line in following for each in line.phrases if each.y0 - heading.y1 < FIRST_GAP * heading.size]
    below = heading.below(FIRST_GAP)
    centred = len(heading.line.phrases) == 1 and heading.x0 < heading.line.page.width / 2 < heading.x1
    in_a_form = below is not None and below.line.phrases[0].text.endswith(":")
    if near and centred and (in_a_form or not (below and below.line in following)):
        return near[0]
    return below or next((phrase for phrase in near if 0 <= phrase.x0 - heading.x1 < 3 * heading.size), None)
