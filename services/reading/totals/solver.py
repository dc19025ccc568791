"""The total that is best labelled, adds up, and leaves no other would-be total unexplained."""

from dataclasses import dataclass
from decimal import Decimal

from services.reading.page.document import Document
from services.reading.page.layout import Line
from services.reading.totals.figures import Figure, figures_of
from services.reading.totals.ledger import WELL_NAMED, Ledger, LineSums
from services.reading.totals.proofs import TAX_INCLUDED, Proof, prove
from services.reading.totals.rivals import Rival, rivals_of
from services.reading.totals.surroundings import arrears, column_above
from services.reading.totals.tax_rows import TaxRow
from services.reading.totals.unnamed import name_the_subtotal, unnamed_total

AMOUNT_PAID = 0.85
CLEARLY_NAMED = 0.8


@dataclass
class Solution:
    total: Figure
    proof: Proof
    due: Figure | None
    prepaid: Decimal | None
    rivals: list[Rival]
    """Other would-be totals that this one does not account for, the strongest first."""
    ledger: Ledger
    tax_rows: list[TaxRow]

    @property
    def doubt(self) -> float:
        return self.rivals[0].threat if self.rivals else 0.0

    @property
    def merit(self) -> float:
        of_the_lines = self.proof.net is not None and self.proof.net.value in self.ledger.lines.amounts
        support = self.total.roles["total"] + self.proof.strength + 0.05 * of_the_lines
        return support - 0.6 * self.doubt - (not self.total.value)


def solve(document: Document, lines: LineSums, *, paid: bool = False) -> Solution | None:
    """`document` comes without its item rows. `paid` is for a receipt, whose amount paid is its total."""
    figures, rows = figures_of(document)
    if paid:
        _promote_the_amount_paid(figures)
    _promote_a_settled_subtotal(figures)
    _promote_what_a_discount_leaves(figures)
    name_the_subtotal(figures, document)
    amounts = [amount for amounts in document.amounts.values() for amount in amounts]
    percentages = [amount for amount in amounts if amount.printed.percent]
    rates = {abs(amount.value) for amount in percentages} | {row.rate for row in rows if row.rate}
    tax_rates = {amount.value for amount in percentages if amount.value and "tax" in amount.line.concepts}
    ledger = Ledger(figures, lines, rates, tax_rates)
    printed = {abs(amount.value) for amount in amounts if amount.money and "early" not in amount.line.concepts}
    printed |= {-value for value in arrears(document)}
    best = _best(ledger, rows, printed)
    if (not best or best.proof.strength < TAX_INCLUDED) and (unnamed := unnamed_total(ledger, document)):
        ledger.figures.append(unnamed)
        second = _best(ledger, rows, printed)
        if best and second and second.total is unnamed and second.doubt > CLEARLY_NAMED:
            ledger.figures.pop()  # arithmetic never overrules a clear label: the page does not add up
        else:
            best = second
    if best and best.rivals:
        items = _listed_above(best, document)
        best.rivals = [rival for rival in best.rivals if rival.figure.line not in items]
    return best


def _listed_above(solution: Solution, document: Document) -> set[Line]:
    """The lines that add up to the total are its items, even if one of them is called `Charges`."""
    column = column_above(solution.total.amount, solution.total.amount.value, document)
    sums = {each.amount for each in solution.ledger.figures if each.label.concepts & {"total", "subtotal", "balance"}}
    return {amount.line for amount in column} if len(column) > 1 and sums.isdisjoint(column) else set()


def _best(ledger: Ledger, rows: list[TaxRow], printed: set[Decimal]) -> Solution | None:
    best_labelled = {
        total.value: total for total in sorted(ledger.having("total"), key=lambda total: total.roles["total"])
    }
    solutions = [_try(total, ledger, rows, printed) for total in best_labelled.values()]
    return max(solutions, key=lambda solution: (solution.merit, solution.total.value), default=None)


def _promote_the_amount_paid(figures: list[Figure]) -> None:
    for figure in figures:
        if "paid" in figure.roles and "paid" in figure.label.concepts and figure.label.concepts & {"amount", "total"}:
            figure.roles["total"] = AMOUNT_PAID * figure.roles["paid"]


def _promote_a_settled_subtotal(figures: list[Figure]) -> None:
    """`Subtotal`, `Paid`, `Balance due`, with nothing between them: the subtotal is the total."""
    if _shows_a_tax(figures):
        return
    for subtotal, paid, due in zip(figures, figures[1:], figures[2:], strict=False):
        weight = subtotal.roles.get("subtotal") or subtotal.roles.get("net")
        in_order = "due" in due.roles and "paid" in paid.label.concepts
        if weight and in_order and paid.value and subtotal.value - paid.value == due.value:
            subtotal.roles["total"] = max(subtotal.roles.get("total", 0), AMOUNT_PAID * weight)


def _promote_what_a_discount_leaves(figures: list[Figure]) -> None:
    """`Total`, `Discount`, `Net amount`, on a page with no tax: the last is the total."""
    if _shows_a_tax(figures):
        return
    for gross, discount, net in zip(figures, figures[1:], figures[2:], strict=False):
        in_order = "total" in gross.roles and discount.roles.get("discount", 0) > WELL_NAMED and "net" in net.roles
        follows = in_order and discount.value and gross.value - discount.value == net.value
        if follows and all(each is net or each.value != net.value for each in figures):
            gross.roles, net.roles = {"subtotal": gross.roles["total"]}, {"total": AMOUNT_PAID * net.roles["net"]}


def _shows_a_tax(figures: list[Figure]) -> bool:
    return any(each.value and "tax" in each.roles for each in figures)


def _try(total: Figure, ledger: Ledger, rows: list[TaxRow], printed: set[Decimal]) -> Solution:
    proof = prove(total, ledger)
    due, prepaid = _settlement(total, proof, ledger, printed)
    return Solution(total, proof, due, prepaid, rivals_of(total, proof, due, ledger, rows), ledger, rows)


def _settlement(
    total: Figure, proof: Proof, ledger: Ledger, printed: set[Decimal]
) -> tuple[Figure | None, Decimal | None]:
    """The amount due, and the payment that leads from the total to it. `printed` is what else may lead there."""
    payments = {run.value for run in ledger.runs("paid")}
    taxes = [proof.tax] if proof.tax else ledger.taxes
    dues = [due for due in ledger.having("due") if due.roles["due"] >= WELL_NAMED]
    dues = [due for due in dues if due.value or due.roles["due"] > WELL_NAMED] or dues  # not an empty ageing box
    dues = [
        due for due in dues if not _closes_the_last_bill(due, total) and not _is_superseded(due, dues, total, payments)
    ]
    for due in reversed(dues):
        gap = total.value - due.value
        if gap > 0 and gap in payments:
            return due, gap
    asked = {due.value for due in dues}
    for due in reversed(dues):
        gap = total.value - due.value
        if due.value and gap in asked - {due.value}:
            continue  # two instalments
        only_due = gap < 0 or not due.label.concepts & {"gross", "including"}
        # After payment in full, any balance would explain itself as an old one.
        qualified = "account" in due.label.concepts or (gap < 0 and (due.label.unknown or "paid" in due.label.concepts))
        of_the_account = "due" not in due.label.concepts and (total.value in payments or qualified)
        stated = gap in printed and only_due and not of_the_account and not any(gap == tax.value for tax in taxes)
        if gap and (stated or not due.value or (gap > 0 and -gap in ledger.bridges)):
            return due, None
    same = [due for due in dues if due.value == total.value]
    if total.value in payments:  # `Next payment due` is then the next bill's
        same = [due for due in same if "period" not in due.label.concepts]
    return max(same, key=lambda due: due.roles["due"], default=None), None


def _is_superseded(balance: Figure, dues: list[Figure], total: Figure, payments: set[Decimal]) -> bool:
    """A balance is an old one if the whole total is asked for after it, unless plain words and a payment explain it."""
    later = (due for due in dues if due.line.place >= balance.line.place and "due" in due.label.concepts)
    explained = not balance.label.unknown and total.value - balance.value in payments
    return not explained and "due" not in balance.label.concepts and any(due.value == total.value for due in later)


def _closes_the_last_bill(balance: Figure, total: Figure) -> bool:
    """`Previous balance`, `Payments`, `Remaining balance`, and only then the new charges."""
    line = balance.line
    after_the_old = any("previous" in each.concepts for each in line.siblings[max(0, line.index - 3) : line.index])
    return after_the_old and "due" not in balance.label.concepts and line.place < total.line.place
