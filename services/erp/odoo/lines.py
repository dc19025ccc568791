"""A bill as lines from which Odoo, which works out the tax itself, arrives at the document's own tax and total."""

from collections.abc import Collection, Iterator
from decimal import Decimal
from typing import NamedTuple

from services.domain.analysis import LineItem
from services.erp.bill import Bill
from services.values.amounts import CENT, ZERO

ONE = Decimal(1)


class Line(NamedTuple):
    name: str
    price: Decimal
    quantity: Decimal = ONE
    rate: Decimal = ZERO

    @property
    def net(self) -> Decimal:
        return self.price * self.quantity


def bill_lines(bill: Bill, rates: Collection[Decimal], unit: Decimal) -> list[Line]:
    """The most detailed layout whose tax comes out right at Odoo's `rates`. Failing that, the tax is a line."""
    tax = bill.amount("tax_total")
    net = bill.amount("total") - tax

    def fits(lines: list[Line]) -> bool:
        computed = sum(line.net * line.rate / 100 for line in lines)
        known = all(not line.rate or line.rate in rates for line in lines)
        return known and abs(computed - tax) <= unit * max(1, len(bill.line_items) // 2)

    for layout in _layouts(bill, net, sorted(rates, key=lambda rate: abs(net * rate / 100 - tax)) if tax else [ZERO]):
        if fits(layout):
            return layout
    return [*_topped_up(_items(bill) or [Line(_title(bill), net)], net, ZERO), Line("Tax", tax)]


def _layouts(bill: Bill, net: Decimal, rates: list[Decimal]) -> Iterator[list[Line]]:
    printed = [Decimal(line.rate) for line in bill.tax_lines if line.rate and Decimal(line.amount)]
    rates = printed if printed and bill.amount("tax_total") else rates
    if items := _items(bill):
        stated = [Decimal(item.tax_rate) if item.tax_rate else None for item in bill.line_items]
        for rate in rates:
            taxed = [line._replace(rate=rate if own is None else own) for line, own in zip(items, stated, strict=True)]
            yield _topped_up(taxed, net, rate)
            yield _topped_up(taxed, net, ZERO)
    bases = [(Decimal(line.base), Decimal(line.rate)) for line in bill.tax_lines if line.base and line.rate]
    if bases:
        yield _topped_up(
            [Line(f"{_title(bill)}, at {rate:f}%", abs(base), rate=rate) for base, rate in bases], net, ZERO
        )
    for rate in rates:
        yield [Line(_title(bill), net, rate=rate)]
        yield _topped_up([Line(_title(bill), bill.amount("subtotal"), rate=rate)], net, ZERO)


def _items(bill: Bill) -> list[Line]:
    """Empty if an amount is missing, or if the prices include the tax."""
    amounts = [Decimal(item.amount) for item in bill.line_items if item.amount]
    include_tax = bill.amount("tax_total") and sum(amounts) == bill.amount("total")
    if len(amounts) < len(bill.line_items) or include_tax:
        return []
    return [_line(item, amount) for item, amount in zip(bill.line_items, amounts, strict=True)]


def _line(item: LineItem, amount: Decimal) -> Line:
    """Odoo keeps two decimals of a quantity and a price, and multiplies them itself."""
    name, quantity, price = item.description or "Item", Decimal(item.quantity or 0), Decimal(item.unit_price or 0)
    if amount and quantity * price == amount and not (quantity % CENT or price % CENT):
        return Line(name, price, quantity)
    return Line(name, amount)


def _topped_up(lines: list[Line], net: Decimal, rate: Decimal) -> list[Line]:
    rest = net - sum(line.net for line in lines)
    return [*lines, Line("Charges, discounts and rounding", rest, rate=rate)] if rest else lines


def _title(bill: Bill) -> str:
    return f"{bill.values.get('vendor_name', '')} {bill.values.get('invoice_number', '')}".strip() or "Bill"
