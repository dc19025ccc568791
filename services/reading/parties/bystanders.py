"""Firms that a bill names beside its parties: a printer, a payee, a shipper, the supplier of one item."""

from itertools import islice

from services.reading.page.labels import concepts
from services.reading.parties.addresses import is_an_address, make_a_whole_address
from services.reading.parties.blocks import NAME_LINES, in_the_footer
from services.reading.parties.entities import Entity, are_namesakes, label_of
from services.reading.parties.names import Name
from services.reading.parties.weights import HEADED, OF_THE_BUYER, VENDOR, ranked
from services.reading.parties.zones import Zone

LABEL_WORDS = 3

_TIES_IT_TO_THE_BILL = HEADED | concepts("holder tax_id signs")
_HEADS_THE_PAPER = HEADED | concepts("large bold opens_the_page domain holder contact sender_line tax_id repeated")
_SHOWS_THE_SENDER = _TIES_IT_TO_THE_BILL | concepts("domain footer sender_line contact only_other")
_OF_THE_PAPER = concepts("letterhead footer domain")
_OF_A_TITLE_ROW = concepts("letterhead opens_the_page one_of_two bold")


def may_be_a_bystander(vendor: Entity, others: list[Entity], zones: list[Zone]) -> bool:
    return (
        _is_only_mentioned(vendor, others)
        or _interrupts_a_letterhead(vendor, others)
        or _is_only_at_the_foot(vendor, others)
        or _is_billed_by_another(vendor, others, zones)
        or _is_not_the_payee(vendor, others)
        or _is_one_of_several_sellers(vendor, others)
        or _may_have_sent_a_parcel(vendor, others, zones)
        or any(map(_made_the_template, vendor.names))
    )


def _is_only_mentioned(vendor: Entity, others: list[Entity]) -> bool:
    """Once, after a label such as `Supplier:` or `Remit to`, with no address, and on the paper of another firm."""
    name = vendor.names[0]
    if len(vendor.names) > 1 or name.addressed or vendor.clues.keys() & {"domain", "footer"}:
        return False
    if "name" in label_of(name) or not (label_of(name) or vendor.clues.keys() & {"seller", "holder"}):
        return False
    if _heads_its_own_address(name):
        return False
    if "seller" in name.intro and len(name.phrase.text[: name.start].split()) > LABEL_WORDS:
        return False  # a sentence says whose brand this is, or on whose behalf the bill is sent
    rivals = (each for _, each in ranked(others, VENDOR) if each.clues.keys() & _OF_THE_PAPER)
    in_its_own_cell = "seller" in vendor.clues and not name.start and bool(name.phrase.words[0].cell)
    rivals = (each for each in rivals if not (in_its_own_cell and each.clues.keys() <= _OF_A_TITLE_ROW))
    return any(not are_namesakes(each, vendor) for each in rivals)


def _heads_its_own_address(name: Name) -> bool:
    phrase = name.phrase
    block = [each for each in islice(phrase.column_below(), NAME_LINES) if abs(each.x0 - phrase.x0) < each.size]
    return make_a_whole_address(block) or any("tax_id" in each.concepts for each in block)


def _interrupts_a_letterhead(vendor: Entity, others: list[Entity]) -> bool:
    """`Remit to Acme` stands right under the name that opens the page, and the address below may be either's."""
    above = vendor.names[0].phrase.above() if len(vendor.names) == 1 and "holder" in vendor.clues else None
    heads = (each for each in others if above and not above.line.index and each.names[0].phrase is above)
    return any(not are_namesakes(each, vendor) for each in heads)


def _is_only_at_the_foot(vendor: Entity, others: list[Entity]) -> bool:
    """A printer or a maker of software may sign another's paper, but with no tax number."""
    if vendor.clues.keys() & _TIES_IT_TO_THE_BILL or not all(in_the_footer(name.phrase) for name in vendor.names):
        return False
    if any(name.line.concepts & {"tax", "tax_id", "company_id"} for name in vendor.names):
        return False
    heads = (each.clues.keys() for each in others if each.clues.keys() & {"letterhead", "address", *HEADED})
    return any(clues & _HEADS_THE_PAPER and not clues & OF_THE_BUYER for clues in heads)


def _made_the_template(name: Name) -> bool:
    above = name.phrase.above(3.0) if "©" in name.phrase.text else None
    return above is not None and "maker" in above.concepts


def _is_one_of_several_sellers(vendor: Entity, others: list[Entity]) -> bool:
    """An agency or a marketplace names a supplier for each item."""
    headings = {"bare_firm", "seller"} if "seller" in vendor.clues else {"bare_firm"}
    return any(each.clues.keys() & headings for each in others)


def _may_have_sent_a_parcel(vendor: Entity, others: list[Entity], zones: list[Zone]) -> bool:
    """On a carrier's paper, `Sender` heads its customer."""
    name = vendor.clues.get("seller")
    if not name or not any("consignor" in zone.heading.concepts and name.phrase in zone.phrases for zone in zones):
        return False
    heads = (each for each in others if each.clues.keys() & _OF_THE_PAPER and not each.clues.keys() & OF_THE_BUYER)
    return vendor.clues.keys().isdisjoint(_OF_THE_PAPER) and any(not are_namesakes(each, vendor) for each in heads)


def _is_not_the_payee(vendor: Entity, others: list[Entity]) -> bool:
    """Only its place speaks for it, and the bill is to be paid to a firm of another name: it may be the addressee."""
    payees = (each for each in others if each.clues.keys() >= {"holder", "legal"})
    return vendor.clues.keys().isdisjoint(_SHOWS_THE_SENDER) and any(not are_namesakes(each, vendor) for each in payees)


def _is_billed_by_another(vendor: Entity, others: list[Entity], zones: list[Zone]) -> bool:
    """A broker or a carrier names the seller of the goods, often without an address, but is paid itself."""
    payees = [each.clues for each in others if "holder" in each.clues]
    if "holder" in vendor.clues or not payees:
        return False
    addressed = any(is_an_address(phrase) for zone in zones if zone.party == "seller" for phrase in zone.phrases)
    merely_named = vendor.clues.keys() <= {"seller", "legal", "only_other", "foreign_domain"} and not addressed
    return any("letterhead" in clues or (merely_named and "legal" in clues) for clues in payees)
