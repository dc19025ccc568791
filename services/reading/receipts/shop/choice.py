"""Which name in a receipt's head is the shop's, and what speaks against it."""

import re

from services.reading.page.document import Document
from services.reading.receipts.shop.head import Head
from services.reading.receipts.shop.names import ILLEGIBLE, Name
from services.reading.receipts.shop.rows import is_place, is_postal, is_registration
from services.reading.receipts.shop.words import own_words
from services.reading.receipts.shop.wrapping import LARGER, look_alike, stands_alone, touch
from services.values.names import name_key
from services.values.text import squeeze

CLUES = {"labelled": 4.5, "legal": 4.0, "first": 2.0, "over_details": 2.0, "trade": 1.5, "near_details": 0.5}
NO_NAME = frozenset({"below_address", "scrawled", "short", "sentence", "other_script"})
NO_NAME_WEIGHT = -2.5
REACH = 4  # rows from a name to its details
MOSTLY = 0.8


class Choice:
    """The weights only pick the likeliest name. It is sure when no other reading of the head is left."""

    def __init__(self, head: Head, document: Document) -> None:
        self.head, self.document = head, document
        self.clues = {name: self._clues(name) for name in head.names}
        self.best, *others = sorted(head.names, key=lambda name: -self.score(name))
        self.rivals = [name for name in others if self._is_a_rival(name)]

    def score(self, name: Name) -> float:
        return sum(NO_NAME_WEIGHT if clue in NO_NAME else CLUES.get(clue, 0) for clue in self.clues[name])

    @property
    def is_sure(self) -> bool:
        best, clues = self.best, self.clues[self.best]
        if self.rivals or best.doubtful or clues & NO_NAME or not stands_alone(best):
            return False
        if best.labelled:
            return True
        if "after_an_address" in clues or best.top - 1 in self.head.passed:  # a customer, or the end of a name
            return False
        if best.registered:
            return True
        passed_over = any(best.bottom < row < min(self.head.address, best.bottom + REACH) for row in self.head.passed)
        if passed_over or best.names_an_owner:
            return False
        if best.has_trade:
            return bool(clues & {"over_details", "near_details"}) and ("first" in clues or "place" not in clues)
        return clues >= {"first", "over_details"} and "place" not in clues

    def _is_a_rival(self, other: Name) -> bool:
        best, clues = self.best, self.clues[other]
        if name_key(other.text) == name_key(best.text):
            return False
        if best.registered and other.top > best.top and other.text.endswith(f" {best.text}"):
            return False  # a sentence that names it again
        if other.registered:  # below the address it may be a landlord or the maker of the till
            return not clues & NO_NAME or not (best.registered or best.has_trade)
        same_block = touch(best, other) and look_alike(best, other)
        faded_print = same_block and other.text.isupper()
        if best.labelled or clues & (NO_NAME - {"scrawled"} if faded_print else NO_NAME):
            return False
        if other.top > best.top:  # under a name that says its trade, a row in other type is a motto or a branch
            parted = any(best.bottom < row < other.top for row in self.head.details)
            return not (best.registered or parted) and (same_block or other.has_trade or not best.has_trade)
        if self._is_the_brand_over_a_company(other):
            return False
        # A shop may stand in the books under its brand, and the row above a name may be its beginning.
        adjoining = same_block or (touch(best, other) and "smudged" not in clues)
        prominent = other.has_trade or clues >= {"large", "repeated"} or not (best.registered or best.has_trade)
        return (adjoining and "@" not in other.text) or prominent or best.names_an_owner

    def _is_the_brand_over_a_company(self, other: Name) -> bool:
        """It shares the company's name, or is set as a logo. A brand that the slip goes on using stays a rival."""
        best = self.best
        brand, company = name_key(other.text), name_key(best.text)
        if (best.registered and (brand in company or company in brand)) or (best.has_trade and brand in company):
            return True
        numbered = any(map(is_registration, self.document.lines[best.bottom + 1 : best.bottom + 2]))
        set_apart = other.size > LARGER * best.size or (best.text.isupper() and not other.text.isupper())
        whole = (best.registered or numbered) and len(own_words(best.text).split()) > 1 and not best.names_an_owner
        return whole and set_apart and not self.clues[other] >= {"large", "repeated"}

    def _clues(self, name: Name) -> set[str]:
        text, key, lines = name.text, name_key(name.text), self.document.lines
        printed = [other for other in self.head.names if not other.scrawled and not self._in_another_script(other)]
        detail = next((row for row in self.head.details if name.bottom < row <= name.bottom + REACH), None)
        between = sum(name.bottom < other.top < detail for other in printed) if detail else None
        elsewhere = (line for line in lines if not name.top <= line.index <= name.bottom and not is_postal(line))
        clues = {
            "labelled": name.labelled,
            "legal": name.registered,
            "trade": name.has_trade,
            "over_details": between == 0,
            "near_details": between == 1,
            "first": name in printed[:1] and not any(row < name.top for row in self.head.passed),
            "repeated": len(key) > 3 and any(key in squeeze(line.text) for line in elsewhere),
            "large": name.size > LARGER * self.document.body_size,
            "below_address": name.top > self.head.address,
            "after_an_address": any(is_postal(line) and "street" in line.concepts for line in lines[: name.top]),
            "place": not name.registered and is_place(name.spans[0].line),
            "scrawled": name.scrawled,
            "smudged": not name.registered and min(span.certainty for span in name.spans) < ILLEGIBLE,
            "short": len(key) < 3 and key.isascii() and "&" not in text,
            "sentence": not name.registered and (sum(map(str.islower, text.split())) > 2 or text.endswith("!")),
            "other_script": self._in_another_script(name),
        }
        return {clue for clue, holds in clues.items() if holds}

    def _in_another_script(self, name: Name) -> bool:
        """The name in Chinese, say, on a slip that is otherwise in Latin letters."""
        phrases = self.document.phrases
        latin = sum(phrase.text.isascii() for phrase in phrases) > MOSTLY * len(phrases)
        return latin and not re.search("[A-Za-z]", name.text)
