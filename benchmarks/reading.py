"""The CPU time of reading and checking a PDF, beside that of extracting its words, and how it grows with length.

python -m benchmarks.reading [FOLDER]

With a folder, also the median over the one-page PDFs in it.
"""

import sys
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.cpu import milliseconds
from services import checks, formats, reading
from services.domain.hints import Hints
from services.domain.pages import Content
from services.domain.policy import Policy
from tests import typeset
from tests.documents import invoice_pdf

PDF = "application/pdf"
LINES_A_PAGE = 20
SIZES = ((5, 9), (50, 3), (500, 1))
"""Pages in the long invoice, and how often it is timed."""


def understand(content: Content) -> None:
    checks.check(reading.read(content, Hints()), Policy())


def measure(data: bytes, repeats: int) -> tuple[int, float, float]:
    """Pages, then milliseconds to extract, and to read and check."""
    content = formats.extract(data, PDF)
    extracting = milliseconds(lambda: formats.extract(data, PDF), repeats)
    understanding = milliseconds(partial(understand, content), repeats)
    return len(content.pages), extracting, understanding


def long_invoice(pages: int) -> Content:
    """Laid out directly as words, since writing a PDF this long takes minutes."""
    prices = [3 + row % 97 for row in range(pages * LINES_A_PAGE)]
    rows = [f"Spare part {row:<20} {2:>6} {price:>12.2f} {2 * price:>12.2f}" for row, price in enumerate(prices)]
    header = f"{'Description':<31} {'Qty':>6} {'Unit price':>12} {'Amount':>12}"
    sheets = ["\n".join([header, *rows[at : at + LINES_A_PAGE]]) for at in range(0, len(rows), LINES_A_PAGE)]
    head = "^Harlow Quill Ltd\n14 Foundry Lane, Leeds\n\nInvoice number: 2041\nInvoice date: 17 March 2026\n\n"
    content = typeset.content(head + "\n===\n".join(sheets) + f"\n\n{'Total EUR':>50} {2 * sum(prices):>13.2f}")
    analysis = reading.read(content, Hints())
    if len(analysis.line_items) != len(rows) or checks.check(analysis, Policy()):
        raise SystemExit(f"The invoice of {pages} pages was misread, so its timing means nothing.")
    return content


def report(name: str, documents: list[bytes], repeats: int) -> None:
    results = [measure(data, repeats) for data in documents]
    single = [(extracting, understanding) for pages, extracting, understanding in results if pages == 1]
    extracting, understanding = (median(column) for column in zip(*single, strict=True))
    print(
        f"{name}, median of {len(single)}: extract {extracting:.1f} ms, read and check {understanding:.1f} ms,", end=" "
    )
    print(f"together {median(map(sum, single)):.1f} ms")


def main() -> None:
    report(
        "Generated one-page PDFs", [invoice_pdf(items=(("Toner", "2", "45.00"),) * count) for count in (1, 5, 12)], 31
    )
    for folder in sys.argv[1:]:
        report(f"One-page PDFs in {folder}", [path.read_bytes() for path in sorted(Path(folder).glob("*.pdf"))], 5)
    for pages, repeats in SIZES:
        spent = milliseconds(partial(understand, long_invoice(pages)), repeats)
        print(f"{pages:4} pages, {pages * LINES_A_PAGE:6} lines: {spent:7.0f} ms, {spent / pages:.1f} ms a page")


if __name__ == "__main__":
    main()
