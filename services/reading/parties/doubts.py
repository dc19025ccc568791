"""Why the best name for a party may still be the wrong one. Having no rival is no proof."""

from services.reading.classification.titles import KINDS
from services.reading.page.labels import concepts
from services.reading.page.layout import Phrase
from services.reading.parties.addresses import is_an_address
from services.reading.parties.blocks import BLOCK_GAP, LARGE_TYPE, LETTERHEAD_LINES
from services.reading.parties.bystanders import may_be_a_bystander
from services.reading.parties.comparisons import HEAVIER, is_a_party
from services.reading.parties.entities import LOGO_GAP, Entity, label_of
from services.reading.parties.headings import may_head_the_buyer, may_head_the_vendor
from services.reading.parties.names import Name
from services.reading.parties.stand_ins import stands_in_for_the_buyer, stands_in_for_the_vendor
from services.reading.parties.weights import ABOUT_THE_WORDS, HEADED, NEVER_OF_A_BUYER, OF_THE_BUYER
from services.reading.parties.zones import Zone
from services.values.text import squeeze

ADDRESS_LINES = 5
BANK_LINES = 3
MONOGRAM_LETTERS = 3

_OF_A_SENDER = (NEVER_OF_A_BUYER - {"opens_the_page"}) | {"tax_id", "bare_seller"}
_SENT_IT = HEADED | concepts("holder domain sender_line signs imprint registered_address large")
_OF_A_PARTY = concepts("letterhead legal buyer")
_OF_A_BANK = concepts("iban bank bank_code")


def doubts_the_vendor(vendor: Entity, others: list[Entity], zones: list[Zone], *, buyer_known: bool) -> bool:
    """Where the real name is in a logo, mere words or another party take its place."""
    return (
        stands_in_for_the_vendor(vendor)
        or may_head_the_vendor(vendor, others, zones)
        or (not buyer_known and (_may_be_the_addressee(vendor, others) or _presides_over_two_firms(vendor, others)))
        or (not buyer_known and _is_alone_under_a_logo(vendor, others))
        or _heads_the_form_of_a_firm(vendor, others)
        or _stands_under_another_name(vendor, others, zones)
        or _is_a_byline(vendor, others)
        or _begins_a_longer_name(vendor)
        or _is_a_monogram(vendor, others)
        or _misses_its_heading(vendor, zones)
        or _stands_apart_from_the_sender(vendor, [vendor, *others])
        or may_be_a_bystander(vendor, others, zones)
        or _has_only_its_domain(vendor, others)
        or _has_the_buyers_letterhead(vendor, others)
    )


def doubts_the_buyer(buyer: Entity, candidates: list[Entity]) -> bool:
    """A firm beside a guest, or right over a person, may be the one that pays."""
    name = buyer.names[0]
    firms = [each.names[0] for each in candidates if each.names[0].legal and each is not buyer]
    beside_a_firm = any(
        each.line is name.line or "buyer" in label_of(each) or each.line.index < name.line.index for each in firms
    )
    under_a_firm = "legal" not in buyer.clues and name.phrase.above(BLOCK_GAP) in [each.phrase for each in firms]
    return (
        stands_in_for_the_buyer(buyer)
        or may_head_the_buyer(buyer)
        or ("served" in buyer.clues and beside_a_firm)
        or under_a_firm
    )


def _may_be_the_addressee(vendor: Entity, others: list[Entity]) -> bool:
    """A buyer's block may hold a phone number and a mail address too, and its account may be the one debited."""
    clues, name = vendor.clues.keys(), vendor.names[0]
    telling = set(clues & NEVER_OF_A_BUYER)
    to_its_left = (each for line in name.line.around(1) for each in line.phrases if each.x1 < name.phrase.x0)
    second = any(_stands_left_of(each.clues["address"], name) for each in others if "address" in each.clues)
    second |= any(map(is_an_address, to_its_left))
    if "letterhead" not in clues or "in_a_form" in clues or (second and "address" not in clues):
        telling -= {"contact", "domain"}
    if "letterhead" not in clues and ("repeated" not in clues or _may_hold_the_contract(vendor, others)):
        telling.discard("holder")
    if name.phrase.x0 > name.line.page.width / 4 and "tax_id" not in clues:
        telling.discard("contact")  # the sender's block would open the row
    return not telling


def _may_hold_the_contract(vendor: Entity, others: list[Entity]) -> bool:
    """A utility calls its customer the `Account holder` too. No IBAN is by it then, and another firm has a tax id."""
    holder = vendor.clues.get("holder")
    if not holder or any(line.concepts & _OF_A_BANK for line in holder.line.around(BANK_LINES)):
        return False
    return any(each.clues.keys() >= {"legal", "tax_id"} for each in others)


def _is_alone_under_a_logo(vendor: Entity, others: list[Entity]) -> bool:
    """A bill has two parties. If the text gives one, the other may be in the picture over it."""
    name = vendor.names[0]
    page = name.line.page
    if vendor.clues.keys() & _SENT_IT - {"large"} or any(each.phrase.words[0].ocr for each in vendor.names):
        return False
    return any(top * page.height < name.phrase.y0 for _, top, _, _ in page.images) and not any(map(is_a_party, others))


def _presides_over_two_firms(vendor: Entity, others: list[Entity]) -> bool:
    """A portal or a town hall heads the form on which one firm bills another."""
    return "legal" not in vendor.clues and sum(each.clues.keys() >= {"legal", "address"} for each in others) > 1


def _heads_the_form_of_a_firm(vendor: Entity, others: list[Entity]) -> bool:
    """It has only the top of the page to show, while a firm that is not the buyer fills in `Name:`."""
    if vendor.clues.keys() & {"legal", *_SENT_IT} - {"large"}:
        return False
    return any(each.clues.keys() >= {"legal", "in_a_form"} for each in others)


def _stands_under_another_name(vendor: Entity, others: list[Entity], zones: list[Zone]) -> bool:
    """Under a brand in large type, a plain name is the addressee or an agent, unless the buyer has its own address."""
    name = vendor.names[0]
    if vendor.clues.keys() & _OF_A_SENDER:
        return False
    blocks = (zone.phrases[1:] for zone in zones if zone.party in ("buyer", "third_party"))
    addressed = any(any(map(is_an_address, block[:ADDRESS_LINES])) for block in blocks)
    addressed |= any("address" in each.clues and "one_of_two" not in each.clues for each in others)
    addressed |= any("legal" in each.clues and _stands_left_of(name, each.names[0]) for each in others)
    above = (phrase for line in name.line.siblings[: name.line.index] for phrase in line.phrases)
    buyers = {each.clues["buyer"].phrase for each in others if "buyer" in each.clues}
    branded = any(_is_a_brand(each, name) for each in above if each not in buyers)
    return branded and not (addressed and "address" in vendor.clues)


def _is_a_brand(phrase: Phrase, under: Name) -> bool:
    key = squeeze(phrase.text)
    large = phrase.size >= LARGE_TYPE * under.phrase.size
    return large and bool(key) and under.key not in key and phrase.concepts.isdisjoint(KINDS)


def _is_a_byline(vendor: Entity, others: list[Entity]) -> bool:
    """`Translator · 8 Mill Lane`, under a name in heavier type."""
    name = vendor.names[0]
    if len(vendor.names) > 1 or not name.addressed or vendor.clues.keys() & ABOUT_THE_WORDS != {"sender_line"}:
        return False
    heads = (each.clues["letterhead"] for each in others if "letterhead" in each.clues and each.clues.keys() & HEAVIER)
    return name.phrase.above(1.0) in [head.phrase for head in heads]


def _begins_a_longer_name(vendor: Entity) -> bool:
    """A line of the letterhead, in which we made out no name, goes on where the logo stops."""
    logo = vendor.names[0]
    if "legal" in vendor.clues or vendor.clues.keys() & HEADED:
        return False
    head = (phrase for line in logo.line.siblings[:LETTERHEAD_LINES] for phrase in line.phrases)
    unread = (each.text for each in head if all(name.phrase is not each for name in vendor.names))
    longest = max((name.in_full.lower() for name in vendor.names), key=len)
    return any(text.lower().startswith(f"{longest} ") and text[len(longest) + 1 :][:1].isupper() for text in unread)


def _is_a_monogram(vendor: Entity, others: list[Entity]) -> bool:
    """Mere initials, with some other name right under them or in the letterhead."""
    logo = vendor.names[0]
    if any(len(name.key) > MONOGRAM_LETTERS or name.legal for name in vendor.names) or "domain" in vendor.clues:
        return False
    under = logo.phrase.below(LOGO_GAP)
    heads = (each for each in others if "letterhead" in each.clues and each.clues.keys() & HEAVIER)
    return any(heads) or any(name.phrase is under for each in others for name in each.names)


def _stands_left_of(name: Name, other: Name) -> bool:
    return name.line is other.line and name.phrase.x0 < other.phrase.x0


def _misses_its_heading(vendor: Entity, zones: list[Zone]) -> bool:
    """A block headed `Seller`, with an address or a tax number, is the vendor's even if we make out no name in it."""
    if vendor.clues.keys() & {*HEADED, "domain", "sender_line"}:
        return False
    blocks = [zone.phrases[:4] for zone in zones if zone.party == "seller" and "seller" in zone.heading.concepts]
    if any(name.phrase in block for name in vendor.names for block in blocks):
        return False
    return any("tax_id" in phrase.concepts or is_an_address(phrase) for block in blocks for phrase in block)


def _stands_apart_from_the_sender(vendor: Entity, entities: list[Entity]) -> bool:
    """Nothing shows that it sent the document, and it stands on a later page, by a large name or under a logo."""
    if vendor.clues.keys() & _SENT_IT:
        return False
    branded = "legal" not in vendor.clues and any(each.clues.keys() >= {"letterhead", "large"} for each in entities)
    enclosed = all(name.line.page.number > 1 for name in vendor.names)
    return branded or enclosed or _has_a_nameless_letterhead(vendor.names[0], entities)


def _has_only_its_domain(vendor: Entity, others: list[Entity]) -> bool:
    """The only mail address on the page may be the buyer's, after a letterhead that gives none."""
    if vendor.clues.keys() & (_SENT_IT | {"footer", "contact"}) != {"domain", "contact"}:
        return False
    top = min(map(_place, vendor.names))
    heads = (each.clues for each in others if "letterhead" in each.clues and each.clues.keys() & {"legal", "address"})
    senders = (clues for clues in heads if clues.keys().isdisjoint(OF_THE_BUYER))
    return any("large" in clues or _place(clues["letterhead"]) < top for clues in senders)


def _place(name: Name) -> tuple[tuple[int, int], float]:
    return name.line.place, name.phrase.x0


def _has_a_nameless_letterhead(name: Name, entities: list[Entity]) -> bool:
    """An address at the top of the page belongs to a logo if no name goes with it."""
    top = name.line.siblings[: 2 * LETTERHEAD_LINES]
    if any(other.line in top for each in entities if each.clues.keys() & _OF_A_PARTY for other in each.names):
        return False
    return any(is_an_address(phrase) for line in top[:LETTERHEAD_LINES] for phrase in line.phrases)


def _has_the_buyers_letterhead(vendor: Entity, others: list[Entity]) -> bool:
    """Then what was taken for the buyer's heading may only say whose copy this is."""
    buyers = [each.clues.keys() for each in others if "buyer" in each.clues]
    headed = any(clues & HEAVIER and clues & {"opens_the_page", "letterhead"} for clues in buyers)
    return headed and vendor.clues.keys().isdisjoint(_SENT_IT)
