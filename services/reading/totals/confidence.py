"""How far the chosen total can be trusted."""

from services.reading.page.candidates import HIGHEST, joint_certainty
from services.reading.page.document import Document
from services.reading.page.spans import Amount
from services.reading.totals.balances import is_a_balance, may_be_reduced
from services.reading.totals.figures import Figure
from services.reading.totals.ledger import WELL_NAMED
from services.reading.totals.proofs import ADDS_UP, RESTATED, TAX_INCLUDED
from services.reading.totals.rivals import NAMES_THE_DOCUMENT
from services.reading.totals.sequel import goes_on
from services.reading.totals.solver import Solution
from services.reading.totals.surroundings import (
    in_another_currency,
    is_set_as_a_figure,
    sums_up_a_column,
    sums_up_all_above,
)
from services.reading.totals.tax_rows import column_heading

LOWEST = 0.05
SUSPECT = 0.7
RIVAL_COST = 0.4
LARGER_AMOUNT_COST = 0.15


def confidence_in(solution: Solution, document: Document) -> float:
    total, due = solution.total, solution.due
    confidence = min(HIGHEST, _support(solution, document))
    beyond_doubt = total.roles["total"] > NAMES_THE_DOCUMENT and solution.proof.strength == ADDS_UP
    if not (beyond_doubt or (due and due.value > total.value)) and _larger_amount_follows(total, document):
        confidence -= LARGER_AMOUNT_COST
    is_partial = _lacks_some_tax(solution) or _is_added_to(solution) or _is_short_of_the_lines(solution)
    is_partial = is_partial or _is_unexplained(solution) or goes_on(solution, document)
    if not total.value or is_partial or is_a_balance(solution, document) or may_be_reduced(solution):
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
