"""Clues in the block of text that a name heads, and in its place on the page."""

import re
from itertools import islice, takewhile

from services.reading.page.document import Document
from services.reading.page.labels import concepts
from services.reading.page.layout import Phrase
from services.reading.parties.addresses import is_a_way_to_reach, is_an_address, is_full_address, is_only_numbered
from services.reading.parties.entities import label_of
from services.reading.parties.names import Name
from services.values.identifiers import VAT_NUMBER
from services.values.names import TRADE, only_describes
from services.values.text import squeeze

LETTERHEAD = 0.16
FOOTER = 0.84
"""As fractions of the page's height."""
LETTERHEAD_LINES = 4
LARGE_TYPE = 1.25
BLOCK_LINES = 8
BLOCK_GAP = 2.2
SLOGAN_GAP = 3
SIGNATURE_GAP = 5
MIN_ADDRESS = 6
MAX_FOOTER_PHRASES = 40
NAME_LINES = 4
"""How far down its block the address may be from a name."""
_PERSONAL_NAME = re.compile(r"[^\W\d]+(?: [A-Z]\.?)? [^\W\d][\w'-]+")
_OF_A_FAMILY_FIRM = ("sons", "fils", "figli", "hijos", "filhos", "zonen", "asociados", "associés", "associati")
_WAYS_TO_REACH = concepts("phone web company_id")
_OF_THE_INVOICE = concepts("total subtotal description balance buyer third_party")
_REGISTERED = concepts("tax_id tax company_id")
_OF_AN_IMPRINT = _REGISTERED | {"iban", "capital"}
_YOUR_NUMBER = concepts("your tax_id")
_BANK_DETAILS = concepts("iban bank_code")


class Surroundings:
    def __init__(self, document: Document, by_phrase: dict[Phrase, list[Name]]) -> None:
        self.document = document
        self.by_phrase = by_phrase
        footer = [each for each in document.phrases[-MAX_FOOTER_PHRASES:] if in_the_footer(each)]
        self.footer = squeeze("".join(each.text for each in footer))
        self.has_an_imprint = any(each.coded and each.concepts & _OF_AN_IMPRINT for each in footer)

    def clues(self, name: Name) -> list[str]:
        phrase = name.phrase
        if not name.legal and name.line.index >= LETTERHEAD_LINES and len(self.document.money_on(name.line)) > 1:
            return []  # an item
        if self._is_a_building(name) or self._is_an_occupation(name):
            return []
        column = islice(phrase.column_below(BLOCK_GAP), BLOCK_LINES)
        block = list(takewhile(lambda each: each not in self.document.left_out and _continues(phrase, each), column))
        leads = self._leads_its_block(name, block)
        address = next(filter(self._is_an_address, block[:NAME_LINES]), None) if leads and not name.addressed else None
        has_address = address is not None
        details = phrase.concepts.union(*(each.concepts for each in block[:1]))
        if details & _BANK_DETAILS and not (has_address or name.addressed or (name.legal and details & _REGISTERED)):
            return []  # most likely the bank
        first_page = name.line.page is self.document.first_page
        at_the_top = first_page and leads and self._at_the_top(phrase)
        large = phrase.size >= LARGE_TYPE * self.document.body_size and not (address and address.size >= phrase.size)
        has_address = has_address or (large and at_the_top and self._is_near_an_address(phrase))
        label = label_of(name)
        found = {
            "sender_line": name.addressed,
            "address": has_address and (first_page or name.legal or in_the_footer(phrase)),
            "letterhead": at_the_top,
            "large": large and first_page and phrase.y0 < name.line.page.height / 3,
            "bold": at_the_top and phrase.words[0].bold and not large,
            "in_the_imprint": large and at_the_top and len(name.key) > MIN_ADDRESS and name.key in self.footer,
            "firm": label >= {"name", "firm"},
            "in_a_form": label == {"name"},
            "one_of_two": self._is_one_of_two(name, block),
            "person": "person" in phrase.concepts and not name.legal,
            "attention": not name.addressed and (any(map(_addresses_someone, block[:2])) or _follows_attention(phrase)),
            "signs_in_person": not name.legal and name.line.index > BLOCK_LINES and _closes_a_letter(phrase),
        }
        if has_address or name.legal or name.addressed or at_the_top:
            found |= _in_its_block(phrase, block) | self._by_its_place(name, block, has_address)
        return [clue for clue, holds in found.items() if holds]

    def _by_its_place(self, name: Name, block: list[Phrase], has_address: bool) -> dict[str, bool]:
        phrase, at_the_foot = name.phrase, in_the_footer(name.phrase)
        return {
            "footer": at_the_foot and (name.addressed or has_address or (name.legal and "©" not in phrase.text)),
            "imprint": at_the_foot and name.legal and self.has_an_imprint,
            "signs": name.legal and _closes_a_letter(phrase),
            "window": has_address and not at_the_foot and self._under_a_sender_line(name),
            "registered_address": has_address and not at_the_foot and self._is_in_the_footer(block[:NAME_LINES]),
            "under_a_heading": has_address and _under_an_unknown_heading(phrase),
        }

    def _is_an_address(self, phrase: Phrase) -> bool:
        """Not an item with a number in its name and a price beside it."""
        beside = phrase.right()
        priced = beside is not None and beside.coded and not beside.unknown and self.document.money_on(phrase.line)
        return is_an_address(phrase) and not (priced and is_only_numbered(phrase))

    def _is_near_an_address(self, phrase: Phrase) -> bool:
        """A letterhead may set its address to the right, or give a street with no number."""
        beside, below = phrase.right(), phrase.below()
        if beside and is_full_address(beside.text, beside.concepts):
            return beside not in self.by_phrase and beside.above(1.2) not in self.by_phrase
        return below is not None and "street" in below.concepts and "," in below.text

    def _is_a_building(self, name: Name) -> bool:
        """`The Old Dairy, Mill Lane, Stroud`, right under a firm that has no other address."""
        above = name.phrase.above(1.2) if name.addressed and not name.legal else None
        over = self.by_phrase.get(above, ()) if above else ()
        return any(each.legal and not each.addressed and not each.key.startswith(name.key) for each in over)

    def _is_an_occupation(self, name: Name) -> bool:
        """`Architect · 8 Mill Lane · Leeds`, right under the name that practises it."""
        described = name.addressed and not name.legal and only_describes(name.text)
        return described and name.phrase.above(1.2) in self.by_phrase

    def _leads_its_block(self, name: Name, block: list[Phrase]) -> bool:
        """Of the names over one address, the company stands for the block; without one, the first does."""
        if name.legal or name.addressed:
            return True
        above = name.phrase.above(SLOGAN_GAP if is_a_slogan(name.text) and name.line.index < LETTERHEAD_LINES else 1.2)
        if above:
            over = self.by_phrase.get(above, ())
            leaders = (each for each in over if not (each.addressed or (each.legal and is_an_address(above))))
            if "person" not in above.concepts and any(not _works_for(each, name) for each in leaders):
                return False
            if not over and is_an_address(above):
                return False
        under = self.by_phrase.get(block[0], ()) if block and name.phrase.size < LARGE_TYPE * block[0].size else ()
        if any(_works_for(name, each) for each in under):
            return False
        return not any(each.legal and not each.addressed and not each.key.startswith(name.key) for each in under)

    def _is_one_of_two(self, name: Name, block: list[Phrase]) -> bool:
        """Whether it may be a heading or a slogan, with the real name after it or in the logo."""
        phrase = name.phrase
        if not name.legal and not phrase.coded and phrase.text.startswith((" - ", " – "), name.end):
            return True
        if name.text.istitle() and (trade := TRADE.search(name.text)) and trade.start():
            return False
        following = [*block[:1], *filter(None, [phrase.right() if phrase.words[0].cell else None])]
        peers = [each for each in following if each in self.by_phrase and not _stands_out(phrase, each)]
        peers = [each for each in peers if not is_a_slogan(each.text)]
        return bool(peers) or (is_a_slogan(name.text) and not self._is_a_wordmark(name, block))

    def _is_a_wordmark(self, name: Name, block: list[Phrase]) -> bool:
        """All in small letters, in large type, right over its address."""
        large = name.phrase.size >= LARGE_TYPE * self.document.body_size
        return name.text.islower() and large and any(map(is_an_address, block[:1]))

    def _under_a_sender_line(self, name: Name) -> bool:
        above: Phrase | None = name.phrase
        for _ in range(NAME_LINES - 1):
            above = above.above(3.0) if above else None
            if above and any(each.addressed and each.key != name.key for each in self.by_phrase.get(above, ())):
                return True
        return False

    def _is_in_the_footer(self, block: list[Phrase]) -> bool:
        """A footer repeats the vendor's address, often without its name. The buyer may well be in the same town."""
        street = next((squeeze(each.text) for each in block if is_an_address(each)), "")
        return len(street) > MIN_ADDRESS and street in self.footer

    def _at_the_top(self, phrase: Phrase) -> bool:
        page = phrase.line.page
        high = phrase.y0 < LETTERHEAD * page.height or (page.kind != "text" and phrase.line.index == 0)
        return high and phrase.line.index < LETTERHEAD_LINES


def _in_its_block(phrase: Phrase, block: list[Phrase]) -> dict[str, bool]:
    details = phrase.concepts.union(*(each.concepts for each in block))
    return {
        "contact": bool(details & _WAYS_TO_REACH) or any(map(is_a_way_to_reach, block)),
        "tax_id": "tax_id" in details or any(VAT_NUMBER.fullmatch(each.text) for each in block),
    }


def _addresses_someone(phrase: Phrase) -> bool:
    return "attention" in phrase.concepts or phrase.concepts >= _YOUR_NUMBER


def _follows_attention(phrase: Phrase) -> bool:
    above = phrase.above(1.2)
    return above is not None and above.unknown > 0 and "attention" in above.tokens[0].concepts


def _closes_a_letter(phrase: Phrase) -> bool:
    closing = phrase.above(SIGNATURE_GAP)
    if not closing or "greeting" not in closing.concepts:
        return False
    last = closing.tokens[-1]
    return closing.text.endswith(",") or (last.language == "de" and "greeting" in last.concepts)


def _works_for(person: Name, firm: Name) -> bool:
    """In a letterhead, two plain words over a trade are as likely a brand over its slogan."""
    return ("person" in person.phrase.concepts or person.line.index >= LETTERHEAD_LINES) and employs(firm, person)


def employs(firm: Name, person: Name) -> bool:
    """Whether a business follows a person's name."""
    personal = "person" in person.phrase.concepts or _PERSONAL_NAME.fullmatch(person.text)
    trades = TRADE.search(firm.text) and not only_describes(firm.text) and not _ends_in_a_street(firm)
    return bool(personal and trades and not TRADE.search(person.text))


def _ends_in_a_street(name: Name) -> bool:
    return any("street" in token.concepts for token in name.phrase.tokens_in(name.start, name.end)[-1:])


def is_a_slogan(text: str) -> bool:
    words = (word for word in text.split()[1:] if word not in _OF_A_FAMILY_FIRM)
    return any(word.islower() and len(word) > 3 for word in words) or text.islower()


def _stands_out(phrase: Phrase, other: Phrase) -> bool:
    return phrase.size >= LARGE_TYPE * other.size or (
        phrase.words[0].bold > other.words[0].bold and len(phrase.words) > 1
    )


def _continues(first: Phrase, other: Phrase) -> bool:
    """A block lines up, give or take an icon, and ends where the invoice proper begins."""
    aligned = first.lines_up_with(other, 2.5)
    return aligned and ("@" in other.text or other.concepts.isdisjoint(_OF_THE_INVOICE) or other.unknown > 2)


def in_the_footer(phrase: Phrase) -> bool:
    page = phrase.line.page
    if page.kind in ("sheet", "flow"):
        return phrase.line.index >= len(phrase.line.siblings) - 2
    return phrase.y0 > FOOTER * page.height


def _under_an_unknown_heading(phrase: Phrase) -> bool:
    above = phrase.above(1.5)
    return bool(above and above.text.endswith(":"))
