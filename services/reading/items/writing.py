"""A row written as a line item, whichever reader found it."""

from decimal import Decimal

from services.domain.analysis import LineItem
from services.reading.page.layout import Line
from services.reading.page.spans import evidence_of
from services.values.amounts import stored


def line_item(
    line: Line,
    description: str,
    quantity: Decimal | None,
    price: Decimal | None,
    amount: Decimal,
    rate: Decimal | None = None,
) -> LineItem:
    return LineItem(
        description=description,
        quantity=_written(quantity),
        unit_price=_written(price),
        amount=stored(amount),
        tax_rate=_written(rate),
        evidence=evidence_of(line.text, [word for phrase in line.phrases for word in phrase.words], line),
    )


def _written(number: Decimal | None) -> str | None:
    return None if number is None else stored(number)
