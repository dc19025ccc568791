"""Writes the files in examples/: `python -m tests.documents.examples`."""

from pathlib import Path

from tests.documents import invoice_pdf, scan
from tests.documents.korean import tax_invoice_pdf

FOLDER = Path(__file__).parents[2] / "examples"


def examples():
    hosting = invoice_pdf(
        vendor="Pellwick Cloud Services B.V.",
        address="Sluiskade 41, 3511 KM Utrecht",
        tax_id="NL857310409B01",
        iban="NL11PWCB0417529306",
        number="2026-00388",
        date="2026-04-01",
        due_date="2026-04-15",
        order_number="PO-7731",
        items=(("Managed server, April", "3", "189.00"), ("Backup storage, TB", "12", "7.50")),
        tax_rate="21",
    )
    joinery = invoice_pdf(
        vendor="Tamsworth Joinery Ltd",
        address="Unit 6, Sawpit Yard, Ludlow SY8 1RL",
        tax_id="GB602941701",
        iban="GB30TMJB30917448120573",
        number="TJ-5512",
        date="2026-02-23",
        currency="GBP",
        items=(("Oak shelving", "6", "84.00"), ("Fitting, hours", "5", "42.00")),
        tax_rate="20",
    )
    catering = invoice_pdf(
        vendor="Birchmere Catering Ltd",
        address="22 Orchard Row, Bath BA2 3EU",
        tax_id="GB735086233",
        iban="GB13BRMC40226571093846",
        number="BC-0917",
        date="2026-03-26",
        currency="GBP",
        items=(("Lunch buffet", "24", "14.50"), ("Coffee and tea", "24", "3.00")),
        tax_rate="20",
        total="540.00",
    )
    return {
        "stationery.pdf": invoice_pdf(due_date="2026-04-16"),
        "hosting.pdf": hosting,
        "scanned.pdf": scan(joinery, skew=1.0),
        "korean-tax-invoice.pdf": tax_invoice_pdf(),
        "does-not-add-up.pdf": catering,
    }


def main():
    FOLDER.mkdir(exist_ok=True)
    for name, data in examples().items():
        (FOLDER / name).write_bytes(data)


if __name__ == "__main__":
    main()
