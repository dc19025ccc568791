"""What speaks for a name being the vendor's or the buyer's."""

import re
from dataclasses import dataclass, field
from itertools import islice

from services.reading.page.document import Document
from services.reading.page.labels import label_to_the_left
from services.reading.page.layout import Phrase
from services.reading.parties.names import Name, is_address, names_in
from services.reading.parties.zones import Party, Zone, party_of
from services.values.text import squeeze

LETTERHEAD = 0.13
FOOTER = 0.84
"""As fractions of the page's height."""
LARGE_TYPE = 1.25
BLOCK_LINES = 7
MIN_SHARED_KEY = 5

_DOMAIN = re.compile(r"(@|www\.|https?://)?((?:[\w-]+\.)+)(?:com?\.[a-z]{2}|[a-z]{2,7})\b", re.IGNORECASE)
_MAILBOXES = frozenset(
    {"gmail", "googlemail", "yahoo", "hotmail", "outlook", "icloud", "gmx", "web", "example", "mail"}
)
_SECOND_LEVELS = ("co", "com", "org", "net", "or", "ne", "www")
_OF_A_BUSINESS = frozenset({"phone", "web", "company_id"})


@dataclass(eq=False)
class Entity:
    """One company or person, wherever it is named."""

    names: list[Name] = field(default_factory=list)
    clues: dict[str, Name] = field(default_factory=dict)
    """Each clue with the mention that gave it."""


def entities_of(document: Document, zones: list[Zone]) -> list[Entity]:
    owners = {phrase: zone for zone in zones for phrase in zone.phrases}
    names = [name for phrase in document.phrases for name in names_in(phrase) if not _is_incidental(name)]
    headed = _first_in_each_zone(names, zones)
    domains = _domains(document, owners)
    entities = _group(names)
    for entity in entities:
        for name in entity.names:
            for clue in _clues(name, headed.get(name), owners.get(name.phrase), document):
                entity.clues.setdefault(clue, name)
            if any(_matches(name, domain) for domain in domains):
                entity.clues.setdefault("domain", name)
        if len({(name.phrase.text, round(name.phrase.y0)) for name in entity.names}) > 1:
            entity.clues["repeated"] = entity.names[0]
    return entities


def _label(name: Name) -> frozenset[str]:
    left = label_to_the_left(name.phrase) if name.start <= 2 else None
    return name.intro or (left.concepts or frozenset({"unknown"}) if left and left.colon else frozenset())


def _is_incidental(name: Name) -> bool:
    """A bank, a contact or the value of some other label."""
    label = _label(name) - {"filler"}
    if label and not party_of(label) and not label <= {"name", "address", "contact"}:
        return not name.legal or bool(label & {"bank", "delivery"})
    own = frozenset().union(*(token.concepts for token in name.phrase.tokens if name.start <= token.start < name.end))
    return "bank" in own and not party_of(label) and name.line.index > 2


def _group(names: list[Name]) -> list[Entity]:
    """A short name joins the longer one that it begins: `Acme` in the logo and `Acme Tools Ltd` in the footer."""
    entities: dict[str, Entity] = {}
    for name in names:
        entities.setdefault(name.key, Entity()).names.append(name)
    legal = [key for key, entity in entities.items() if any(name.legal for name in entity.names)][:50]
    for key in [key for key in entities if key not in legal and len(key) >= MIN_SHARED_KEY - 1]:
        longer = [other for other in legal if other.startswith(key)]
        if len(longer) == 1:
            entities[longer[0]].names += entities.pop(key).names
    return list(entities.values())


def _first_in_each_zone(names: list[Name], zones: list[Zone]) -> dict[Name, Party]:
    by_phrase: dict[Phrase, list[Name]] = {}
    for name in names:
        by_phrase.setdefault(name.phrase, []).append(name)
    headed: dict[Name, Party] = {name: party for name in names if name.intro and (party := party_of(name.intro))}
    for zone in zones:
        inside = [name for phrase in zone.phrases for name in by_phrase.get(phrase, ())]
        people = [name for name in inside if "contact" in _label(name) | name.phrase.concepts]
        inside = [
            name for name in inside if name not in people and "address" not in _label(name) - {zone.party}
        ] or people
        labelled = [name for name in inside if "name" in _label(name)]
        companies = [name for name in inside[:2] if name.legal]
        first = next(iter(labelled or companies or inside), None)
        if first and (labelled or not _follows_an_address(first, zone)):
            headed.setdefault(first, zone.party)
    return headed


def _follows_an_address(name: Name, zone: Zone) -> bool:
    before = zone.phrases[1 : zone.phrases.index(name.phrase)]
    return not name.legal and any(is_address(phrase.text, phrase.concepts) for phrase in before)


def _clues(name: Name, party: Party | None, zone: Zone | None, document: Document) -> list[str]:
    if party:
        return [party, *(["legal"] if name.legal else [])]
    if name.honoured or ((beside := name.phrase.right()) and beside.concepts == {"honorific"}):
        return ["buyer"]
    if zone and zone.party in ("buyer", "third_party"):
        return ["near_buyer"]
    phrase, page = name.phrase, name.line.page
    if "contact" in _label(name):
        return []
    block = list(islice(phrase.column_below(1.6), BLOCK_LINES)) if name.start <= 2 else []
    above = phrase.above(1.2)
    within_an_address = (
        above and not name.legal and is_address(above.text, above.concepts) and not _is_a_sender_line(above)
    )
    on_first_page = page is document.lines[0].page
    has_address = not within_an_address and any(is_address(each.text, each.concepts) for each in block[:3])
    details = frozenset().union(phrase.concepts, *(each.concepts for each in block))
    found = {
        "legal": name.legal,
        "sender_line": name.addressed and (name.legal or phrase.text.count(",") > 1 or len(phrase.tokens) > 6),
        "address": has_address,
        "contact": not within_an_address
        and (bool(details & _OF_A_BUSINESS) or any("@" in each.text for each in block)),
        "tax_id": not within_an_address and "tax_id" in details,
        "letterhead": on_first_page and not within_an_address and _at_the_top(phrase, document),
        "large": on_first_page and phrase.size >= LARGE_TYPE * document.body_size and phrase.y0 < page.height / 3,
        "footer": page.kind != "sheet"
        and phrase.y0 > FOOTER * page.height
        and (name.legal or name.addressed or has_address),
        "window": has_address and bool(above and _is_a_sender_line(above)),
        "person": "person" in phrase.concepts or bool(above and above.concepts == {"person"}),
    }
    return [clue for clue, holds in found.items() if holds]


def _is_a_sender_line(phrase: Phrase) -> bool:
    return any(name.addressed and name.start == 0 for name in names_in(phrase))


def _at_the_top(phrase: Phrase, document: Document) -> bool:
    above = phrase.above(1.2)
    opens_a_block = not above or not above.unknown
    return (
        opens_a_block
        and phrase.line.index <= 3
        and phrase.y0
        < max(LETTERHEAD * phrase.line.page.height, document.lines[0].y1 + 1 if phrase.line.page.kind != "text" else 0)
    )


def _domains(document: Document, owners: dict[Phrase, Zone]) -> set[str]:
    found = set()
    for phrase in document.phrases:
        zone = owners.get(phrase)
        if "." in phrase.text and not (zone and zone.party in ("buyer", "third_party")):
            for match in _DOMAIN.finditer(phrase.text):
                labels = [label for label in match[2].lower().split(".") if label and label not in _SECOND_LEVELS]
                if labels and (match[1] or match[0].lower().endswith(".com")) and labels[-1] not in _MAILBOXES:
                    found.add(squeeze(labels[-1]))
    return found


def _matches(name: Name, domain: str) -> bool:
    if "." in name.text and squeeze(name.text.rpartition(".")[0]) == domain and not name.legal:
        return False  # the domain itself
    first = squeeze(name.text.split()[0])
    if len(domain) < MIN_SHARED_KEY - 1 or len(name.key) < MIN_SHARED_KEY - 1:
        return domain in (name.key, first)
    return (
        domain in name.key or domain.startswith(name.key) or (len(first) >= MIN_SHARED_KEY and domain.startswith(first))
    )
