"""How far a receipt's total can be trusted."""

from decimal import Decimal

from rapidfuzz.distance import Hamming

from services.reading.receipts.entries import Entry
from services.reading.receipts.proofs import Payment, payments
from services.reading.receipts.roles import PLAIN, VAGUE
from services.reading.receipts.total import CASH_ROUNDING, Bill

PROVEN, LABELLED, DOUBTFUL, CONTRADICTED = 0.96, 0.85, 0.65, 0.5
SAFE_MARGIN = 0.45
_ADDED = ("total", "tax", "charge", "tip")


def confidence_in(bill: Bill, entries: list[Entry]) -> float:
    is_negative = bill.total.amount.value < 0 and bill.total.role != "paid"
    if is_negative or (not bill.payment and (_goes_on(bill, entries) or _was_paid_otherwise(bill, entries))):
        return CONTRADICTED
    if _does_not_add_up(bill, entries):
        return DOUBTFUL
    if bill.rivals and bill.merit - bill.rivals[0].merit < SAFE_MARGIN:
        return DOUBTFUL
    if bill.proof >= (0.7 if bill.label >= PLAIN else 1.2):
        return PROVEN
    if bill.total.role == "paid" and len(bill.purchases) > 1 and not bill.rivals:
        return LABELLED  # the slip has no row for a total, and just the sum of its purchases was paid
    certainty = max(entry.certainty for entry in bill.mentions)
    return min(certainty, LABELLED if bill.label >= PLAIN and not _is_out_of_line(bill, entries) else DOUBTFUL)


def _does_not_add_up(bill: Bill, entries: list[Entry]) -> bool:
    """On a scan, a subtotal that leads nowhere was most likely misread. In a text layer it was printed so."""
    total = bill.total
    if bill.addition or bill.goods or total.amount.phrase.words[0].ocr:
        return False
    subtotals = {entry.value for entry in entries if entry.role == "subtotal"}
    return bool(subtotals) and total.value not in subtotals


def _is_out_of_line(bill: Bill, entries: list[Entry]) -> bool:
    """With no sum to go by, a total must at least cover each purchase, and be no slip of a digit from another row."""
    total = bill.total
    above = entries[: entries.index(total)]
    purchases = (entry for entry in above if entry.role == "item" and "balance" not in entry.words)
    if any(entry.amount.value > total.value for entry in purchases):
        return True
    others = (entry for entry in entries if entry.role in ("item", "subtotal", "paid"))
    return len(bill.mentions) == 1 and any(_differ_in_a_digit(entry.value, total.value) for entry in others)


def _differ_in_a_digit(a: Decimal, b: Decimal) -> bool:
    return Hamming.distance(str(a), str(b)) == 1


def _goes_on(bill: Bill, entries: list[Entry]) -> bool:
    """Whether the rows after the total lead to a larger one."""
    total = bill.total
    later = entries[entries.index(bill.mentions[0]) + 1 :]
    added = [step.entry for step in bill.addition.steps] if bill.addition else []
    if any(_is_still_to_add(entry) and entry not in added for entry in later):
        return True
    if any(entry.role == "total" and entry.as_total >= PLAIN and entry.value > total.value for entry in later):
        return True
    extras = {entry.value for entry in entries if entry.role in _ADDED and entry.value and entry is not total}
    # The final sum may have a label that is illegible.
    return any(entry.role == "item" and entry.value - total.value in extras for entry in later)


def _was_paid_otherwise(bill: Bill, entries: list[Entry]) -> bool:
    """A payment that misses the total counts against it, unless one misread digit explains the difference."""
    if any(rival.payment and rival.label >= VAGUE and rival.proof > 1 for rival in bill.rivals):
        return True
    clear = [payment for payment in payments(entries) if payment.change and payment.certainty > 0.9]
    return bool(clear) and not any(_nearly_pays(payment, bill) for payment in clear)


def _is_still_to_add(entry: Entry) -> bool:
    suggested = "%" in entry.amount.line.text
    return bool(entry.value) and (entry.role == "rounding" or (entry.role == "tip" and not suggested))


def _nearly_pays(payment: Payment, bill: Bill) -> bool:
    missing = payment.value - bill.total.value
    if abs(missing) < CASH_ROUNDING:
        return True
    change = payment.change
    return bill.proof >= 0.9 and change is not None and _differ_in_a_digit(change.value, change.value + missing)
