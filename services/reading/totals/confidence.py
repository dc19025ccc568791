"""How far the chosen total can be trusted."""

from services.reading.page.candidates import HIGHEST, joint_certainty
from services.reading.page.document import Document
from services.reading.page.layout import Line
from services.reading.page.spans import Amount
from services.reading.totals.figures import Figure
from services.reading.totals.ledger import WELL_NAMED, Step
from services.reading.totals.proofs import ADDS_UP, RESTATED, TAX_INCLUDED, Proof
from services.reading.totals.rivals import NAMES_THE_DOCUMENT
from services.reading.totals.sequel import goes_on
from services.reading.totals.solver import Solution
from services.reading.totals.surroundings import (
    arrears,
    in_another_currency,
    is_set_as_a_figure,
    sums_up_a_column,
    sums_up_all_above,
)
from services.reading.totals.tax_rows import column_heading
from services.values.amounts import ZERO

LOWEST = 0.05
SUSPECT = 0.7
RIVAL_COST = 0.4
LARGER_AMOUNT_COST = 0.15
MOST_ROUNDING = 1
A_MENTION = 0.5
"""Up to this weight, a label repeats an amount without calling it the total."""
_OLD = frozenset({"previous", "carried"})


def confidence_in(solution: Solution, document: Document) -> float:
    total, due = solution.total, solution.due
    confidence = min(HIGHEST, _support(solution, document))
    beyond_doubt = total.roles["total"] > NAMES_THE_DOCUMENT and solution.proof.strength == ADDS_UP
    if not (beyond_doubt or (due and due.value > total.value)) and _larger_amount_follows(total, document):
        confidence -= LARGER_AMOUNT_COST
    is_partial = _lacks_some_tax(solution) or _is_added_to(solution) or _is_short_of_the_lines(solution)
    is_partial = is_partial or _is_unexplained(solution) or goes_on(solution, document)
    if not total.value or is_partial or _is_a_balance(solution, document) or _may_be_reduced(solution):
        confidence = min(confidence, SUSPECT)
    return max(LOWEST, confidence - RIVAL_COST * solution.doubt)


def _support(solution: Solution, document: Document) -> float:
    total, strength, ledger = solution.total, solution.proof.strength, solution.ledger
    weight = total.roles["total"]
    if strength >= TAX_INCLUDED:
        return 0.72 + 0.27 * weight + 0.1 * (strength > TAX_INCLUDED)
    if strength >= RESTATED or (weight > 0.5 and _sums_up(total.amount, document)):
        # With no tax to add, a net total that nothing follows is the total.
        final = "net" in total.roles and not ledger.taxed and total is ledger.figures[-1]
        return 0.63 + 0.35 * max(weight, 0.6 * final)
    mentions = [each.amount for each in ledger.figures if each.value == total.value]
    by_its_label = min(0.95 * weight + 0.05 * (len(mentions) > 1), joint_certainty([*mentions]))
    return by_its_label - LARGER_AMOUNT_COST * bool(ledger.lines.amounts or ledger.taxed)


def _sums_up(amount: Amount, document: Document) -> bool:
    return sums_up_a_column(amount, document) or sums_up_all_above(amount, document)


def _is_unexplained(solution: Solution) -> bool:
    """Items or a subtotal, and a tax, are printed, and nothing leads from them to the total."""
    ledger, total = solution.ledger, solution.total.value
    if solution.proof.strength > RESTATED or solution.proof.tax or total in map(abs, ledger.lines.amounts):
        return False
    if _is_its_own_base(solution):
        return False
    taxed = any(ledger.tax_rates) or any(tax.value and tax.figures for tax in ledger.taxes)
    return taxed and bool(ledger.subtotals or ledger.lines.amounts)


def _is_its_own_base(solution: Solution) -> bool:
    """As in Brazil, where the tax on a service is a part of its price."""
    total = solution.total.value
    headings = (column_heading(row.tax.phrase) for row in solution.tax_rows if row.base and row.base.value == total)
    in_a_row = any(heading and "contained" in heading.concepts for heading in headings)
    return in_a_row or any(each.value == total and "base" in each.label.concepts for each in solution.ledger.figures)


def _lacks_some_tax(solution: Solution) -> bool:
    """The gross amount for one rate of several, or a sum beside that of the tax column, which it may not include."""
    rows, ledger = solution.tax_rows, solution.ledger
    if len(rows) > 1 and any(row.gross is solution.total.amount and row.rate for row in rows):
        return True
    return not solution.proof.tax and any(each.value in ledger.lines.taxes for each in ledger.figures)


def _is_added_to(solution: Solution) -> bool:
    """Whether the figure after the total's last mention is a rounding, a charge or a tax that it leaves out."""
    total, figures = solution.total, solution.ledger.figures
    last = max(index for index, each in enumerate(figures) if each.value == total.value and "total" in each.roles)
    following = next((each for each in figures[last + 1 :] if each.value), None)
    if following and "rounding" in following.roles and not solution.due:
        return all(step.figure is not following for step in solution.proof.steps)
    if not following or solution.proof.strength > RESTATED or not is_set_as_a_figure(following.amount):
        return False
    adds = max(following.roles.get("charge", 0), following.roles.get("tax", 0))
    if following.label.concepts & {"including", "contained"} or in_another_currency(following.amount, total.amount):
        return False
    if following.line is figures[last].line:
        return adds > 0
    return adds > WELL_NAMED and following.label.meaningful and following.line.page is total.line.page


def _is_short_of_the_lines(solution: Solution) -> bool:
    """A sum may be one row's or one column's own, if the rows come to more and nothing is taken off them."""
    total, ledger = solution.total, solution.ledger
    if (
        (total.roles["total"] > WELL_NAMED and solution.proof.strength > RESTATED)
        or not ledger.lines.amounts
        or ledger.having("discount")
    ):
        return False
    return all(abs(value) > total.value for value in ledger.lines.amounts)


def _is_a_balance(solution: Solution, document: Document) -> bool:
    """An amount due, which no other label calls the total, may count in old debts and earlier payments."""
    total, proof = solution.total, solution.proof
    summed_before = proof.net and proof.tax and proof.net.value + proof.tax.value in document.magnitudes
    if summed_before and total.roles["total"] < NAMES_THE_DOCUMENT and _unnamed_after_the_tax(proof):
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
    added = any(step.value > 0 for step in _unnamed_after_the_tax(proof))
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


def _may_be_reduced(solution: Solution) -> bool:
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
    return proof.net.value + proof.tax.value in {*document.magnitudes, *solution.ledger.lines.amounts}


def _larger_amount_follows(total: Figure, document: Document) -> bool:
    """It may be the real total, under a label that we do not know."""
    line = total.line
    return any(
        abs(amount.value) > total.value and is_set_as_a_figure(amount)
        for later in line.siblings[line.index :]
        if not later.concepts & {"tendered", "capital"} and not {"early", "including"} <= later.concepts
        if not (later in document.dates and "invoice" in later.concepts)
        for amount in document.money_on(later)
        if not in_another_currency(amount, total.amount)
        if later is not line or (amount.phrase.index > total.amount.phrase.index and _follows_a_number(amount))
    )


def _follows_a_number(amount: Amount) -> bool:
    left = amount.phrase.left()
    return left is not None and left.coded and not left.unknown
