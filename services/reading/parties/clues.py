"""What speaks for a name being the vendor's or the buyer's."""

import re

from services.reading.page.document import Document
from services.reading.page.layout import Phrase
from services.reading.parties.addresses import domains_in, is_a_bare_domain, is_an_address
from services.reading.parties.agency import heads_the_principal, is_the_agent
from services.reading.parties.blocks import LETTERHEAD_LINES, NAME_LINES, Surroundings, employs, in_the_footer
from services.reading.parties.entities import (
    Entity,
    group,
    label_of,
    mentions_in,
    owns,
    shares_a_word,
    with_the_imprint,
    with_the_logo,
)
from services.reading.parties.names import Name
from services.reading.parties.zones import Party, Zone, party_named, party_of
from services.values.text import squeeze

_TOWN_AND_REGION = re.compile(r"(?:[A-Z][A-Za-z]+\.?,? ){1,2}(?:AB|SA|NV)")


def entities_of(document: Document, zones: list[Zone]) -> list[Entity]:
    page = _Page(document, zones)
    entities = group(page.names)
    for entity in entities:
        for name in entity.names:
            for clue in page.clues(name):
                entity.clues.setdefault(clue, name)
        if len({(name.phrase.text, round(name.phrase.y0)) for name in entity.names}) > 1:
            entity.clues["repeated"] = entity.names[0]
        if page.domains:
            entity.clues[_domain_clue(entity, page.domains)] = entity.names[0]
    return with_the_logo(with_the_imprint(entities))


def _domain_clue(entity: Entity, domains: set[str]) -> str:
    pairs = [(name, domain) for name in entity.names[:NAME_LINES] for domain in domains]
    if any(owns(*pair) for pair in pairs):
        return "domain"
    return "domain_word" if any(shares_a_word(*pair) for pair in pairs) else "foreign_domain"


class _Page:
    def __init__(self, document: Document, zones: list[Zone]) -> None:
        self.document = document
        self.of_the_buyer = {each for zone in zones if zone.party in ("buyer", "third_party") for each in zone.phrases}
        outside = (each for each in document.phrases if each not in self.of_the_buyer and "maker" not in each.concepts)
        self.domains = {
            domain for phrase in outside if _may_hold_a_domain(phrase) for domain in domains_in(phrase.text)
        }
        self.names = [name for name in mentions_in(document.phrases, self.domains) if not _is_a_town(name, document)]
        self.by_phrase: dict[Phrase, list[Name]] = {}
        for name in self.names:
            self.by_phrase.setdefault(name.phrase, []).append(name)
        self.surroundings = Surroundings(document, self.by_phrase)
        self.headed: dict[Name, str] = {name: party for name in self.names if (party := _label_of_a_party(name))}
        self.headed |= {name: "served" for name in self.headed if "served" in name.intro and not name.legal}
        for name in self.names:
            if firm := self._employer_of(name):
                self.headed |= {firm: "buyer", name: "near_buyer"}
        for zone in zones:
            if named := self._named_by(zone):
                self.headed[named] = _heading_clue(zone, named)

    def clues(self, name: Name) -> list[str]:
        legal = ["legal"] if name.legal else []
        beside = name.phrase.right()
        if is_the_agent(name):
            return ["agent"]
        if name.text.islower() and _is_a_column_heading(name):
            return []
        if self.headed.get(name) == "holder":
            prominent = [clue for clue in self.surroundings.clues(name) if clue in ("letterhead", "large")]
            a_factor = "factor" in self.document.concepts and "large" not in prominent
            return [] if a_factor else ["holder", *legal, *prominent]
        if self.headed.get(name) == "seller" and self._follows_an_item(name):
            return ["bare_seller", *legal]
        if name in self.headed:
            return [self.headed[name], *legal]
        if name.honoured or (beside and beside.concepts == {"honorific"}):
            return ["near_buyer" if "contact" in name.phrase.concepts else "buyer", *legal]
        if name.phrase in self.of_the_buyer:
            return ["near_buyer"]
        if _is_a_column_heading(name) or _is_a_credit(name):
            return []
        if "contact" in label_of(name) or _opens_with_a_role(name) or not (_opens(name) or name.legal or name.intro):
            return []
        return legal + self.surroundings.clues(name)

    def _employer_of(self, name: Name) -> Name | None:
        """A Japanese address puts its honorific after the last line: the department or the person under the firm."""
        above = name.phrase.above(1.2) if name.honoured and not name.legal else None
        if above and not any(each.legal for each in self.by_phrase.get(above, ())):
            above = None if above.coded else above.above(1.2)
        return next((each for each in self.by_phrase.get(above, ()) if each.legal), None) if above else None

    def _follows_an_item(self, name: Name) -> bool:
        """`Supplier:` under a row names whoever supplied that row."""
        before = name.line.siblings[max(0, name.line.index - 1)]
        return bool(name.intro) and self.document.left_out.issuperset(before.phrases)

    def _named_by(self, zone: Zone) -> Name | None:
        """The company in a block, or else the person."""
        block = zone.phrases[heads_the_principal(zone.heading) :]  # such a heading names the agent
        inside = [name for phrase in block for name in self.by_phrase.get(phrase, ())]
        inside = [name for name in inside if party_of(name.intro) in (None, zone.party) or name.phrase is zone.heading]
        if any(_asks_for_the_firm(each) for each in zone.phrases[1:]):  # `Name` is then that of its contact
            return next((name for name in inside if "firm" in label_of(name) or name.legal), None)
        if labelled := [name for name in inside if "name" in label_of(name)]:
            return labelled[0]
        address = next((at for at, each in enumerate(zone.phrases[1:], 1) if is_an_address(each)), len(zone.phrases))
        inside = [name for name in inside if name.legal or name.addressed or name.phrase in zone.phrases[:address]]
        companies = [name for name in inside[:3] if name.legal]
        companies = companies or [name for name in inside[1:2] if employs(name, inside[0])]
        if zone.party == "seller" and not companies:
            companies = [name for name in inside[:2] if any(owns(name, domain) for domain in self.domains)]
        others = [name for name in inside if "contact" not in name.concepts | name.intro]
        others = [name for name in others if name is inside[0] or not (name.phrase.coded or "person" in name.concepts)]
        if zone.party == "seller":
            near = zone.phrases[: NAME_LINES - 1]
            others = inside = [name for name in inside if "contact" not in label_of(name) and name.phrase in near]
        return next(iter(companies or others or inside), None)


def _label_of_a_party(name: Name) -> Party | None:
    """`Seller:` in its phrase, or `Name of the seller` however far to its left."""
    if name.intro or not name.legal:
        return party_named(name.intro, name.phrase)
    label = label_of(name)
    return party_of(label) if "name" in label else None


def _is_a_town(name: Name, document: Document) -> bool:
    """`Calgary AB` or `Brighton SA` ends an address. A firm with such a form is followed by one."""
    if not name.legal or document.language != "en" or not _TOWN_AND_REGION.fullmatch(name.text):
        return False
    above, below = name.phrase.above(2.0), name.phrase.below(2.0)
    in_a_block = not name.intro and (name.start > 0 or (above is not None and (above.unknown > 0 or above.coded)))
    return in_a_block and not name.addressed and not (below and is_an_address(below))


def _asks_for_the_firm(label: Phrase) -> bool:
    return label.concepts == {"name", "firm"} and not label.unknown and label.text.endswith(":")


def _heading_clue(zone: Zone, name: Name) -> str:
    """`Seller` also heads the name of a salesperson, and `From` that of an airport: they come with no address."""
    if "served" in zone.heading.concepts and not name.legal:
        return "served"
    if zone.party != "seller" or name.legal or name.addressed:
        return zone.party
    backed = any(is_an_address(each) or each.concepts & {"tax_id", "address", "web"} for each in zone.phrases[1:])
    beside = zone.heading.line.phrases
    if backed or ([each.concepts for each in beside] == [{"seller"}, {"buyer"}] and not beside[1].unknown):
        return "seller"
    return next((f"bare_{word}" for word in ("firm", "from") if word in zone.heading.concepts), "bare_seller")


def _is_a_column_heading(name: Name) -> bool:
    """One word after two labels that we know, or in the header of a table."""
    if name.legal or len(name.phrase.words) > 1 or len(name.line.phrases) < 3:
        return False
    before = name.line.phrases[: name.phrase.index][-2:]
    labels = sum(bool(each.concepts) and not each.unknown and not each.coded for each in before)
    over_figures = not name.line.concepts.isdisjoint({"quantity", "price", "amount"})
    return (labels == 2 and ":" not in before[-1].text) or (over_figures and name.line.index >= LETTERHEAD_LINES)


def _is_a_credit(name: Name) -> bool:
    """`Printed by`, and the like, at the foot of the page."""
    if not in_the_footer(name.phrase):
        return False
    above = name.phrase.above(1.0)
    announced = above is not None and "maker" in above.concepts and above.text.endswith(":")
    return announced or (" by " in name.phrase.text[: name.end] and not name.addressed)


def _opens(name: Name) -> bool:
    """Nothing stands before it in its phrase but an icon, or the `M/s` that India sets before any firm."""
    return name.start <= 2 or squeeze(name.phrase.text[: name.start]) == "ms"


def _opens_with_a_role(name: Name) -> bool:
    """`Inh.` or `Inhaber` before the owner's name. In English such a word may well open a firm's."""
    first = name.phrase.tokens[0]
    return not name.start and "contact" in first.concepts and first.language != "en" and not name.legal


def _may_hold_a_domain(phrase: Phrase) -> bool:
    text = phrase.text
    return "." in text and ("@" in text or "web" in phrase.concepts or ".com" in text.lower() or is_a_bare_domain(text))
