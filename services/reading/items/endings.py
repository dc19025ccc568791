"""The lines that end an item table or a section of it: sums, and the headings of another table."""

from typing import NamedTuple

from services.reading.items.columns import Header
from services.reading.items.rows import Row
from services.reading.page.document import Document
from services.reading.page.labels import concepts, label_before
from services.reading.page.layout import Line, Phrase
from services.reading.totals.roles import Role, roles_of

MAX_SUMMED_ROWS = 100
SUMMING = concepts("total subtotal")
_CLOSING_ROLES: frozenset[Role] = frozenset({"total", "subtotal", "net", "tax", "due", "paid", "rounding", "withheld"})
_OF_ANOTHER_TABLE = concepts("tax base due payment date rate amount total net gross")


class Wording(NamedTuple):
    """What the words on a line under the header say of its last amount."""

    roles: set[Role]
    aligned: bool
    """Whether they stand where descriptions do."""

    @property
    def closes(self) -> bool:
        """Freight or a discount may be a row, but only among the descriptions."""
        return bool(self.roles & _CLOSING_ROLES or (self.roles and not self.aligned))


def wording_of(line: Line, header: Header, document: Document) -> Wording:
    last = (document.money_on(line) or document.amounts[line])[-1]
    before = line.phrases[: last.phrase.index + 1]
    wordy = [phrase for phrase in before if phrase.unknown or phrase.concepts - {"filler", "percent"}]
    if not wordy:
        if (caption := last.phrase.above(1.0)) and _is_the_caption_of_a_sum(caption, header):
            return Wording({"total"}, aligned=False)
        bare_sum = len(line.phrases) == 1 and not header.of_kind("quantity")
        return Wording({"subtotal"} if bare_sum else set(), aligned=False)
    phrase = next(filter(_names_a_sum, reversed(wordy)), wordy[-1])
    label = label_before(phrase, last.start if phrase is last.phrase else None, prose=True)
    aligned = any(wordy[0].x0 < column.x1 for column in header.columns if column.kind in ("description", "item"))
    summing = bool(label.concepts & SUMMING)
    if aligned and not summing and len(wordy) > 1 and wordy[0].unknown:
        return Wording(set(), aligned)
    roles = {role for role, weight in roles_of(label).items() if weight > (0.5 if summing else 0.4)}
    has_its_own_words = label.unknown or "qualified" in label.concepts
    return Wording(roles - _CLOSING_ROLES if aligned and has_its_own_words and not summing else roles, aligned)


def is_called_a_sum(line: Line) -> bool:
    """`Total 1 20.00 20.00` multiplies by accident."""
    return bool(line.concepts & SUMMING) and _is_understood(line)


def speaks_of_a_sum(line: Line) -> bool:
    """Of a line that no header stands over, or that follows the table's sum."""
    return ("tax" in line.phrases[0].concepts and _is_understood(line)) or any(map(_names_a_sum, line.phrases))


def sums_up(line: Line, rows: list[Row], document: Document) -> bool:
    """Under words that we do not know, or none: the sum of all the rows above, which multiply."""
    if line.concepts & {"carried", *SUMMING} or not 1 < len(rows) <= MAX_SUMMED_ROWS:
        return False
    total = sum(row.amount.value for row in rows)
    return all(row.proven for row in rows) and any(amount.value == total for amount in document.money_on(line))


def is_brought_forward(line: Line, document: Document) -> bool:
    """From the page before, or from the last bill."""
    an_old_balance = line.concepts >= {"previous", "balance"} and len(document.amounts[line]) == 1
    return "carried" in line.concepts or an_old_balance


def heads_another_table(line: Line, document: Document) -> bool:
    amounts = document.amounts.get(line, ())
    if line.concepts.isdisjoint(_OF_ANOTHER_TABLE) or not all(amount.printed.percent for amount in amounts):
        return False
    only = line.phrases[0]
    if len(line.phrases) == 1 and "tax" in only.concepts and only.concepts & {"total", "details"}:
        return not only.coded and only.unknown <= 1  # `VAT summary`
    headings = [phrase for phrase in line.phrases if phrase.concepts & _OF_ANOTHER_TABLE and not _is_a_value(phrase)]
    wordy = sum(phrase.unknown > 1 for phrase in headings)
    return len(headings) - wordy >= 2 + bool(wordy)


def _is_the_caption_of_a_sum(phrase: Phrase, header: Header) -> bool:
    named = phrase.concepts & {"due", *SUMMING} and not (phrase.unknown or phrase.coded)
    return bool(named) and phrase.line not in header.lines


def _names_a_sum(phrase: Phrase) -> bool:
    return bool(phrase.concepts & SUMMING) and not phrase.unknown


def _is_understood(line: Line) -> bool:
    return not any(phrase.unknown for phrase in line.phrases)


def _is_a_value(phrase: Phrase) -> bool:
    return phrase.coded and not ("percent" in phrase.concepts and phrase.text[0].isalpha())
