"""Signs that we have the right party, but not just its name: too little of it, or other words along with it."""

import re

from services.reading.page.labels import NEUTRAL
from services.reading.parties.entities import Entity
from services.reading.parties.names import Name
from services.reading.parties.weights import HEADED
from services.values.names import TRADE, has_its_own_words, only_describes

_TORN = re.compile(r"^&|&$|^[^(]*\)|\d\. [A-Z]{3}|\b(?:IS|ARE)(?: AN?\b|$)|[A-Z]{5}\. [A-Z]+ [A-Z]+ [A-Z]")
"""Half a name, as in `& Co. KG`, or a piece of a sentence in capitals."""
_RUNS_ON = re.compile(
    r"^(?:\[\d|[A-Z]+-\d{3}|To [A-Z]|Attention )| (?:Attn|c/o|PAID)\b| [A-Z]*\d{6}| \d\d? \w+ 20\d\d$"
)
"""A name with a label, a customer's number, a stamp or a date in the same breath."""
_MORE_WORDS = re.compile(r"(?:,| [-–/]) ([A-ZÀ-Ž][^\d@:]+)")


def may_be_cut_short(party: Entity) -> bool:
    """After a comma or a dash, its name may go on as well as its town begin: `Varga, Ilse`."""
    return all(map(_has_more_words, party.names))


def is_ragged(party: Entity) -> bool:
    """With or without a legal form."""
    return _is_torn(party) or _may_begin_with_its_label(party)


def _has_more_words(name: Name) -> bool:
    more = None if name.legal or TRADE.search(name.text) else _MORE_WORDS.fullmatch(name.phrase.text, name.end)
    known = any(token.concepts - NEUTRAL for token in name.phrase.tokens if token.start > name.end)
    return bool(more and not known and not only_describes(more[1]))


def _is_torn(party: Entity) -> bool:
    names = [name for name in party.names if name.legal] or party.names
    texts = [name.in_full for name in names]
    return all(_TORN.search(text) or _RUNS_ON.search(text) or not has_its_own_words(text) for text in texts)


def _may_begin_with_its_label(party: Entity) -> bool:
    """`Verkäufer Acme GmbH`. Under a heading of its own, such a word does belong to the name."""
    if party.clues.keys() & {*HEADED, "buyer", "domain", "repeated"}:
        return False
    name = party.names[0]
    opening = name.phrase.tokens_in(name.start, name.end)[:1]
    return len(name.text.split()) > 2 and any(token.concepts & {"seller", "buyer"} for token in opening)
