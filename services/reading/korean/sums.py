"""Total, supply value and tax. 합계 may be before or after tax, so the arithmetic decides."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import permutations

from services.domain.analysis import Alternative, FieldValue
from services.reading.korean.figures import SMALLEST_TOTAL, TOTAL_WEIGHTS, Figures, Split
from services.reading.korean.form import Form
from services.reading.korean.items import Table
from services.reading.korean.won import Won
from services.reading.page.candidates import joint_certainty
from services.reading.totals.writing import derived

CLEAR_LABEL = 0.7
OTHER_PARTS = ("discount", "service", "exempt")
PROOF = 0.8
PROVEN, LABELLED, DERIVED, DOUBTFUL = 0.98, 0.88, 0.85, 0.55


@dataclass
class Sums:
    fields: dict[str, FieldValue] = field(default_factory=dict)
    sign: int = 1
    lines_agree: bool = False


def read_sums(form: Form, table: Table, *, is_slip: bool) -> Sums:
    figures = Figures(form, table)
    labelled = {value for value in figures.values(*TOTAL_WEIGHTS) if abs(value) >= SMALLEST_TOTAL}
    unlabelled = {amount.value for amount in figures.all} if is_slip or form.scanned else set()
    options = _options(labelled, unlabelled, figures)
    if not options:
        return _without_a_total(figures, guess=is_slip)
    total = max(sorted(options), key=lambda value: _support(value, options[value], figures))
    proof, sign = options[total], -1 if total < 0 else 1
    rivals = [value for value in sorted(labelled - {total}) if figures.weight(value) >= CLEAR_LABEL]
    rivals = [value for value in rivals if not figures.explains(total, proof, value)]
    split = proof or (None if is_slip else _as_labelled(figures, total))
    fields = {"total": _total(total, proof, rivals, figures, sign), **_parts(total, split, bool(proof), figures, sign)}
    goals = {total, total - figures.first_value("tax"), split.net.value + split.exempt if split else total}
    if table.amount not in goals and not rivals and (printed := _sum_of_the_lines(figures)):  # before a discount
        fields["lines_total"] = _field(printed, sign, PROVEN)
    return Sums(fields, sign, lines_agree=table.amount in goals or "lines_total" in fields)


def _options(labelled: set[int], unlabelled: set[int], figures: Figures) -> dict[int, Split | None]:
    """The amounts that may be the total, with how each is made up. What another is made of is none of them."""
    splits = {value: figures.split(value) for value in labelled | unlabelled}
    found = [value for value, split in splits.items() if split or value in labelled or figures.before_discount(value)]
    parts = {value for value, other in permutations(found, 2) if _is_part(value, other, splits[other], figures)}
    return {value: splits[value] for value in found if value not in parts}


def _sum_of_the_lines(figures: Figures) -> Won | None:
    printed = figures.by_role["sum"] + figures.by_role["total"] if figures.table.rows else []
    return next((each for each in printed if each.value == figures.table.amount), None)


def _is_part(value: int, other: int, split: Split | None, figures: Figures) -> bool:
    """`split` is that of `other`."""
    if figures.before_discount(other) == value or figures.is_before_charges(value, other):
        return True
    if split and value in (split.net.value, split.tax.value) and split.tax.value:
        return figures.weight(other) > 0 or figures.weight(value) < TOTAL_WEIGHTS["words"]
    return figures.due(other) == value and figures.weight(other) > 0


def _support(total: int, split: Split | None, figures: Figures) -> float:
    discounted = bool(figures.before_discount(total))
    return figures.weight(total) + PROOF * (bool(split) + discounted / 2) + PROOF / 2 * figures.is_confirmed(total)


def _total(total: int, split: Split | None, rivals: list[int], figures: Figures, sign: int) -> FieldValue:
    labelled = [amount for role in TOTAL_WEIGHTS for amount in figures.by_role[role] if amount.value == total]
    places = [amount for amount in figures.all if amount.value == total] or labelled
    is_doubtful = rivals or all(amount.may_be_negative for amount in places) or _is_in_doubt(total, split, figures)
    confidence = DOUBTFUL if is_doubtful else _confidence(total, split, places, figures)
    result = _field((labelled or places)[0], sign, confidence)
    others = {amount.value: amount for amount in figures.all if amount.value in rivals}
    result.alternatives = [
        Alternative(value=str(value * sign), evidence=each.piece.span.evidence()) for value, each in others.items()
    ]
    return result


def _confidence(total: int, split: Split | None, places: list[Won], figures: Figures) -> float:
    weight = figures.weight(total)
    if split or figures.before_discount(total):
        is_vouched_for = weight or len(places) > 1 or (split and split.tax in figures.by_role["tax"])
        return PROVEN if weight >= CLEAR_LABEL else DERIVED if is_vouched_for else DOUBTFUL
    if figures.is_confirmed(total):
        return PROVEN if weight >= CLEAR_LABEL else DOUBTFUL
    is_clear = weight >= CLEAR_LABEL and not figures.may_be_a_balance(total)
    return min(LABELLED if is_clear else DOUBTFUL, joint_certainty([amount.piece.span for amount in places]))


def _is_in_doubt(total: int, split: Split | None, figures: Figures) -> bool:
    if figures.in_another_unit or figures.is_paid_otherwise(total):
        return True
    if split:
        return False
    is_a_subtotal = figures.weight(total) < TOTAL_WEIGHTS["words"] and figures.has_more_to_come(total)
    return is_a_subtotal or _lacks_its_tax(total, figures)


def _lacks_its_tax(total: int, figures: Figures) -> bool:
    tax = figures.first_value("tax") or figures.table.tax
    if not tax:
        return figures.tax_is_extra or any(figures.is_vat(total, each.value - total) for each in figures.all)
    is_the_lines_alone = bool(figures.table.tax) and total == figures.table.amount
    return is_the_lines_alone or (figures.is_vat(total, tax) and not figures.is_vat(total - tax, tax))


def _as_labelled(figures: Figures, total: int) -> Split | None:
    """A form whose own figures do not add up keeps them, so that the check can say so."""
    net, tax = figures.first("net"), figures.first("tax")
    has_more_parts = figures.values(*OTHER_PARTS)
    return Split(net, tax) if net and tax and net.value != total and not has_more_parts else None


def _parts(total: int, split: Split | None, proven: bool, figures: Figures, sign: int) -> dict[str, FieldValue]:
    fields = {}
    if split:
        fields["tax_total"] = _field(split.tax, sign, PROVEN if proven else LABELLED)
        if not split.exempt:  # the sum of the taxed and the exempt goods is printed nowhere
            fields["subtotal"] = _field(split.net, sign, PROVEN if proven else LABELLED)
            extras = {"charges": split.charges, "rounding": split.rounding, "discount": split.discount}
            fields |= {name: derived(value * sign, PROVEN) for name, value in extras.items() if value}
    elif tax := figures.tax_within(total):
        fields["tax_total"] = _field(tax, sign, PROVEN)
    elif (gross := figures.before_discount(total)) and (taxed := figures.split(gross)):
        fields["tax_total"] = _field(taxed.tax, sign, PROVEN)
    elif figures.table.tax and figures.table.amount + figures.table.tax == total:
        fields["subtotal"] = derived(figures.table.amount * sign, PROVEN)
        fields["tax_total"] = derived(figures.table.tax * sign, PROVEN)
    elif (net := figures.first("net")) and not figures.first("tax") and not figures.values(*OTHER_PARTS):
        confidence = PROVEN if net.value == total else min(LABELLED, net.piece.span.certainty)
        fields["subtotal"] = _field(net, sign, confidence)
    due = next((each for each in figures.by_role["payable"] if each.value == figures.due(total) != total), None)
    return fields | ({"amount_due": _field(due, sign, PROVEN)} if due else {})


def _without_a_total(figures: Figures, *, guess: bool) -> Sums:
    net, tax = figures.first("net", "taxable"), figures.first("tax")
    if not net or not tax:
        return _most_printed(figures) if guess else Sums()
    sign = -1 if net.value < 0 else 1
    sure = figures.is_vat(net.value, tax.value) and not (figures.values(*OTHER_PARTS) or figures.in_another_unit)
    total = derived((net.value + tax.value) * sign, DERIVED if sure else DOUBTFUL)
    total.evidence = net.piece.span.evidence()
    parts = {"subtotal": _field(net, sign, total.confidence), "tax_total": _field(tax, sign, total.confidence)}
    return Sums({"total": total, **parts}, sign, figures.table.amount == net.value)


def _most_printed(figures: Figures) -> Sums:
    """For a person to confirm: a till roll prints its total again as the payment."""
    grouped = [amount for amount in figures.all if amount.value >= SMALLEST_TOTAL and not amount.piece.text.isdigit()]
    counts = Counter(amount.value for amount in grouped)
    best = max(grouped, key=lambda amount: (counts[amount.value], amount.value), default=None)
    return Sums({"total": _field(best, 1, DOUBTFUL)} if best else {})


def _field(amount: Won, sign: int, confidence: float) -> FieldValue:
    return amount.piece.span.field(str(amount.value * sign), confidence)
