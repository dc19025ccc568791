"""What each clue counts for, and the ranking that follows."""

from services.reading.page.labels import concepts
from services.reading.parties.entities import Entity

CLUES = {
    # clue: (for the vendor, for the buyer)
    "seller": (6.0, -9.0),  # under a heading such as `Sold by`
    "bare_firm": (4.0, -4.0),  # the same with no address, under `Supplier`, `From` or `Seller`
    "bare_from": (3.0, -4.0),
    "bare_seller": (2.0, 0.0),
    "holder": (2.5, -4.0),  # holds the account
    "domain": (2.5, -1.0),  # spells a web or mail address
    "domain_word": (1.0, 0.0),
    "foreign_domain": (-0.25, 0.0),
    "sender_line": (2.0, -2.0),
    "signs": (2.0, -2.0),  # a legal name under `Kind regards,`
    "signs_in_person": (1.25, -1.0),
    "footer": (2.0, -3.0),
    "imprint": (1.5, 0.0),  # a legal name in a footer of tax and register numbers
    "in_the_imprint": (1.5, -2.0),  # a brand at the top that the footer spells out again
    "registered_address": (2.0, -3.0),
    "letterhead": (1.5, 0.0),
    "legal": (1.25, 0.75),
    "only_other": (1.75, 0.0),
    "opens_the_page": (1.5, 0.0),
    "faces_the_buyer": (1.0, 0.0),  # the only other address over the items
    "large": (1.25, 0.0),
    "address": (1.0, 3.25),
    "contact": (1.0, -0.75),  # a phone, mail address or register entry in its block
    "firm": (1.0, 0.5),  # after `Company:`
    "in_a_form": (0.0, 0.0),  # after `Name:`
    "bold": (0.5, 0.0),  # in the letterhead
    "tax_id": (0.5, 0.0),
    "repeated": (0.5, 0.25),
    "one_of_two": (0.0, 0.0),
    "person": (-1.0, 0.5),
    "under_a_heading": (-1.0, 0.0),  # one that we do not know
    "attention": (-2.0, 2.0),
    "addressee": (0.0, 2.5),  # the only party besides a vendor that is sure
    "beside_the_delivery": (-2.0, 1.0),
    "near_buyer": (-2.0, 0.0),
    "third_party": (-3.0, 2.5),  # where the goods go
    "window": (-3.0, 3.0),  # under the sender's line
    "own": (-3.0, 4.0),  # the user's company
    "served": (-9.0, 3.25),  # a guest or a patient, whose firm may be the one to pay
    "agent": (-12.0, -9.0),  # issues the bill on another's behalf
    "buyer": (-9.0, 6.0),
}
VENDOR, BUYER = 0, 1
NEVER_OF_A_BUYER = concepts(
    "seller bare_firm bare_from holder domain sender_line signs footer registered_address large contact opens_the_page"
)
OF_THE_BUYER = concepts("buyer own window")
HEADED = concepts("seller bare_firm bare_from")
ABOUT_THE_WORDS = concepts("seller holder domain domain_word sender_line legal firm")
"""Clues that hold for these very words, rather than for the block that they stand in."""
MIN_SCORE = 1.5

Ranking = list[tuple[float, Entity]]


def ranked(entities: list[Entity], side: int) -> Ranking:
    scored = [(sum(CLUES[clue][side] for clue in entity.clues), entity) for entity in entities]
    return sorted((pair for pair in scored if pair[0] >= MIN_SCORE), key=lambda pair: -pair[0])
