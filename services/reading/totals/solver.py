"""The total that is best labelled, adds up, and leaves no other would-be total unexplained."""

from dataclasses import dataclass
from decimal import Decimal
from itertools import islice

from services.reading.page.candidates import HIGHEST, joint_certainty
from services.reading.page.document import Document
from services.reading.page.spans import Amount
from services.reading.totals.figures import Figure, TaxRow, figures_of
from services.reading.totals.proofs import MAX_FIGURES, RESTATED, TAX_INCLUDED, ZERO, Ledger, Proof
from services.values.currencies import currencies_of

RIVAL_COST = 0.4
AMOUNT_PAID = 0.85
MAX_COLUMN = 30
SUSPECT = 0.7
LARGER_AMOUNT_COST = 0.15
SECTION_TOTAL = 0.25
"""What is left of the weight of a smaller total that comes earlier."""


@dataclass
class Solution:
    total: Figure
    proof: Proof
    due: Figure | None
    prepaid: Decimal | None
    rivals: list[tuple[Figure, float]]
    """Other would-be totals that this one does not account for, the strongest first."""
    ledger: Ledger
    tax_rows: list[TaxRow]
    confidence: float = 0.0
    charges_tax: bool = False
    """Whether the page names a rate of tax."""

    @property
    def doubt(self) -> float:
        return self.rivals[0][1] if self.rivals else 0.0

    @property
    def merit(self) -> float:
        return self.total.roles["total"] + self.proof.strength - 0.6 * self.doubt - (not self.total.value)


def solve(document: Document, line_sums: list[Decimal], *, paid: bool = False) -> Solution | None:
    """`document` comes without its item rows. `line_sums` are the sums of their possible readings.

    `paid` is for a receipt, whose amount paid is its total.
    """
    figures, rows = figures_of(document)
    for figure in figures:
        if (
            paid
            and "paid" in figure.label.concepts
            and figure.label.concepts & {"amount", "total"}
            and "paid" in figure.roles
        ):
            figure.roles["total"] = AMOUNT_PAID * figure.roles["paid"]
    _promote_a_settled_subtotal(figures)
    amounts = [amount for amounts in document.amounts.values() for amount in amounts]
    rates = {abs(amount.value) for amount in amounts if amount.printed.percent} | {row.rate for row in rows if row.rate}
    ledger = Ledger(figures, line_sums, rates)
    printed = {abs(amount.value) for amount in amounts if amount.money and "early" not in amount.line.concepts}
    printed |= {-value for value in _arrears(document)}
    totals = ledger.having("total")
    best_labelled = {total.value: total for total in sorted(totals, key=lambda total: total.roles["total"])}
    solutions = [_try(total, totals, ledger, rows, printed) for total in best_labelled.values()]
    best = max(solutions, key=lambda solution: (solution.merit, solution.total.value), default=None)
    if best:
        best.confidence = _confidence(best, document)
        best.charges_tax = any(each.printed.percent and each.value and "tax" in each.line.concepts for each in amounts)
    return best


def _promote_a_settled_subtotal(figures: list[Figure]) -> None:
    """`Subtotal`, `Paid`, `Balance due`, with nothing between them: the subtotal is the total."""
    if len(figures) < 3 or any(each.value and "tax" in each.roles for each in figures):
        return
    subtotal, paid, due = figures[-3:]
    in_order = subtotal.roles.keys() == {"subtotal"} and "due" in due.roles and "paid" in paid.label.concepts
    if in_order and paid.value and subtotal.value - paid.value == due.value:
        subtotal.roles["total"] = AMOUNT_PAID * subtotal.roles["subtotal"]


def _arrears(document: Document) -> set[Decimal]:
    """Old balances, less any payment against them. They make the amount due larger than the total."""
    old, paid = set[Decimal](), {ZERO}
    for line in document.amounts:
        found = line.concepts
        values = {abs(amount.value) for amount in document.money_on(line)}
        if found & {"paid", "payment"}:
            paid |= values
        if found & {"previous", "carried"} or ("balance" in found and "due" not in found):
            old |= values
    return {balance - payment for balance in islice(old, MAX_FIGURES) for payment in islice(paid, MAX_FIGURES)}


def column_above(figure: Figure, document: Document) -> list[Amount]:
    """The amounts straight above a figure that add up to it, whatever they are called. Empty if none do."""
    line, column, running = figure.amount.line, [], ZERO
    above = (document.money_on(other) for other in reversed(line.siblings[: line.index]))
    for amounts in islice(filter(None, above), MAX_COLUMN):
        column.append(amounts[-1])
        running += amounts[-1].value
        if running == figure.amount.value:
            return column[::-1]
    return []


def _try(total: Figure, totals: list[Figure], ledger: Ledger, rows: list[TaxRow], printed: set[Decimal]) -> Solution:
    proof = ledger.prove(total)
    due, prepaid = _settlement(total, ledger, printed)
    explained = {total.value, ZERO, *(abs(step.value) for step in proof.steps)}
    explained |= {figure.value for part in (proof.net, proof.tax) if part for figure in part.figures}
    explained |= {part.value for part in (proof.net, proof.tax) if part}
    explained |= {abs(row.gross.value) for row in rows if row.gross and abs(row.gross.value) < total.value}
    if proof.net:
        explained |= {proof.net.value - bridge for bridge in ledger.bridges}
        explained |= {total.value - step.value for step in proof.steps}
    if proof.tax:
        explained.add(total.value - proof.tax.value)
    if due:
        explained |= {due.value, abs(total.value - due.value)}
    rivals = [(other, _threat(other, total, proof)) for other in totals if other.value not in explained]
    return Solution(total, proof, due, prepaid, sorted(rivals, key=lambda rival: -rival[1]), ledger, rows)


def _threat(other: Figure, total: Figure, proof: Proof) -> float:
    weight = other.roles["total"]
    if _in_another_currency(other.amount, total.amount):
        return weight * 0.4
    if "paid" in other.roles:
        return weight * (0.6 if other.value > total.value else 0.1)
    earlier = other.amount.line.place < total.amount.line.place
    if other.value < total.value and "due" not in other.roles and proof.strength >= RESTATED:
        return weight * (SECTION_TOTAL if earlier else 2 * SECTION_TOTAL)
    return weight


def _in_another_currency(amount: Amount, total: Amount) -> bool:
    one, other = amount.printed.mark, total.printed.mark
    return bool(one and other and set(currencies_of(one)).isdisjoint(currencies_of(other)))


def _settlement(total: Figure, ledger: Ledger, printed: set[Decimal]) -> tuple[Figure | None, Decimal | None]:
    """The amount due, and the payment that leads from the total to it."""
    payments = {run.value for run in ledger.runs("paid")}
    dues = [due for due in ledger.having("due") if due.roles["due"] >= 0.6]
    for due in reversed(dues):
        gap = total.value - due.value
        if gap > 0 and gap in payments:
            return due, gap
    for due in reversed(dues):
        gap = total.value - due.value
        only_due = gap < 0 or not due.label.concepts & {"gross", "including"}
        stated = gap in printed and only_due and not any(gap == tax.value for tax in ledger.taxes)
        if gap and (stated or not due.value or (gap > 0 and -gap in ledger.bridges)):
            return due, None
    same = [due for due in dues if due.value == total.value]
    return max(same, key=lambda due: due.roles["due"], default=None), None


def _confidence(solution: Solution, document: Document) -> float:
    total, strength = solution.total, solution.proof.strength
    weight = total.roles["total"]
    mentions = [each.amount for each in solution.ledger.figures if each.value == total.value]
    if strength >= TAX_INCLUDED:
        confidence = 0.72 + 0.27 * weight + 0.1 * (strength > TAX_INCLUDED)
    elif strength >= RESTATED or len(column_above(total, document)) > 1:
        # With no tax to add, a net total that nothing follows is the total.
        final = "net" in total.roles and not solution.ledger.taxed and total is solution.ledger.figures[-1]
        confidence = 0.63 + 0.35 * max(weight, 0.6 * final)
    else:
        confidence = min(0.95 * weight + 0.05 * (len(mentions) > 1), joint_certainty(list(mentions)))
        confidence -= LARGER_AMOUNT_COST * bool(solution.ledger.line_sums or solution.ledger.taxed)
    if _larger_amount_follows(total, document) and not (solution.due and solution.due.value > total.value):
        confidence = min(confidence, HIGHEST) - LARGER_AMOUNT_COST
    one_rate_of_several = len(solution.tax_rows) > 1 and any(
        row.gross is total.amount and row.rate for row in solution.tax_rows
    )
    arrears = _arrears(document) if "due" in total.roles and strength < TAX_INCLUDED else set()
    if one_rate_of_several or (arrears and ZERO not in arrears and document.concepts & {"previous", "carried"}):
        confidence = min(confidence, SUSPECT)
    if not total.value:
        confidence = min(confidence, SUSPECT)
    return max(0.05, min(HIGHEST, confidence) - RIVAL_COST * solution.doubt)


def _is_set_as_a_figure(amount: Amount) -> bool:
    """Alone in its phrase, or after a colon and words that we do not know."""
    phrase = amount.phrase
    unnamed = phrase.concepts <= {"filler"} and phrase.text[: amount.start].endswith(": ")
    return amount.end == len(phrase.text) and (not amount.start or unnamed)


def _larger_amount_follows(total: Figure, document: Document) -> bool:
    """It may be the real total, under a label that we do not know."""
    line = total.amount.line
    return any(
        abs(amount.value) > total.value and _is_set_as_a_figure(amount)
        for later in line.siblings[line.index + 1 :]
        if not later.concepts & {"tendered", "capital"}
        for amount in document.money_on(later)
        if not _in_another_currency(amount, total.amount)
    )
