"""A solution written out as fields. Figures that do not add up are kept as printed, for the checks to name."""

from itertools import pairwise

from services.domain.analysis import FieldValue, TaxLine
from services.reading.page.candidates import Candidate, alternatives
from services.reading.page.document import Document
from services.reading.totals.arithmetic import is_tax_on
from services.reading.totals.confidence import confidence_in
from services.reading.totals.figures import Figure
from services.reading.totals.ledger import PLAINLY_NAMED, WELL_NAMED, Ledger, Sum
from services.reading.totals.proofs import RESTATED, WHOLE_RATES, Proof
from services.reading.totals.solver import Solution
from services.reading.totals.surroundings import arrears, last_amounts
from services.reading.totals.writing import derived, step_fields, sum_field
from services.values.amounts import ZERO, stored

PROVEN = 0.97
AS_LABELLED = 0.85
DOUBTFUL = 0.6
JUST_AN_AMOUNT = 0.4


def fields_of(solution: Solution, document: Document) -> dict[str, FieldValue]:
    total, proof, confidence = solution.total, solution.proof, confidence_in(solution, document)
    fields = {"total": total.amount.field(stored(total.value), confidence)}
    rivals = {rival.value: Candidate(stored(rival.value), rival.amount, weight) for rival, weight in solution.rivals}
    fields["total"].alternatives = alternatives(list(rivals.values()))
    fields |= _proven(proof, solution) if proof.strength >= RESTATED else _as_printed(solution)
    if solution.prepaid and not proof.tax and "subtotal" in total.label.concepts:
        fields.setdefault("subtotal", total.amount.field(stored(total.value), confidence))
    if due := solution.due:
        sure = PROVEN if solution.prepaid or due.value == total.value else min(AS_LABELLED, due.amount.certainty)
        fields["amount_due"] = due.amount.field(stored(due.value), sure)
    elif confidence >= AS_LABELLED and _nothing_is_paid(solution, document):
        fields["amount_due"] = derived(total.value, AS_LABELLED)
    if solution.prepaid:
        payments = (run for run in solution.ledger.runs("paid") if run.value == solution.prepaid)
        fields["prepaid"] = _field(next(payments), PROVEN)
    return fields


def tax_lines_of(solution: Solution) -> list[TaxLine]:
    """The tax by rate, if the parts make up the whole."""
    tax = solution.proof.tax
    if not tax:
        return []
    bases = {row.tax: row.base for row in solution.tax_rows}
    rated = (run for run in solution.ledger.taxes if run.value == tax.value)
    breakdowns = [run.figures for run in rated if all(each.rate is not None for each in run.figures)]
    return [
        TaxLine(
            rate=stored(figure.rate or ZERO),
            base=stored(abs(base.value)) if (base := bases.get(figure.amount)) else None,
            amount=stored(figure.value),
        )
        for figure in max(breakdowns, key=lambda figures: sum(each.amount in bases for each in figures), default=())
    ]


def _nothing_is_paid(solution: Solution, document: Document) -> bool:
    """No figure for a payment or a balance, and no stamp or sentence that says `paid`."""
    steps = {step.figure for step in solution.proof.steps if step.role == "discount"}
    others = (each for each in solution.ledger.figures if each.value and each not in steps)
    settled = any(each.roles.keys() & {"paid", "due", "withheld"} for each in others)
    settled = settled or _is_split_further(solution, document) or _is_in_arrears(solution, document)
    return not settled and not document.concepts & {"paid", "card", "tendered", "balance", "receipt", "withheld"}


def _is_in_arrears(solution: Solution, document: Document) -> bool:
    """The page adds an old debt to the total."""
    return any(debt and solution.total.value + debt in document.magnitudes for debt in arrears(document))


def _is_split_further(solution: Solution, document: Document) -> bool:
    """Two amounts under the total that add up to it are a payment and the rest, whatever they are called."""
    line, tax = solution.total.line, solution.proof.tax
    below = last_amounts(line.siblings[line.index + 1 :], document)
    values = [abs(amount.value) for amount in below]
    pairs = (*pairwise(filter(None, values)), *(pair for pair in pairwise(values) if not pair[1]))
    return any(sum(pair) == solution.total.value and not (tax and tax.value and tax.value in pair) for pair in pairs)


def _proven(proof: Proof, solution: Solution) -> dict[str, FieldValue]:
    if _is_no_subtotal(proof) or (proof.strength == RESTATED and _another_net_is_named(proof, solution)):
        return {}
    if proof.net and proof.tax and proof.tax.value > proof.net.value:
        return {}  # each may have taken the other's label
    if proof.net and _may_have_a_second_tax(proof, solution.ledger):
        return {"lines_total": _field(proof.net, PROVEN)}
    fields = {}
    if proof.net and proof.net.figures:
        # Where a rate is printed but no tax was found, the subtotal may well include the tax.
        untaxed = proof.tax or not solution.ledger.tax_rates or any("net" in each.roles for each in proof.net.figures)
        fields["subtotal"] = _field(proof.net, PROVEN if untaxed else DOUBTFUL)
    elif proof.net and proof.tax and all(step.role == "rounding" for step in proof.steps):
        fields["subtotal"] = derived(proof.net.value, PROVEN)
    if proof.tax:
        fields["tax_total"] = _field(proof.tax, PROVEN)
    return fields | step_fields(((role, value, figure.amount) for role, value, figure in proof.steps), PROVEN)


def _may_have_a_second_tax(proof: Proof, ledger: Ledger) -> bool:
    """`Tax on shipping`, or a percentage under words that we do not know, is surely a charge only if it is taxed."""
    if not (proof.net and proof.tax):
        return False
    if not any(
        "tax" in step.figure.roles or (step.value == proof.tax.value and not step.named) for step in proof.steps
    ):
        return False
    base = proof.net.value + sum(step.value for step in proof.steps if step.role in ("charge", "discount"))
    return not any(is_tax_on(base, proof.tax.value, rate) for rate in ledger.rates or WHOLE_RATES)


def _is_no_subtotal(proof: Proof) -> bool:
    """Whether the figure that the proof starts from is rather one item among others, or the total once more."""
    if not proof.net or not proof.net.figures:
        return False
    least = WELL_NAMED if proof.steps else 0 if proof.tax else JUST_AN_AMOUNT
    vague = proof.strength == RESTATED and proof.net.weight < least
    return vague or (proof.net.figures[0].is_a_base_price and not proof.tax)


def _another_net_is_named(proof: Proof, solution: Solution) -> bool:
    """Then a second `Total`, or the sum of the lines, includes a tax that we did not find."""
    if not proof.net or proof.net.weight > WELL_NAMED:
        return False
    return any(0 < each.value < proof.net.value for each in solution.ledger.having("net"))


def _as_printed(solution: Solution) -> dict[str, FieldValue]:
    ledger, total = solution.ledger, solution.total
    fields = {}
    for name, sums in (("subtotal", ledger.nets), ("tax_total", ledger.taxes)):
        single = [each for each in sums if each.printed not in (None, total) and each.weight > PLAINLY_NAMED]
        if best := max(single, key=lambda each: each.weight, default=None):
            figure = best.figures[0]
            sure = len({each.value for each in single}) == 1 and _is_plainly_labelled(figure, ledger)
            fields[name] = _field(best, min(AS_LABELLED if sure else DOUBTFUL, figure.amount.certainty))
    return fields


def _is_plainly_labelled(figure: Figure, ledger: Ledger) -> bool:
    """Not an item such as `Tax return, preparation`, nor one of several amounts after one label."""
    beside = (each.label for each in ledger.figures if each.line is figure.line and each is not figure)
    is_one_of_several = any(label == figure.label or not label.meaningful for label in beside)
    return figure.rate is not None or (figure.label.unknown < 2 and not is_one_of_several)


def _field(part: Sum, confidence: float) -> FieldValue:
    return sum_field(part.value, [figure.amount for figure in part.figures], confidence)
