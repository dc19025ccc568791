"""Telling the vendor from the buyer. A name needs several clues behind it before it is trusted."""

from typing import NamedTuple

from services.domain.analysis import FieldValue
from services.domain.policy import Company
from services.reading.page.candidates import Candidate, alternatives, joint_certainty
from services.reading.parties.clues import Entity
from services.reading.parties.names import Name
from services.values.names import name_key

VENDOR_CLUES = {
    "seller": 6.0, "holder": 2.5, "domain": 2.5, "sender_line": 2.0, "footer": 2.0, "letterhead": 1.75, "legal": 1.25,
    "large": 1.0, "address": 1.0, "contact": 1.0, "tax_id": 0.75, "repeated": 0.5,
    "buyer": -9.0, "own": -3.0, "third_party": -3.0, "window": -3.0, "near_buyer": -2.0, "person": -1.0,
}  # fmt: skip
BUYER_CLUES = {
    "buyer": 6.0, "own": 4.0, "window": 3.0, "address": 2.5, "third_party": 2.0, "legal": 1.0, "person": 1.0,
    "repeated": 0.25, "seller": -9.0, "holder": -4.0, "footer": -3.0, "domain": -1.0, "sender_line": -2.0, "large": -0.5,
}  # fmt: skip
MIN_SCORE = 1.5
SAFE_MARGIN = 1.75
VENDOR_TRUSTED = 3.75
BUYER_TRUSTED = 3.25
"""The scores at which a name without a rival reaches the default review threshold."""


class Parties(NamedTuple):
    vendor: Entity | None
    buyer: Entity | None
    fields: dict[str, FieldValue]


def assign(entities: list[Entity], company: Company) -> Parties:
    own = {name_key(name) for name in company.names}
    for entity in entities:
        entity.clues |= {"own": name for name in entity.names if name.key in own}
    # Once a heading names the buyer, whoever else has an address is more likely the vendor.
    buyer_known = any(entity.clues.keys() & {"buyer", "own"} for entity in entities)
    vendors = _ranked(entities, VENDOR_CLUES | {"address": 1.75} if buyer_known else VENDOR_CLUES)
    vendor = vendors[0][1] if vendors else None
    buyers = _ranked([entity for entity in entities if entity is not vendor], BUYER_CLUES)
    fields = {}
    if vendors:
        fields["vendor_name"] = _field(vendors, VENDOR_TRUSTED, "seller")
    if buyers:
        fields["buyer_name"] = _field(buyers, BUYER_TRUSTED, "buyer")
    return Parties(vendor, buyers[0][1] if buyers else None, fields)


def _ranked(entities: list[Entity], weights: dict[str, float]) -> list[tuple[float, Entity]]:
    scored = [(sum(weights.get(clue, 0.0) for clue in entity.clues), entity) for entity in entities]
    return sorted((pair for pair in scored if pair[0] >= MIN_SCORE), key=lambda pair: -pair[0])


def _field(ranked: list[tuple[float, Entity]], trusted: float, heading: str) -> FieldValue:
    (score, entity), *rivals = ranked
    name = _best_mention(entity, heading)
    margin = score - rivals[0][0] if rivals else score
    confidence = min(0.98, 0.8 + (0.05 if score >= trusted else 0.12) * (score - trusted))
    confidence = min(confidence, 0.5 + 0.3 * margin / SAFE_MARGIN)
    certainty = joint_certainty([each for each in entity.names if each.key == name.key])
    field = name.field(name.text, min(confidence, max(certainty, 0.9 * ("domain" in entity.clues and certainty > 0.6))))
    mentions = [(_best_mention(other, heading), points) for points, other in rivals[:3]]
    field.alternatives = alternatives([Candidate(other.text, other, points) for other, points in mentions])
    return field


def _best_mention(entity: Entity, heading: str) -> Name:
    """As it stands under its heading; else with its legal form, and as most often spelt."""
    texts = [name.text for name in entity.names[:20]]
    return max(
        entity.names[:20],
        key=lambda name: (name.legal, name is entity.clues.get(heading), name.certainty, texts.count(name.text)),
    )
