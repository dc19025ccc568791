"""Words that take the place of a name that is only in a logo: a slogan, an occupation, a department, a street."""

import re

from rapidfuzz.fuzz import partial_ratio

from services.domain.pages import Page
from services.reading.classification.titles import KINDS
from services.reading.page.labels import NEUTRAL, concepts, label_before
from services.reading.page.spans import CLEAR_SCORE
from services.reading.parties.addresses import is_an_address
from services.reading.parties.blocks import is_a_slogan
from services.reading.parties.comparisons import ADDRESS_AREA, HEAVIER
from services.reading.parties.entities import Entity
from services.reading.parties.fragments import is_ragged, may_be_cut_short
from services.reading.parties.names import Name, names_in
from services.reading.parties.weights import ABOUT_THE_WORDS, HEADED
from services.reading.parties.wrapping import LEADING
from services.reading.parties.zones import party_of
from services.values.names import TRADE, is_a_department, is_a_job_title, only_describes
from services.values.text import RIGHT_TO_LEFT, squeeze

MAX_BRAND_WORDS = 4
ALIKE = 85

_MEASURE = re.compile(r"\d[.,]\d")
_SPACED_OUT = re.compile(r"(?:[A-ZÄÖÜ]{1,4} ){4,}[A-ZÄÖÜ]{1,4}")
_PREMISES = re.compile(r"^(?:Plot )?\d+ .*\b(?:Pl|Sq|Phase)\b|^\w+ (?:House|Quay|Wharf|Tower)$")
_OF_A_FIRM = ABOUT_THE_WORDS | concepts("address bare_firm bare_from contact tax_id")
_SHOWS_A_NAME = concepts("legal domain holder firm")
_NAMES_THE_SENDER = HEADED | concepts("holder domain sender_line firm signs imprint")
_OF_A_TABLE = concepts("price quantity")
_LABELS_A_BUYER = concepts("buyer served own person")


def stands_in_for_the_vendor(vendor: Entity) -> bool:
    return (
        _may_be_no_name(vendor)
        or may_be_cut_short(vendor)
        or is_ragged(vendor)
        or _follows_an_unread_name(vendor)
        or _may_end_the_title(vendor)
        or _may_end_a_labelled_value(vendor)
        or _is_a_logo_beside_unread_print(vendor)
        or _may_be_in_an_unread_picture(vendor)
        or bool(RIGHT_TO_LEFT.search(vendor.names[0].text))
    )


def stands_in_for_the_buyer(buyer: Entity) -> bool:
    """Any line over an address, even a sentence, looks addressed."""
    name = buyer.names[0]
    if is_ragged(buyer):
        return True
    if "legal" in buyer.clues:
        return False
    if _is_no_party(name) or is_a_department(name.text) or _MEASURE.search(name.text) or may_be_cut_short(buyer):
        return True
    if _follows_an_unread_name(buyer) or _is_a_label(name):
        return True
    if _may_be_its_contact(buyer) or _is_part_of_a_table(buyer) or _may_be_the_subject(name):
        return True
    low = name.phrase.y0 > ADDRESS_AREA * name.line.page.height
    worded = is_a_slogan(name.text) and (low or name.text.islower() or len(name.text.split()) >= MAX_BRAND_WORDS)
    return worded and buyer.clues.keys().isdisjoint(_LABELS_A_BUYER)


def _may_be_its_contact(buyer: Entity) -> bool:
    """Two words over three that head the address, or a titled person over a name: a firm's, or that of a house."""
    name = buyer.names[0]
    below = name.phrase.below(1.0)
    if below and "person" in name.concepts and "buyer" in buyer.clues and not below.coded:
        return below.concepts <= NEUTRAL and any(names_in(below))
    if not below or below.coded or TRADE.search(name.text) or len(name.text.split()) != 2 or not below.text.istitle():
        return False
    address = below.below(1.0)
    a_place = below.concepts - NEUTRAL or "," in below.text
    return below.unknown > 2 and not a_place and address is not None and is_an_address(address)


def _follows_an_unread_name(party: Entity) -> bool:
    """The line above opens its block. We took that for no name, as with `Bill Varga` or `Total Office Supplies`."""
    name = party.names[0]
    above = name.phrase.above(1.0)
    if not above or name.start or party.clues.keys() & _SHOWS_A_NAME or abs(above.x0 - name.phrase.x0) > above.size:
        return False
    worded = above.unknown > 0 and len(above.words) > 1 and above.text[0].isupper() and not {*":@"} & {*above.text}
    return worded and not above.coded and not party_of(above.concepts) and not any(names_in(above))


def _may_end_the_title(vendor: Entity) -> bool:
    """`INVOICE` over `SIMPLIFIED`, in the same large type."""
    name = vendor.names[0]
    above = name.phrase.above(LEADING) if len(vendor.names) == 1 and "large" in vendor.clues else None
    if not above or above.unknown or above.concepts.isdisjoint(KINDS) or vendor.clues.keys() & _SHOWS_A_NAME:
        return False
    return len(name.phrase.words) == 1 and above.is_set_like(name.phrase)


def _may_end_a_labelled_value(party: Entity) -> bool:
    """It stands under `Label: some words`, in the same type, and would not have fitted after them."""
    name = party.names[0]
    above = name.phrase.above(LEADING)
    if not above or name.start or len(party.names) > 1 or party.clues.keys() & _SHOWS_A_NAME:
        return False
    label, _, value = above.text.partition(": ")
    worded = len(value.split()) > 2 and value[-1].isalpha() and not party_of(label_before(above, len(label)).concepts)
    return worded and above.is_set_like(name.phrase) and abs(above.x0 - name.phrase.x0) < above.size


def _is_a_label(name: Name) -> bool:
    """Before a colon or, as one word, in a list whose heading has a name to its right."""
    beside, above = name.phrase.right(), name.phrase.above()
    if not beside or name.end < len(name.phrase.text):
        return False
    value = above.right() if above and party_of(above.concepts) and not above.unknown else None
    listed = value and value.unknown and ":" not in value.text and abs(value.x0 - beside.x0) < beside.size
    return beside.text.startswith(":") or bool(listed and len(name.phrase.words) == 1)


def _may_be_the_subject(name: Name) -> bool:
    """`Invoice for` goes on with what was sold as often as with who bought it."""
    below = name.phrase.below(1.0)
    return "invoice" in name.intro and not (below and is_an_address(below))


def _is_part_of_a_table(buyer: Entity) -> bool:
    """A column's heading or an item may stand over something that looks like an address."""
    name = buyer.names[0]
    one_word, beside = len(name.phrase.words) == 1, name.phrase.right()
    if one_word and name.line.concepts & _OF_A_TABLE and not name.intro:
        return True
    in_a_row = beside is not None and bool(_MEASURE.search(beside.text)) and not beside.unknown
    return (one_word or in_a_row) and buyer.clues.keys() <= {"address", "one_of_two", "foreign_domain"}


def _may_be_no_name(vendor: Entity) -> bool:
    clues, name = vendor.clues.keys(), vendor.names[0]
    if clues & _SHOWS_A_NAME:
        return False
    if clues & HEADED:
        return _is_no_party(name)
    if only_describes(name.text) or is_a_department(name.text) or _is_a_place(name):
        return True
    if _SPACED_OUT.fullmatch(name.text) or (_PREMISES.search(name.text) and "large" not in clues):
        return True
    if "one_of_two" in clues and not clues >= {"repeated", "address"}:
        return clues.isdisjoint(ABOUT_THE_WORDS) or is_a_slogan(name.text)
    words = len(name.in_full.split())
    if clues.isdisjoint(_OF_A_FIRM) and words > MAX_BRAND_WORDS:
        return True  # a headline
    if "large" in clues or "repeated" in clues or TRADE.search(name.text):
        return False
    a_lone_word = words == 1 and name.text.istitle() and clues.isdisjoint({"address", "sender_line"})
    of_another_firm = clues >= {"contact", "foreign_domain"} and clues.isdisjoint(HEAVIER)
    return a_lone_word or of_another_firm


def _is_no_party(name: Name) -> bool:
    """Whatever heading it stands under."""
    return _is_a_place(name) or is_a_job_title(name.text) or (name.end == len(name.phrase.text) and _is_a_heading(name))


def _is_a_heading(name: Name) -> bool:
    """`Business details`, `Postal address`, or `Made out to`."""
    first, last = name.phrase.tokens[0], name.phrase.tokens[-1]
    leads_on = last.concepts and last.concepts <= NEUTRAL and name.phrase.text_of(last).islower()
    labels = "details" in first.concepts or not last.concepts.isdisjoint({"details", "address"})
    labels |= " " in name.phrase.text_of(last) and "seller" in last.concepts  # `on behalf of`
    return labels or (bool(leads_on) and name.phrase.text[last.start - 1] == " ")


def _is_a_place(name: Name) -> bool:
    """`Mill Lane Trading Estate` or `Unit 4`, but not `Mill Lane Photography`."""
    first, last = name.phrase.tokens[0], name.phrase.tokens[-1]
    numbered = name.phrase.coded and not first.concepts.isdisjoint({"street", "unit"})
    opens = numbered or ("street" in first.concepts and first.language != "en" and not TRADE.search(name.text))
    return name.text == name.phrase.text and (opens or "street" in last.concepts)


def _is_a_logo_beside_unread_print(vendor: Entity) -> bool:
    """The firm's real name may stand in small print that OCR ran together: `AcmeToolsLtdis`."""
    logo = vendor.clues.get("large")
    if not logo or any(name.legal or name.key != logo.key for name in vendor.names):
        return False
    weak = (word.text for word in logo.line.page.words if word.score < CLEAR_SCORE and word.text.isalpha())
    return any(len(text) > len(logo.key) + 2 and partial_ratio(logo.key, squeeze(text)) > ALIKE for text in weak)


def _may_be_in_an_unread_picture(vendor: Entity) -> bool:
    clues = vendor.clues.keys()
    named = clues & _NAMES_THE_SENDER or clues >= {"legal", "letterhead"} or clues >= {"legal", "footer", "address"}
    return not named and has_unread_pictures(vendor.names[0].line.page)


def has_unread_pictures(page: Page) -> bool:
    """Pictures inside Word and Excel files never go to OCR."""
    return page.kind in ("sheet", "flow") and bool(page.images)
