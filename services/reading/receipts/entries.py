"""A receipt's rows, each with its amount and what its words say that the amount is."""

import re
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from services.reading.items.counts import is_worked_out_on
from services.reading.page.document import Document
from services.reading.page.layout import Line
from services.reading.page.spans import Amount
from services.reading.receipts.roles import TILL_WORDS, VAGUE, Role, Wording, meaning_of, wording_of
from services.values.amounts import Printed
from services.values.vocabulary import Concepts

MENDED = 0.5
"""The certainty of an amount whose decimal mark did not print."""

_MAY_BE_BOUGHT = ("item", "charge", "paid")
"""`Greeting card` reads like a payment."""
_LOST_MARK = re.compile(r"(?<![\d.,:/-])(?P<minus>-?)(?P<units>\d{1,5})(?: [.,]?|[-;]|[.,][-.,])(?P<cents>\d\d)\W?$")
_NO_MARK = re.compile(r"(?<!\S)(?P<minus>-?)(?P<units>[1-9]\d{0,3})(?P<cents>\d\d)$")


@dataclass(eq=False)
class Entry:
    amount: Amount
    role: Role
    words: Concepts
    as_total: float
    certainty: float

    @property
    def value(self) -> Decimal:
        return abs(self.amount.value)

    @property
    def signed(self) -> Decimal:
        """A till may print a discount with or without its minus."""
        return -self.value if self.role == "discount" else self.amount.value


def entries_of(document: Document) -> list[Entry]:
    entries = [entry for line in document.lines if (entry := _entry_on(line, document))]
    _find_workings(entries, document)
    _find_change(entries)
    _find_tendered(entries)
    return entries


def _entry_on(line: Line, document: Document) -> Entry | None:
    wording, money = wording_of(line.text), document.money_on(line)
    amount = money[-1] if money else _mended(document, line, wording.words)
    if not amount:
        return None
    before = money[-2] if len(money) > 1 else None
    if before and (own := wording_of(line.text.rpartition(before.text)[2])).words & TILL_WORDS:
        wording, before = own, None  # two labelled amounts share the row
    if wording.words <= {"filler"} and not wording.unknown:
        wording = _heading(line, document) or wording
    role, as_total = meaning_of(wording)
    if before and role in ("total", "subtotal") and before.value > amount.value:
        role, as_total = "other", 0  # the foot of a tax summary
    return Entry(amount, role, wording.words, as_total, amount.certainty if money else MENDED)


def _find_workings(entries: list[Entry], document: Document) -> None:
    """A row that only gives the count and price of the purchase next to it is no purchase itself."""
    for first, second in pairwise(entries):
        if second.amount.line.index != first.amount.line.index + 1:
            continue
        if (
            second.role == "item"
            and first.role in _MAY_BE_BOUGHT
            and is_worked_out_on(second.amount.line, first.amount, document)
        ):
            first.role, first.as_total = "item", 0
            second.role, second.as_total = "other", 0
        elif first.role == second.role == "item" and is_worked_out_on(first.amount.line, second.amount, document):
            first.role, first.as_total = "other", 0


def _find_change(entries: list[Entry]) -> None:
    """Whatever its label, the row under a payment is the change, if that leaves the row above the payment.

    Unless the two add up to some other row: then the payment was only a part.
    """
    if any(entry.role == "change" for entry in entries):
        return
    values = {entry.value for entry in entries}
    for owed, paid, rest in zip(entries, entries[1:], entries[2:], strict=False):
        unnamed = rest.role == "item" or "balance" in rest.words
        leaves_the_sum = owed.role != "paid" and 0 < owed.value == paid.value - rest.value
        if paid.role == "paid" and unnamed and rest.value and leaves_the_sum and paid.value + rest.value not in values:
            rest.role, rest.as_total = "change", 0


def _find_tendered(entries: list[Entry]) -> None:
    """Whatever its label, the row above the change is what was handed over, if that leaves an earlier amount."""
    for place, (above, entry) in enumerate(pairwise(entries)):
        if entry.role == "change" and entry.value and above.role not in ("paid", "subtotal"):
            earlier = [each for each in entries[:place] if each.role != "paid"]
            if any(each.value == above.value - entry.value for each in earlier):
                above.role, above.as_total = "paid", 0
            elif not any(each.role == "paid" for each in entries):
                above.as_total = min(above.as_total, VAGUE)


def _heading(line: Line, document: Document) -> Wording | None:
    """A label that stands on the row above its amount."""
    above = line.siblings[line.index - 1]
    if not line.index or any(phrase.coded for phrase in above.phrases):
        return None
    wording = wording_of(above.text)
    return None if wording.unknown else wording


def _mended(document: Document, line: Line, words: Concepts) -> Amount | None:
    """An amount whose decimal mark came out as a space or a dash, or, after a total's label, not at all."""
    phrase = line.phrases[-1]
    match = _LOST_MARK.search(phrase.text)
    if "total" in words and words.isdisjoint({"quantity", "item"}):
        match = match or _NO_MARK.search(phrase.text)
    if document.decimal_mark is None or not match:
        return None
    digits = f"{match['units']}.{match['cents']}"
    printed = Printed(*match.span(), digits, bool(match["minus"]))
    return Amount(phrase, *match.span(), printed, printed.value("."), True)
