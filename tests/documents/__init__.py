"""Generated documents for tests, benchmarks and examples. Every name and number in them is invented."""

from tests.documents.canvas import Canvas, merge, photo, scan
from tests.documents.invoices import Invoice, invoice_pdf

__all__ = ["Canvas", "Invoice", "invoice_pdf", "merge", "photo", "scan"]
