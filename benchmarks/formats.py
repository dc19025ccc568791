"""What the door and the check for hidden text cost beside PyMuPDF's bare words, and how extraction grows."""

from collections.abc import Callable

import pymupdf

from benchmarks.cpu import milliseconds
from services import formats
from tests.documents import invoice_pdf
from tests.documents.einvoices import ubl_xml
from tests.documents.office import invoice_rows, xlsx_file

PAGE_OF_ITEMS = tuple((f"Spare part {number}", "2", "4.50") for number in range(20))


def extraction_ms(data: bytes, repeats: int = 1) -> float:
    media_type = formats.admit(data, "benchmark")
    return milliseconds(lambda: formats.extract(data, media_type), repeats)


def repeated(pdf: bytes, pages: int) -> bytes:
    source, document = pymupdf.open(stream=pdf), pymupdf.open()
    for _ in range(pages):
        document.insert_pdf(source, final=False)  # so that the pages share their fonts
    return bytes(document.tobytes())


def main() -> None:
    pdf = invoice_pdf(items=PAGE_OF_ITEMS)
    bare = milliseconds(lambda: pymupdf.open(stream=pdf)[0].get_text("words"), 50)
    ours = extraction_ms(pdf, 50)
    print(f"admit, one-page PDF: {milliseconds(lambda: formats.admit(pdf, 'benchmark'), 50):.2f} ms")
    print(f"extract, one-page PDF: {ours:.1f} ms, {ours / bare:.1f} times PyMuPDF's bare words")
    growing: dict[str, Callable[[int], bytes]] = {
        "PDF": lambda pages: repeated(pdf, pages),
        "XLSX": lambda pages: xlsx_file(invoice_rows(items=PAGE_OF_ITEMS * pages)),
        "UBL": lambda pages: ubl_xml(items=PAGE_OF_ITEMS * pages),
    }
    for name, make in growing.items():
        small, large = extraction_ms(make(50), 3), extraction_ms(make(500))
        print(f"extract, {name} of 10,000 lines: {large:.0f} ms, {large / small:.1f} times that of 1,000")


if __name__ == "__main__":
    main()
