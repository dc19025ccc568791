"""The document's own number, and the number of the order behind it."""

from services.reading.references.meanings import ANY_PAYABLE_NUMBER
from services.reading.references.order_number import read_order_number
from services.reading.references.own_number import read_number
from services.reading.references.shapes import plausibility

__all__ = ["ANY_PAYABLE_NUMBER", "plausibility", "read_number", "read_order_number"]
