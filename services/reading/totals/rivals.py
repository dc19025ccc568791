"""Other amounts that are labelled like a total, and how much each speaks against the chosen one."""

from decimal import Decimal
from typing import NamedTuple

from services.reading.totals.figures import Figure
from services.reading.totals.ledger import Ledger
from services.reading.totals.proofs import ADDS_UP, RESTATED, Proof
from services.reading.totals.surroundings import in_another_currency, is_in_a_sentence
from services.reading.totals.tax_rows import TaxRow
from services.values.amounts import ZERO

NAMES_THE_DOCUMENT = 0.91
"""Above this weight, a label says as much as `Invoice total`."""

# What is left of a rival's weight where it may be something else.
LARGER_PAYMENT = 0.6
LATER_SECTION_TOTAL = 0.5
ASIDE = 0.5
CONVERTED = 0.3
SECTION_TOTAL = 0.25
PART_PAYMENT = 0.1


class Rival(NamedTuple):
    figure: Figure
    threat: float


def rivals_of(total: Figure, proof: Proof, due: Figure | None, ledger: Ledger, rows: list[TaxRow]) -> list[Rival]:
    """The strongest first."""
    explained = _explained(total, proof, ledger)
    explained |= {abs(row.gross.value) for row in rows if row.gross and abs(row.gross.value) < total.value}
    if due:
        explained |= {due.value, abs(total.value - due.value)}
    others = (other for other in ledger.having("total") if other.value not in explained)
    rivals = (Rival(other, other.roles["total"] * _share(other, total, proof)) for other in others)
    return sorted(rivals, key=lambda rival: -rival.threat)


def _explained(total: Figure, proof: Proof, ledger: Ledger) -> set[Decimal]:
    """The parts of the proof, and the sums on the way from its net amount to the total."""
    values = {total.value, ZERO, *(abs(step.value) for step in proof.steps)}
    for part in filter(None, (proof.net, proof.tax)):
        values |= {part.value, *(figure.value for figure in part.figures)}
    if proof.net:
        values |= {proof.net.value - bridge for bridge in ledger.bridges}
        if "paid" not in total.roles:  # else a fee for paying by card may have come on top of the total
            values |= {total.value - step.value for step in proof.steps}
    if proof.tax:
        values.add(total.value - proof.tax.value)
    return values


def _share(other: Figure, total: Figure, proof: Proof) -> float:
    if in_another_currency(other.amount, total.amount):
        return CONVERTED
    if "paid" in other.roles:
        return LARGER_PAYMENT if other.value > total.value else PART_PAYMENT
    if proof.strength < RESTATED:
        return 1
    well_named = total.roles["total"] > NAMES_THE_DOCUMENT
    if well_named and "balance" in other.label.concepts:
        return SECTION_TOTAL
    if "due" in other.roles:
        is_an_aside = proof.strength == ADDS_UP and other.value < total.value and is_in_a_sentence(other.amount)
        return ASIDE if is_an_aside else 1
    if well_named and proof.strength == ADDS_UP and other.roles["total"] < NAMES_THE_DOCUMENT:
        return SECTION_TOTAL
    if other.value >= total.value:
        return 1
    follows = other.line.page is total.line.page and other.line.index >= total.line.index
    return LATER_SECTION_TOTAL if follows and not is_in_a_sentence(other.amount) else SECTION_TOTAL
