"""The companies and people on a page, each with all its mentions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from services.reading.classification.titles import KINDS
from services.reading.page.labels import concepts, label_to_the_left
from services.reading.page.layout import Phrase
from services.reading.page.tokens import UNKNOWN
from services.reading.parties.extents import TRADING_AS
from services.reading.parties.names import STRANGE, Name, names_in
from services.reading.parties.zones import party_of
from services.values.names import TRADE, only_describes
from services.values.text import squeeze
from services.values.vocabulary import Concepts

MIN_SHARED_KEY = 4
MAX_NAMESAKES = 8
MAX_BRAND_WORDS = 3
LOGO_GAP = 3.0
TOP_LINES = 2
"""A bank or a factor that stands this high is itself the vendor."""
_DATE_FOLLOWS = re.compile(r", (?:\w{1,4} )?\d\d?[./]\d\d?[./]\d{4}")
_OF_A_BANK = re.compile(r"\bban(?:k(?!s)|c[ao]|qu)|banken\b|bank\b|banca\b", re.IGNORECASE)
"""Not `Fairbanks` or `Bancroft`."""
_GENERAL_PARTNER = re.compile(r"\b(?:Verwaltung|Beteiligung|Geschäftsführung|Komplementär)\w*[ -]+(?:Gm|m)bH$")
"""The imprint of a `GmbH & Co. KG` must name the firm that is liable for it."""
_TRADES_AS = re.compile(rf"[ ,(]+(?:{TRADING_AS}) (.+)", re.IGNORECASE)
_MONOGRAM = re.compile(r"[A-Z] ?&? ?[A-Z]{1,3}")
_INITIAL_AND_SURNAME = re.compile(r"(?:[A-Z]\. ?){1,2}[A-ZÀ-Ž][^\W\d]{2,}")
_OF_AN_ACCOUNT = concepts("iban bank_code account holder payment")
_OF_A_PARTY = concepts("name firm address contact attention account filler details our your")


@dataclass(eq=False)
class Entity:
    names: list[Name] = field(default_factory=list)
    clues: dict[str, Name] = field(default_factory=dict)
    """Each clue with the mention that gave it."""


def mentions_in(phrases: list[Phrase], domains: set[str]) -> list[Name]:
    """Leaves out banks, factors, the maker of the invoicing software and the values of unrelated labels."""
    names = []
    for phrase in phrases:
        if phrase.unknown and "maker" not in phrase.concepts and not _names_a_factor(phrase):
            found = [name for name in names_in(phrase) if not _is_incidental(name)]
            names += found
            if domains and not any(name.legal or owns(name, domain) for name in found for domain in domains):
                names += _brands(phrase, domains)
    if any(name.legal and name.text.rstrip(".").endswith("KG") for name in names):
        names = [name for name in names if not _GENERAL_PARTNER.search(name.text)]
    rests = {line for name in names for line in name.rest}
    return [name for name in names if name.phrase not in rests]


def label_of(name: Name) -> Concepts:
    if name.intro or name.start > 2:
        return name.intro
    left = label_to_the_left(name.phrase)
    if not left or not (left.colon or name.start or (left.concepts & {"name", "contact"} and not left.unknown)):
        return UNKNOWN
    return left.concepts or STRANGE


def group(names: list[Name]) -> list[Entity]:
    """A short name joins the one that it begins: `Acme` in the logo and `Acme Tools Ltd` in the footer."""
    entities: dict[str, Entity] = {}
    for name in names:
        entities.setdefault(name.key, Entity()).names.append(name)
    keys = sorted(entities)
    for position, key in reversed(list(enumerate(keys))):
        if any(name.legal for name in entities[key].names):
            continue
        following = keys[position + 1 : position + MAX_NAMESAKES]
        longer = _longer_names(key, following, entities) or _with_the_initials(entities[key].names[0], entities)
        if len(longer) == 1:
            longer[0].names += entities.pop(key).names
    return list(entities.values())


def _longer_names(key: str, following: list[str], entities: dict[str, Entity]) -> list[Entity]:
    """`following` are the next keys in the order of the alphabet."""
    if len(key) < MIN_SHARED_KEY:
        return []
    begun = [entities[other] for other in following if other.startswith(key) and other in entities]
    firms = [entity for entity in begun if any(name.legal for name in entity.names)]
    short = entities[key].names[0]
    return firms or begun or _known_by(key, entities) or _under(short, entities) or _in_full(short, entities)


def _with_the_initials(logo: Name, entities: dict[str, Entity]) -> list[Entity]:
    """`Ames & Bell Tools` near the monogram `ABT` or `AB`, and `Amesbell Ltd` right under it."""
    if logo.line.index > TOP_LINES or not _MONOGRAM.fullmatch(logo.text):
        return []
    near = (each for each in entities.values() if each.names[0].line in logo.line.around(2))
    initials = ((each, "".join(word[0] for word in each.names[0].text.split() if word[0].isupper())) for each in near)
    under = logo.phrase.below(1.0)
    firms = (each for each in entities.values() if each.names[0].legal and each.names[0].phrase is under)
    spelt = [each for each, letters in initials if logo.key in letters.lower()]
    return spelt or [each for each in firms if each.names[0].key[0] == logo.key[0]]


def _known_by(key: str, entities: dict[str, Entity]) -> list[Entity]:
    """The firms whose legal name ends in a logo's word: `Acme` and `Officine Acme S.r.l.`"""
    brand = entities[key].names[0]
    if brand.line.index > TOP_LINES or TRADE.search(brand.text):
        return []
    firms = (each for other, each in entities.items() if other != key and other.endswith(key) and each.names[0].legal)
    worded = ((each, each.names[0].text.split()) for each in firms)
    whole = ((each, words) for each, words in worded if len(key) > MIN_SHARED_KEY or key in map(squeeze, words))
    return [each for each, words in whole if not any(map(str.islower, words))]


def with_the_imprint(entities: list[Entity]) -> list[Entity]:
    """`Hotel Alder` at the head and `Alder Operations Ltd` with the tax number, or as the payee, are one firm."""
    brand = next((each for each in entities if each.clues.keys() & {"large", "bold"}), None)
    if not brand or "legal" in brand.clues:
        return entities
    firms = (each for each in entities if "legal" in each.clues and each.clues.keys() & {"footer", "holder", "tax_id"})
    behind_it = (each for each in firms if are_namesakes(each, brand) or _trades_as(each.names[0], brand.names[0]))
    firm = next((each for each in behind_it if "window" not in each.clues), None)
    return _merged(entities, brand, firm) if firm else entities


def _trades_as(firm: Name, brand: Name) -> bool:
    following = _TRADES_AS.match(firm.phrase.text, firm.end)
    return following is not None and squeeze(following[1]).startswith(brand.key)


def with_the_logo(entities: list[Entity]) -> list[Entity]:
    """Once a heading names the buyer, a firm with a tax number right under a large word is that word's owner."""
    if not any("buyer" in each.clues for each in entities):
        return entities
    logos = (each for each in entities if "large" in each.clues and each.clues.keys().isdisjoint({"legal", "buyer"}))
    for logo in logos:
        under = logo.clues["large"].phrase.below(LOGO_GAP)
        firms = (each for each in entities if each.clues.keys() >= {"legal", "address", "tax_id"})
        if firm := next((each for each in firms if each.names[0].phrase is under and "buyer" not in each.clues), None):
            return _merged(entities, logo, firm)
    return entities


def _merged(entities: list[Entity], brand: Entity, firm: Entity) -> list[Entity]:
    firm.names += brand.names
    firm.clues = brand.clues | firm.clues
    return [each for each in entities if each is not brand]


def are_namesakes(one: Entity, other: Entity) -> bool:
    """Their names share a word that is neither a trade nor a legal form."""
    return not _own_words(one).isdisjoint(_own_words(other))


def fullest_mentions(entity: Entity) -> list[Name]:
    """Those with a legal form, if there are any."""
    return [name for name in entity.names if name.legal] or entity.names


def _own_words(entity: Entity) -> set[str]:
    words = (word for word in entity.names[0].text.replace(".", " ").split() if not only_describes(word))
    return {key for word in words if len(key := squeeze(word)) >= MIN_SHARED_KEY}


def _in_full(short: Name, entities: dict[str, Entity]) -> list[Entity]:
    """`Ilse Varga` for `I. Varga`, and `Dr Ilse Varga` for `Ilse Varga`."""
    initial = is_abbreviated(short)
    ending = squeeze(short.text.rpartition(".")[2]) if initial else short.key
    others = (each for key, each in entities.items() if key != short.key and key.endswith(ending))
    if initial:
        return [each for each in others if each.names[0].text[0] == short.text[0] and not each.names[0].legal]
    return [each for each in others if _is_only_titled(each.names[0], short)]


def is_abbreviated(name: Name) -> bool:
    return bool(_INITIAL_AND_SURNAME.fullmatch(name.text))


def _is_only_titled(name: Name, short: Name) -> bool:
    title = name.phrase.tokens[0]
    return " " in short.text and "person" in title.concepts and squeeze(name.text[title.end :]) == short.key


def _under(logo: Name, entities: dict[str, Entity]) -> list[Entity]:
    if logo.line.index > TOP_LINES:
        return []
    return [each for each in entities.values() if spells_out(each.names[0], logo)]


def spells_out(name: Name, logo: Name) -> bool:
    """The fuller name, in smaller type right under a logo."""
    fuller = logo.key in name.key and logo.key != name.key and not name.text.split()[-1].islower()
    under = name.phrase is logo.phrase.below(LOGO_GAP) and name.phrase.size < logo.phrase.size
    return fuller and under and not logo.legal and not name.start


def owns(name: Name, domain: str) -> bool:
    if "." in name.text and squeeze(name.text.rpartition(".")[0]) == domain and not name.legal:
        return False  # it is the domain itself
    first = squeeze(name.text.split()[0])
    if min(len(domain), len(name.key)) < MIN_SHARED_KEY:
        return domain in (name.key, first)
    return (
        domain in name.key or domain.startswith(name.key) or (len(first) > MIN_SHARED_KEY and domain.startswith(first))
    )


def shares_a_word(name: Name, domain: str) -> bool:
    return any(len(key := squeeze(word)) > MIN_SHARED_KEY and key in domain for word in name.text.split())


def _brands(phrase: Phrase, domains: set[str]) -> Iterator[Name]:
    """Capitalised words in a sentence that spell one of the page's domains."""
    text = phrase.text.lower()
    if text == phrase.text or not any(domain[:MIN_SHARED_KEY] in text for domain in domains):
        return
    words = [word.text for word in phrase.words]
    for first, word in enumerate(words):
        for last in range(first, min(first + MAX_BRAND_WORDS, len(words)) if word[0].isupper() else first):
            key = squeeze("".join(words[first : last + 1]))
            following = "".join(words[last + 1 : last + 2])
            goes_on = TRADE.match(following) or (not first and following.istitle() and ("@" in text or "www" in text))
            if key in domains and not goes_on:
                yield Name(phrase, phrase.starts[first], phrase.starts[last] + len(words[last].rstrip(".,!:")), key)


def _names_a_factor(phrase: Phrase) -> bool:
    """Whoever bought the debt is paid, but sold nothing."""
    return "factor" in phrase.concepts and phrase.line.index > TOP_LINES


def _is_a_parent(name: Name) -> bool:
    """The group that the vendor is `part of`."""
    near = (token for token in name.phrase.tokens if name.start - len(" the ") <= token.end < name.end)
    return "parent" in name.phrase.concepts and any("parent" in token.concepts for token in near)


def _is_half_a_title(name: Name) -> bool:
    """`Itinerary / Invoice`."""
    following = name.token_after() if name.phrase.text.startswith(" / ", name.end) and not name.legal else None
    return following is not None and not following.concepts.isdisjoint(KINDS) and not TRADE.search(name.text)


def _is_incidental(name: Name) -> bool:
    label = label_of(name)
    if name.text[:4].lower() in ("c/o ", "p/a ") or _is_a_parent(name) or _is_half_a_title(name):
        return True
    if name.phrase.coded and _DATE_FOLLOWS.fullmatch(name.phrase.text, name.end) and not name.legal:
        return True  # the town in which a letter was written
    if party_of(label):
        return False
    opening = name.phrase.tokens[0].concepts if name.addressed else UNKNOWN
    if "address" in (name.intro or opening) and "name" not in name.intro and not name.legal:
        return True  # a building
    if label and not label <= _OF_A_PARTY:
        return not name.legal or bool(label & {"bank", "delivery", "bank_code", "iban"})
    is_a_bank = "bank" in name.concepts or _OF_A_BANK.search(name.text)
    return bool(is_a_bank) and name.line.index > TOP_LINES and not _is_a_party(name)


def _is_a_party(bank: Name) -> bool:
    """Under a heading such as `Bill to`; or high on the page or after `Name`, and far from any account."""
    heading = bank.phrase.above()
    if heading and not heading.unknown and party_of(heading.concepts) in ("seller", "buyer"):
        return True
    line = bank.line
    nearby = line.around(TOP_LINES)
    placed = line.y0 < line.page.height / 4 or bank.intro == {"name"}
    return placed and not any(each.concepts & _OF_AN_ACCOUNT for each in nearby)
