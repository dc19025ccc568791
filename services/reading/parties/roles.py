"""Telling the vendor from the buyer. A name needs several clues behind it before it is trusted."""

import re
from typing import NamedTuple

from services.domain.analysis import FieldValue
from services.domain.policy import Company
from services.reading.page.candidates import Candidate, alternatives, joint_certainty
from services.reading.page.labels import concepts
from services.reading.parties.comparisons import compare, mark_the_address_beside_the_delivery, mark_the_addressee
from services.reading.parties.doubts import MONOGRAM_LETTERS, doubts_the_buyer, doubts_the_vendor
from services.reading.parties.entities import Entity, is_abbreviated, spells_out
from services.reading.parties.names import Name
from services.reading.parties.weights import BUYER, CLUES, OF_THE_BUYER, VENDOR, Ranking, ranked
from services.reading.parties.wrapping import may_be_one_line_of_it
from services.reading.parties.zones import Zone
from services.values.names import name_key, without_form_of_address

SAFE_MARGIN = 1.5
VENDOR_TRUSTED = 3.75
BUYER_TRUSTED = 3.25
"""The scores at which a name without a rival reaches the default review threshold."""
TRUSTED = 0.8
UNCORROBORATED = 0.7
MAX_MENTIONS = 20

_WEB_ADDRESS = re.compile(r"[a-z\d-]+(?:\.[a-z]{2,})+")
_OF_AN_IMPRINT = concepts("tax_id company_id capital")


class Parties(NamedTuple):
    vendor: Entity | None
    buyer: Entity | None
    others: list[Entity]
    """All but the vendor."""
    fields: dict[str, FieldValue]

    @property
    def names(self) -> list[str]:
        """Of the vendor and the buyer, as each mention gives them."""
        return [name.in_full for party in (self.vendor, self.buyer) if party for name in party.names[:MAX_MENTIONS]]


def assign(entities: list[Entity], zones: list[Zone], company: Company) -> Parties:
    own = {name_key(name) for name in company.names}
    for entity in entities:
        if any(name.key in own for name in entity.names):
            entity.clues["own"] = entity.names[0]
    buyer_known = any(entity.clues.keys() & {*OF_THE_BUYER, "attention"} for entity in entities)
    filled = {zone.party for zone in zones if _is_filled_in(zone)}
    buyer_known |= "buyer" in filled
    if not buyer_known:
        mark_the_address_beside_the_delivery(entities, zones)
    compare(entities, zones, buyer_known=buyer_known or "third_party" in filled)
    fields = {}
    vendors = _deferring_to_a_heading(ranked(entities, VENDOR))
    vendor = vendors[0][1] if vendors else None
    others = [entity for entity in entities if entity is not vendor]
    if vendor:
        doubted = doubts_the_vendor(vendor, others, zones, buyer_known=buyer_known)
        fields["vendor_name"] = _field(vendors, VENDOR_TRUSTED, "seller", doubted=doubted)
        if fields["vendor_name"].confidence >= TRUSTED:
            mark_the_addressee(others, zones)
    buyers = _deferring_to_a_firm(ranked(others, BUYER))
    buyer = buyers[0][1] if buyers else None
    if buyer:
        field = fields["buyer_name"] = _field(buyers, BUYER_TRUSTED, "buyer", doubted=doubts_the_buyer(buyer, others))
        field.value = field.value if "legal" in buyer.clues else without_form_of_address(field.value)
    return Parties(vendor, buyer, others, fields)


def _is_filled_in(zone: Zone) -> bool:
    """Even where we cannot make out a name. A customer's number is not enough, nor is a guest."""
    worded = len(zone.phrases) > 2 and (zone.heading.unknown > 0 or not zone.phrases[1].text.isdigit())
    return worded and "served" not in zone.heading.concepts


def _deferring_to_a_heading(ranking: Ranking) -> Ranking:
    """A marketplace fills the letterhead and the footer, but the vendor is whoever stands under `Sold by`."""
    if not any("seller" in entity.clues for _, entity in ranking):
        return ranking
    limit = CLUES["seller"][VENDOR] - 0.5
    capped = [(score if "seller" in entity.clues else min(score, limit), entity) for score, entity in ranking]
    return sorted(capped, key=lambda pair: -pair[0])


def _deferring_to_a_firm(ranking: Ranking) -> Ranking:
    """A guest's firm pays, if it has an address."""
    if ranking and ranking[0][1].clues.keys() >= {"legal", "address"}:
        return [(score, entity) for score, entity in ranking if "served" not in entity.clues] or ranking
    return ranking


def _field(ranking: Ranking, trusted: float, heading: str, *, doubted: bool) -> FieldValue:
    (score, entity), *rivals = ranking
    name = _best_mention(entity, heading)
    margin = score - rivals[0][0] if rivals else score
    support = TRUSTED + (0.05 if score >= trusted else 0.12) * (score - trusted)
    lead = 0.5 + 0.3 * margin / SAFE_MARGIN
    certainty = joint_certainty([each for each in entity.names[:MAX_MENTIONS] if each.key == name.key])
    field = name.field(name.in_full, min(UNCORROBORATED if doubted else 0.98, support, lead, certainty))
    mentions = [(_best_mention(other, heading), points) for points, other in rivals[:3]]
    field.alternatives = alternatives([Candidate(other.in_full, other, points) for other, points in mentions])
    return field


def _best_mention(entity: Entity, heading: str) -> Name:
    """With its legal form; whole; as under its heading or in the imprint; and as most clearly and most often spelt."""
    names = entity.names[:MAX_MENTIONS]
    addressed = (entity.clues.get("sender_line"), entity.clues.get("address"))
    texts, longest = [name.text for name in names], max(len(name.key) for name in names)
    return max(
        names,
        key=lambda name: (
            name.legal,
            not _WEB_ADDRESS.fullmatch(name.text),
            not is_abbreviated(name) and len(name.key) > MONOGRAM_LETTERS,
            len(name.key) == longest or not may_be_one_line_of_it(name),
            name is entity.clues.get(heading),
            not name.start and not name.phrase.concepts.isdisjoint(_OF_AN_IMPRINT),
            any(spells_out(name, logo) for logo in names),
            name in addressed,
            name.certainty,
            texts.count(name.text),
        ),
    )
