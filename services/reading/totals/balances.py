"""Whether the chosen total is rather an amount due, after old debts, payments or deductions."""

from services.reading.page.document import Document
from services.reading.page.layout import Line
from services.reading.totals.ledger import Step
from services.reading.totals.proofs import RESTATED, TAX_INCLUDED, Proof
from services.reading.totals.rivals import NAMES_THE_DOCUMENT
from services.reading.totals.solver import Solution
from services.reading.totals.surroundings import arrears
from services.values.amounts import ZERO

MOST_ROUNDING = 1
A_MENTION = 0.5
"""Up to this weight, a label repeats an amount without calling it the total."""
_OLD = frozenset({"previous", "carried"})


def is_a_balance(solution: Solution, document: Document) -> bool:
    """An amount due, which no other label calls the total, may count in old debts and earlier payments."""
    total, proof = solution.total, solution.proof
    strange = _unnamed_after_the_tax(proof)
    if strange and total.roles["total"] < NAMES_THE_DOCUMENT and _shows_net_and_tax_summed(solution, document):
        return True
    same = (each for each in solution.ledger.figures if each.value == total.value and "total" in each.roles)
    if not all("due" in each.roles for each in same if each is total or each.roles["total"] > A_MENTION):
        return False
    if _passes_over_a_total(solution):
        return True
    proven = proof.strength >= TAX_INCLUDED
    line = total.line
    before = [each for each in line.siblings[max(0, line.index - 2) : line.index] if _has_a_sum(each, document)]
    if document.concepts & _OLD and (owed := arrears(document)) and ZERO not in owed:
        return not proven or any(each.concepts & _OLD for each in before)
    paid = proof.strength < RESTATED and any("paid" in each.concepts for each in before)
    added = any(step.value > 0 for step in strange)
    return paid or added or _follows_a_deduction(solution, document)


def _passes_over_a_total(solution: Solution) -> bool:
    """On the way to an untaxed amount due: the document's own total, or one that is not plainly discounted."""
    total, proof = solution.total, solution.proof
    if "total" in total.label.concepts or proof.tax:
        return False
    held_back = any(step.value < 0 and (step.role == "withheld" or not step.named) for step in proof.steps)
    larger = (each for each in solution.ledger.having("total") if each.value > total.value + MOST_ROUNDING)
    named = (each for each in larger if "total" in each.label.concepts and "subtotal" not in each.label.concepts)
    return any(held_back or (each.roles["total"] > NAMES_THE_DOCUMENT and not proof.steps) for each in named)


def _unnamed_after_the_tax(proof: Proof) -> list[Step]:
    """Under words that we do not know, they may be an old debt or a payment."""
    unnamed = (step for step in proof.steps if not step.named and not step.figure.rate)
    taxes = proof.tax.figures if proof.tax else ()
    return [step for step in unnamed if taxes and step.figure.line.place > taxes[-1].line.place]


def may_be_reduced(solution: Solution) -> bool:
    """With no tax between them, what leads down to the amount due is a discount, unless it is called a payment."""
    total, due = solution.total, solution.due
    if solution.proof.tax or not due or not 0 < due.value < total.value:
        return False
    leading = [each for each in solution.ledger.figures if each.value == total.value - due.value]
    return bool(leading) and all(
        each.rate and not each.label.concepts & {"paid", "withheld", "due"} for each in leading
    )


def _has_a_sum(line: Line, document: Document) -> bool:
    return any(amount.value for amount in document.money_on(line))


def _follows_a_deduction(solution: Solution, document: Document) -> bool:
    """One that is made after tax, since the page also prints the whole with its tax, or calls nothing a total."""
    proof = solution.proof
    if not (proof.net and proof.tax and any(step.value < 0 and step.role != "rounding" for step in proof.steps)):
        return False
    if "total" not in solution.total.label.concepts and any(step.role == "withheld" for step in proof.steps):
        return True
    return _shows_net_and_tax_summed(solution, document)


def _shows_net_and_tax_summed(solution: Solution, document: Document) -> bool:
    net, tax = solution.proof.net, solution.proof.tax
    return bool(net and tax and net.value + tax.value in {*document.magnitudes, *solution.ledger.lines.amounts})
