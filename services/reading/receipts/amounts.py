"""A settled receipt's amounts as fields. Only what the arithmetic bears out is given."""

from services.domain.analysis import FieldValue, TaxLine
from services.reading.page.candidates import Candidate, alternatives
from services.reading.page.spans import Amount
from services.reading.receipts.confidence import PROVEN
from services.reading.receipts.total import Bill
from services.reading.totals.writing import step_fields, sum_field
from services.values.amounts import ZERO, stored


def fields_of(bill: Bill, confidence: float) -> dict[str, FieldValue]:
    total = bill.total.amount.field(stored(bill.total.value), confidence)
    total.alternatives = alternatives(
        [Candidate(stored(rival.total.value), rival.total.amount, rival.merit) for rival in bill.rivals]
    )
    return {"total": total} | _way_to_the_total(bill) | _sum_of_the_lines(bill) | _payment(bill)


def tax_lines_of(bill: Bill) -> list[TaxLine]:
    return [
        TaxLine(rate=stored(row.rate), base=stored(abs(row.base.value)), amount=stored(abs(row.tax.value)))
        for row in bill.summary
        if row.base and row.rate is not None
    ]


def _way_to_the_total(bill: Bill) -> dict[str, FieldValue]:
    steps = bill.addition.steps if bill.addition else ()
    fields = step_fields(((entry.role, value, entry.amount) for entry, value in steps), PROVEN)
    if bill.addition and "tax_total" in fields:
        return fields | {"subtotal": _field([bill.addition.start.amount])}
    if bill.summary:
        bases, taxes = [row.base for row in bill.summary if row.base], [row.tax for row in bill.summary]
        fields["tax_total"] = _field(taxes)
        if not steps and sum(abs(amount.value) for amount in (*bases, *taxes)) == bill.total.value:
            fields["subtotal"] = _field(bases)
    elif bill.included_tax:
        fields["tax_total"] = _field([bill.included_tax.amount])
    return fields


def _sum_of_the_lines(bill: Bill) -> dict[str, FieldValue]:
    """Unless it is the total, or the subtotal to which tax is added."""
    goods, addition = bill.goods, bill.addition
    taxed = addition and goods is addition.start and addition.is_taxed
    return {"lines_total": _field([goods.amount])} if goods and goods is not bill.total and not taxed else {}


def _payment(bill: Bill) -> dict[str, FieldValue]:
    if not bill.payment or not bill.payment.change:
        return {}
    tendered = [entry.amount for entry in bill.payment.tendered]
    return {"tendered": _field(tendered), "change": _field([bill.payment.change.amount])}


def _field(amounts: list[Amount]) -> FieldValue:
    return sum_field(sum((abs(amount.value) for amount in amounts), ZERO), amounts, PROVEN)
