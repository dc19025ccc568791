"""Signs that we have the right party, but not just its name: too little of it, or other words along with it."""

import re

from services.reading.page.labels import NEUTRAL
from services.reading.parties.entities import Entity, fullest_mentions
from services.reading.parties.names import Name
from services.reading.parties.weights import HEADED
from services.reading.parties.wording import MAX_WORDS
from services.reading.parties.wrapping import may_wrap
from services.values.names import TRADE, has_its_own_words, only_describes, without_its_form

MAX_PLAIN_WORDS = 4
"""How long a name may be that is partly in small letters, as `Vltavský hosting` is, and is printed only once."""

_TORN = re.compile(r"^&|&$|^[^(]*\)|\d\. [A-Z]{3}|\b(?:IS|ARE)(?: AN?\b|$)|[A-Z]{5}\. [A-Z]+ [A-Z]+ [A-Z]")
"""Half a name, as in `& Co. KG`, or a piece of a sentence in capitals."""
_RUNS_ON = re.compile(
    r"^(?:\[\d|[A-Z]+-\d{3}|To [A-Z]|Attention )| (?:Attn|c/o|PAID)\b| [A-Z]*\d{6}| \d\d? \w+ 20\d\d$"
)
"""A name with a label, a customer's number, a stamp or a date in the same breath."""
_JOINING_WORD = re.compile(
    "and|of|the|for|at|on|in|to|und|für|am|an|im|zum|zur|vom|von|zu|der|den|et|de|du|des|la|le|les|au|aux|à|en|sur|y|e|i"
    "|del|della|dei|di|da|do|dos|das|van|ter|te|ten|voor|het|och|på|för|w|z|a|na|v|u"
)
_NOT_OF_A_NAME = re.compile(r"[$€£¥%?=\[\]{}<>]|(?<!\S)[a-zà-ÿ]{4,}[.!] ")
_NAMES_AN_AGENT = re.compile(r"(?:\S+ von|.* (?:by|from|par|por|door|durch|przez|av)) [A-ZÀ-Ž]")
"""`Fulfilled by Acme Ltd`, whatever the verb."""
_LEADING_WORDS = re.compile(r"[A-ZÀ-Ž][^\d:,]+, ")
_MORE_WORDS = re.compile(r"(?:,| [-–/]) ([A-ZÀ-Ž][^\d@:]+)")


def may_be_cut_short(party: Entity) -> bool:
    """After a comma or a dash, its name may go on as well as its town begin: `Varga, Ilse`."""
    return all(map(_has_more_words, party.names))


def is_ragged(party: Entity) -> bool:
    """With or without a legal form."""
    return may_wrap(party) or _is_torn(party) or _may_hold_its_label(party) or all(map(_may_begin_earlier, party.names))


def _has_more_words(name: Name) -> bool:
    more = None if name.legal or TRADE.search(name.text) else _MORE_WORDS.fullmatch(name.phrase.text, name.end)
    known = any(token.concepts - NEUTRAL for token in name.phrase.tokens if token.start > name.end)
    return bool(more and not known and not only_describes(more[1]))


def _may_begin_earlier(name: Name) -> bool:
    """One word and a form, after a comma: `Quinta Alta, Vinhos, Lda.`"""
    lead = name.phrase.text[: name.start]
    return (
        name.legal
        and len(without_its_form(name.text).strip(" ,").split()) == 1
        and bool(_LEADING_WORDS.fullmatch(lead))
    )


def _is_torn(party: Entity) -> bool:
    texts = [name.in_full for name in fullest_mentions(party)]
    return all(
        _TORN.search(text) or _RUNS_ON.search(text) or not has_its_own_words(text) or _is_prose(text, party)
        for text in texts
    )


def _is_prose(text: str, party: Entity) -> bool:
    """A name is in capitals but for its joining words, or wholly in small letters. Any other must be short or recur."""
    words = without_its_form(text).split()
    if _NOT_OF_A_NAME.search(" ".join(words)) or (len(words) > 1 and _JOINING_WORD.fullmatch(words[-1])):
        return True
    in_small_letters = [word.islower() for word in words if not _JOINING_WORD.fullmatch(word)]
    mixed = len(set(in_small_letters)) > 1 and len(in_small_letters) > MAX_PLAIN_WORDS
    recurs = len({name.phrase.text for name in party.names if name.in_full == text}) > 1
    mixed |= text.isupper() and all(map(_is_amid_capitals, party.names))
    led_up_to = _NAMES_AN_AGENT.match(text) is not None and "letterhead" not in party.clues
    return (mixed or led_up_to) and not recurs


def _is_amid_capitals(name: Name) -> bool:
    """In a long sentence in capitals, nothing shows where a name begins."""
    lead = name.phrase.text[: name.start]
    return lead.isupper() and not name.intro and len(name.phrase.words) > MAX_WORDS


def _may_hold_its_label(party: Entity) -> bool:
    """`Verkäufer Acme GmbH`. Under a heading of its own, such a word does belong to the name."""
    if party.clues.keys() & {*HEADED, "buyer", "domain", "repeated"}:
        return False
    name = party.names[0]
    tokens = name.phrase.tokens_in(name.start, name.end)
    labels = any(token.concepts & {"seller", "buyer"} for token in tokens[:1] + tokens[-1:])
    titles = any(token.concepts & {"invoice", "receipt"} for token in tokens[:1]) and not name.text.istitle()
    return len(name.text.split()) > 2 and (labels or (titles and not name.text.isupper()))
