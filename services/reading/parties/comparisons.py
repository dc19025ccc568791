"""Clues that lie in how the parties stand to one another."""

from itertools import islice

from services.reading.page.labels import NEUTRAL, concepts
from services.reading.page.layout import Phrase
from services.reading.parties.addresses import is_an_address, make_a_whole_address
from services.reading.parties.blocks import NAME_LINES, is_a_slogan
from services.reading.parties.entities import Entity
from services.reading.parties.names import Name
from services.reading.parties.weights import NEVER_OF_A_BUYER, OF_THE_BUYER, VENDOR, ranked
from services.reading.parties.zones import Zone

_OF_A_PARTY = concepts("address sender_line legal seller bare_firm bare_from")
_OF_ANOTHER_ROLE = (NEVER_OF_A_BUYER - {"contact", "domain"}) | {"under_a_heading", "third_party", "served"}
HEAVIER = frozenset({"bold", "large"})
_SLIGHT = frozenset({"foreign_domain", "one_of_two", "repeated", "tax_id"})
ABOVE_THE_WINDOW = 0.12
ADDRESS_AREA = 0.4
"""As fractions of the page's height."""
ADDRESS_LINES = 3
ADDRESS_HEIGHT = 3
"""In type sizes."""


def compare(entities: list[Entity], zones: list[Zone], *, buyer_known: bool) -> None:
    """Adds the clues to the entities."""
    if buyer_known:
        _mark_the_only_other(entities)
        _mark_the_other_address(entities, zones)
    else:
        _mark_the_left_of_two(entities)
    _mark_the_sender(entities)


def mark_the_address_beside_the_delivery(entities: list[Entity], zones: list[Zone]) -> None:
    """Shops put the billing address level with the delivery address, and head only the second."""
    lines = {zone.heading.line for zone in zones if zone.party == "third_party"}
    for entity in entities:
        name = entity.clues.get("address")
        if name and name.line in lines and name.line.index > 1 and entity.clues.keys().isdisjoint(HEAVIER):
            entity.clues["beside_the_delivery"] = name


def mark_the_addressee(others: list[Entity], zones: list[Zone]) -> None:
    """Once the vendor is known and no heading names the buyer, the one other party at the head of the page is it."""
    headed = any(zone.party == "buyer" and "served" not in zone.heading.concepts and zone.phrases[2:] for zone in zones)
    if headed or any(each.clues.keys() & OF_THE_BUYER for each in others):
        return
    parties = [each for each in others if _may_be_addressed(each)]
    if len(parties) == 1 and ("legal" in parties[0].clues or heads_street_and_town(parties[0].clues["address"])):
        parties[0].clues["addressee"] = parties[0].names[0]
        for clue in ("contact", "domain"):  # they spoke against it only while it might have been the vendor
            parties[0].clues.pop(clue, None)


def _may_be_addressed(entity: Entity) -> bool:
    clues, name = entity.clues.keys(), entity.names[0]
    at_the_head = name.line.page.number == 1 and name.phrase.y0 < ADDRESS_AREA * name.line.page.height
    addressed = "address" in clues or ("legal" in clues and bool(clues & {"attention", "contact", "letterhead"}))
    a_heading = is_a_slogan(name.text) or "details" in name.phrase.concepts
    return at_the_head and addressed and clues.isdisjoint(_OF_ANOTHER_ROLE) and not a_heading


def heads_street_and_town(name: Name) -> bool:
    return sum(map(is_an_address, islice(name.phrase.column_below(), ADDRESS_LINES))) > 1


def is_a_party(entity: Entity) -> bool:
    """Surely so: any word may stand over a line with a number in it."""
    name = entity.clues.get("address")
    whole = name is not None and make_a_whole_address(islice(name.phrase.column_below(), NAME_LINES))
    return whole or not entity.clues.keys().isdisjoint({"legal", "sender_line", "person"})


def _mark_the_sender(entities: list[Entity]) -> None:
    """Of two addresses, the sender's opens the page: in heavier type, or higher than an envelope's window."""
    blocks = {entity: name for entity in entities if "footer" not in entity.clues and (name := _block_of(entity))}
    if len(blocks) < 2 or any("domain" in entity.clues for entity in blocks) or sum(map(is_a_party, blocks)) < 2:
        return
    (sender, first), (addressee, second), *_ = sorted(blocks.items(), key=lambda block: block[1].line.place)
    firms = (each.clues["letterhead"] for each in entities if each.clues.keys() >= {"legal", "letterhead"})
    if "letterhead" not in sender.clues or any(each.phrase.y1 < first.phrase.y0 - first.phrase.size for each in firms):
        return
    no_heavier = sender.clues.keys() & HEAVIER <= addressee.clues.keys()
    if no_heavier and _stands_to_the_right(first.phrase, second.phrase):
        return
    level = first.phrase.y1 >= second.phrase.y0
    if level and "tax_id" in addressee.clues and sender.clues.keys().isdisjoint({"tax_id", "legal", "large"}):
        return  # bold type does not outweigh the tax number beside it
    if sender.clues.keys() & HEAVIER or _heads_a_letter(sender, addressee, first.phrase, second.phrase, entities):
        if not level or not addressee.clues.keys() & HEAVIER:
            sender.clues["opens_the_page"] = first
        if not level:
            addressee.clues.pop("letterhead", None)


def _stands_to_the_right(first: Phrase, second: Phrase) -> bool:
    """Of two blocks side by side, the one that starts a line or two higher need not be the sender's."""
    return second.x1 < first.x0 and second.y0 - first.y0 < (ADDRESS_HEIGHT + 1) * first.size


def _mark_the_left_of_two(entities: list[Entity]) -> None:
    """Side by side, the vendor comes first. That alone proves nothing, but it must also give its address and number."""
    firms = [each for each in entities if each.clues.keys() & {"legal", "address"}]
    if len(firms) != 2:
        return
    left, right = sorted(firms, key=lambda entity: entity.names[0].phrase.x0)
    level = left.names[0].line is right.names[0].line and len(right.names) == 1
    fuller = "address" not in right.clues or ("tax_id" in left.clues and "tax_id" not in right.clues)
    rivalled = right.clues.keys() & (NEVER_OF_A_BUYER - (set() if "address" in right.clues else {"contact"}))
    if level and fuller and not rivalled and left.clues.keys() >= {"legal", "address"}:
        left.clues["opens_the_page"] = left.names[0]


def _block_of(entity: Entity) -> Name | None:
    """The mention that heads its address or, for a firm in the letterhead, its tax number or the page."""
    clues = entity.clues
    in_the_letterhead = clues.get("tax_id") or clues.get("large") if clues.keys() >= {"legal", "letterhead"} else None
    return clues.get("address") or in_the_letterhead


def _heads_a_letter(sender: Entity, addressee: Entity, first: Phrase, second: Phrase, entities: list[Entity]) -> bool:
    """One address at the very top, another wholly below it, and no sign of any other sender."""
    page = first.line.page
    at_the_top = page.kind in ("text", "flow") and first.y0 < ABOVE_THE_WINDOW * page.height
    below = second.line.page is page and ADDRESS_HEIGHT * first.size < second.y0 - first.y0 < page.height / 3
    contested = any(each.clues.keys() & NEVER_OF_A_BUYER for each in entities if each is not sender)
    contested |= "tax_id" in addressee.clues and "tax_id" not in sender.clues
    return at_the_top and below and not contested and sender.clues.keys().isdisjoint({"person", "attention", "buyer"})


def _mark_the_only_other(entities: list[Entity]) -> None:
    """Once the buyer is known, the one other party with an address, a legal form or the letterhead is the vendor."""
    possible = [entity for _, entity in ranked(entities, VENDOR)]
    parties = [each for each in possible if each.clues.keys() & _OF_A_PARTY]
    at_the_top = [each for each in possible if "letterhead" in each.clues]
    parties = parties or [each for each in at_the_top if each.clues.keys() & HEAVIER] or at_the_top
    if not possible:  # too weak to be saved, but worth suggesting
        parties = [each for each in entities if each.clues.keys() - _SLIGHT == {"address"}]
    if len(parties) == 1:
        parties[0].clues["only_other"] = parties[0].names[0]


def _mark_the_other_address(entities: list[Entity], zones: list[Zone]) -> None:
    """A buyer whose heading comes with an address has no need of a second one beside it."""
    buyer = next((zone for zone in zones if zone.party == "buyer" and any(map(is_an_address, zone.phrases))), None)
    other = next((each for each in entities if each.clues.keys() >= {"only_other", "address"}), None)
    if not buyer or not other or other.clues.keys() & {"under_a_heading", "person"}:
        return
    name, last = other.clues["address"], buyer.phrases[-1].line
    if heads_street_and_town(name) and name.line.place <= last.place and name.phrase.concepts <= NEUTRAL:
        other.clues["faces_the_buyer"] = name
