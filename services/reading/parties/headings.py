"""A heading, a label or a stamp that we do not know, which looks like a name at the top of a party's block."""

from services.reading.page.labels import concepts
from services.reading.page.layout import Phrase
from services.reading.parties.addresses import is_an_address
from services.reading.parties.comparisons import heads_street_and_town
from services.reading.parties.entities import Entity, are_namesakes
from services.reading.parties.names import names_in
from services.reading.parties.weights import ABOUT_THE_WORDS
from services.reading.parties.zones import Zone
from services.values.names import TRADE

MAX_WORDS = 3

_IN_A_HEADING = concepts("to address details payment delivery buyer")


def may_head_the_vendor(vendor: Entity, others: list[Entity], zones: list[Zone]) -> bool:
    """It is set like the buyer's heading, or stands right over a firm of another name."""
    name = vendor.names[0]
    if vendor.clues.keys() & ABOUT_THE_WORDS or not _is_short_and_plain(vendor):
        return False
    under = name.phrase.below()
    firms = (each for each in others if "legal" in each.clues and not are_namesakes(each, vendor))
    over_a_firm = any(mention.phrase is under for each in firms for mention in each.names)
    return over_a_firm or any(_is_its_twin(zone.heading, name.phrase) for zone in zones)


def may_head_the_buyer(buyer: Entity) -> bool:
    """One word, or words that lead on, with a further name by it or no whole address under it."""
    name = buyer.names[0]
    if buyer.clues.keys() & {"served", "own", "legal", "domain"} or not _is_short_and_plain(buyer):
        return False
    one_word = " " not in name.text and name.text.lower() != name.text.upper()
    if "buyer" in buyer.clues:
        beside = name.phrase.right()
        return (
            one_word
            and beside is not None
            and any(each.legal for each in names_in(beside))
            and not heads_street_and_town(name)
        )
    labels = one_word or not name.concepts.isdisjoint(_IN_A_HEADING)
    return labels and (_has_a_further_name(name.phrase) or not (name.addressed or heads_street_and_town(name)))


def _is_short_and_plain(party: Entity) -> bool:
    name = party.names[0]
    once = len({each.phrase.text for each in party.names}) == 1
    return once and not name.start and len(name.text.split()) <= MAX_WORDS and not TRADE.search(name.text)


def _is_its_twin(heading: Phrase, phrase: Phrase) -> bool:
    """Level with it or in its column, and in the same type, which is not that of the line below."""
    if heading.unknown or heading is phrase or heading.line.page is not phrase.line.page:
        return False
    in_line = heading.line is phrase.line or abs(heading.x0 - phrase.x0) < phrase.size
    under = phrase.below()
    return in_line and heading.is_set_like(phrase) and under is not None and not phrase.is_set_like(under)


def _has_a_further_name(phrase: Phrase) -> bool:
    near = (each for each in (phrase.below(), phrase.right()) if each and not is_an_address(each))
    return any(not name.start for each in near for name in names_in(each))
