"""An ordinary English invoice."""

import datetime
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache

from tests.documents.canvas import Canvas

CENT = Decimal("0.01")
LAST_ROW = 680


@dataclass(frozen=True)
class Invoice:
    """The defaults come to 90.00 + 10.00 = 100.00 net, 19.00 tax and 119.00 EUR. None leaves a detail out."""

    title: str = "Invoice"
    vendor: str = "Harlow Quill Stationery Ltd"
    address: str = "14 Foundry Lane, Leeds LS11 5QP"
    tax_id: str | None = "GB417305812"
    buyer: str = "Marrowgate Studios Ltd"
    buyer_address: str = "8 Canal Wharf, Bristol BS1 6XN"
    number: str | None = "INV-2041"
    date: str = "2026-03-17"
    """An ISO date is printed as `17 March 2026`, anything else as given."""
    due_date: str | None = None
    order_number: str | None = None
    currency: str = "EUR"
    items: tuple = (("Toner cartridge", "2", "45.00"), ("Copy paper A4", "4", "2.50"))
    """Description, quantity and unit price."""
    tax_rate: str = "19"
    total: str | None = None
    """Printed in place of the true total, so that the invoice does not add up."""
    iban: str | None = "GB92HQSB20451730641958"
    note: str | None = None

    @property
    def lines(self):
        return [(text, count, price, _cents(Decimal(count) * Decimal(price))) for text, count, price in self.items]

    @property
    def subtotal(self):
        return sum(amount for *_, amount in self.lines)

    @property
    def tax(self):
        return _cents(self.subtotal * Decimal(self.tax_rate) / 100)

    @property
    def printed_total(self):
        return Decimal(self.total) if self.total else self.subtotal + self.tax

    @property
    def details(self):
        pairs = [
            (f"{self.title} number", self.number),
            (f"{self.title} date", _written(self.date)),
            ("Due date", _written(self.due_date)),
            ("Order number", self.order_number),
        ]
        return [(label, value) for label, value in pairs if value]

    @property
    def sums(self):
        return [("Subtotal", self.subtotal), (f"VAT {self.tax_rate}%", self.tax), ("Total", self.printed_total)]


def invoice_pdf(**changes):
    """The bytes of a clean PDF, one page unless the items need more. Takes any field of `Invoice`."""
    invoice = Invoice(**changes)
    return _drawn(replace(invoice, items=tuple(map(tuple, invoice.items))))


@lru_cache(maxsize=64)
def _drawn(invoice):
    canvas = Canvas()
    _draw_head(canvas, invoice)
    y = _draw_items(canvas, invoice) + 24
    for label, amount in invoice.sums:
        canvas.text(380, y, label, bold=label == "Total")
        canvas.text(545, y, f"{amount:,.2f} {invoice.currency}", bold=label == "Total", align="right")
        y += 17
    if invoice.note:
        canvas.text(50, y + 14, invoice.note)
    if invoice.iban:
        groups = " ".join(invoice.iban[start : start + 4] for start in range(0, len(invoice.iban), 4))
        canvas.text(50, 790, f"Please pay by bank transfer. IBAN: {groups}")
    return canvas.pdf()


def _draw_head(canvas, invoice):
    canvas.text(50, 70, invoice.vendor, size=15, bold=True).text(50, 88, invoice.address)
    if invoice.tax_id:
        canvas.text(50, 102, f"VAT number: {invoice.tax_id}")
    canvas.text(545, 70, invoice.title.upper(), size=18, bold=True, align="right")
    canvas.text(50, 160, "Bill to", bold=True).text(50, 176, invoice.buyer).text(50, 190, invoice.buyer_address)
    for row, (label, value) in enumerate(invoice.details):
        canvas.text(340, 160 + 16 * row, f"{label}:").text(545, 160 + 16 * row, value, align="right")


def _draw_items(canvas, invoice):
    def row(y, description, *numbers, bold=False):
        canvas.text(50, y, description, bold=bold)
        for x, number in zip((370, 460, 545), numbers, strict=True):
            canvas.text(x, y, number, bold=bold, align="right")

    def heading(y):
        row(y, "Description", "Quantity", "Unit price", "Amount", bold=True)
        canvas.rule(50, y + 6, 545, y + 6)
        return y + 4

    y = heading(260)
    for description, quantity, price, amount in invoice.lines:
        if y > LAST_ROW:
            canvas.new_page()
            y = heading(70)
        y += 18
        row(y, description, str(quantity), f"{Decimal(price):,.2f}", f"{amount:,.2f}")
    canvas.rule(50, y + 8, 545, y + 8)
    return y


def _cents(amount):
    return amount.quantize(CENT, ROUND_HALF_UP)


def _written(date):
    try:
        day = datetime.date.fromisoformat(str(date))
    except ValueError:
        return date
    return f"{day.day} {day:%B %Y}"
