"""Twenty vendors, each with a habit that the reader cannot get right by itself, and any number of their invoices."""

import random
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

from stdnum.de import vat
from stdnum.iban import calc_check_digits
from stdnum.iso7064 import mod_11_10

from tests.documents.canvas import Canvas

BUYER, BUYER_TAX_ID = "Marrowgate Studios Ltd", "GB417305812"
GOODS = ("Oak panel", "Brass hinge", "Linen roll", "Glass shelf", "Steel bracket", "Lamp fitting", "Cork tile")
LINE_COUNTS = (2, 1, 7, 15, 3, 22, 5, 34, 9, 4)
LAST_ROW = 690


@dataclass(frozen=True)
class Vendor:
    name: str
    """As the books have it."""
    habit: str
    address: str
    letterhead: str | None = None
    """Printed in place of the name. Empty: there is only a logo."""
    footer: str = ""
    has_tax_id: bool = True
    has_iban: bool = True
    title: str = "Invoice"
    number_label: str = "Invoice number"
    number_format: str = "INV-{n}"
    date_label: str = "Invoice date"
    date_format: str = "%d %B %Y"
    decoy: tuple[str, str] | None = None
    """One more label, and the format of its value."""
    stacked: bool = False
    """Labels stand above their values."""
    columns: tuple[str, ...] = ("Description", "Quantity", "Unit price", "Amount")
    sums: tuple[str, ...] = ("Subtotal", "VAT 20%", "Total")
    """With one label alone, there is no tax."""
    below_total: str = ""
    """The label of a larger figure that is not the total."""
    currency: str = "EUR"
    money: str = "{} EUR"
    decimals: int = 2
    comma: bool = False
    buyer_label: str = "Bill to"

    @property
    def tax_id(self):
        digits = str(random.Random(self.name).randrange(10**7, 10**8))
        return "DE" + vat.validate(digits + mod_11_10.calc_check_digit(digits)) if self.has_tax_id else None

    @property
    def iban(self):
        account = str(random.Random(self.name).randrange(10**17, 10**18))
        return f"DE{calc_check_digits('DE00' + account)}{account}" if self.has_iban else None

    def invoice(self, index, *, iban=None, surcharge=0):
        """A PDF and its true values. Lines, dates and amounts differ each time, and the eighth has two pages."""
        dice = random.Random(f"{self.name} {index}")
        day = date(2026, 2, 3) + timedelta(days=index and 19 * index + dice.randrange(9))
        number = self.number_format.format(n=dice.randrange(1000, 1900) + 900 * index)
        prices = [Decimal(dice.randrange(300, 9000)).scaleb(-self.decimals) for _ in range(LINE_COUNTS[index % 10])]
        items = [(dice.choice(GOODS), dice.randrange(1, 6), price) for price in prices]
        net = sum(count * price for _, count, price in items)
        tax = round(net / 5, self.decimals)
        sums = [net, tax, net + tax + surcharge] if len(self.sums) == 3 else [net + surcharge]

        canvas = Canvas()
        self._draw_parties(canvas, iban or self.iban)
        self._draw_details(canvas, number, day, dice)
        y = self._draw_items(canvas, items) + 12
        beyond = [(self.below_total, sums[-1] + dice.randrange(100, 900))] if self.below_total else []
        for label, amount in (*zip(self.sums, sums, strict=True), *beyond):
            y += 17
            canvas.text(340, y, label).text(545, y, self.money.format(self._figure(amount)), align="right")
        truth = {"document_type": "invoice", "vendor_name": self.name, "vendor_tax_id": self.tax_id}
        truth |= {"invoice_number": number, "issue_date": str(day), "currency": self.currency, "total": str(sums[-1])}
        truth |= {"subtotal": str(net), "tax_total": str(tax)} if len(sums) == 3 else {}
        return canvas.pdf(), truth | {"buyer_name": BUYER, "iban": iban or self.iban}

    def _figure(self, amount):
        text = f"{amount:,.{self.decimals}f}"
        return text.translate(str.maketrans(",.", ".,")) if self.comma else text

    def _draw_parties(self, canvas, iban):
        if self.letterhead == "":
            canvas.box(50, 45, 130, 75, fill=(0.2, 0.3, 0.6))
        else:
            canvas.text(50, 70, self.letterhead or self.name, size=15, bold=True)
        canvas.text(50, 90, self.address)
        if self.tax_id:
            canvas.text(50, 104, f"VAT number: {self.tax_id}")
        if self.title:
            canvas.text(545, 70, self.title, size=18, bold=True, align="right")
        buyer = (self.buyer_label, BUYER, "8 Canal Wharf, Bristol BS1 6XN", f"VAT number: {BUYER_TAX_ID}")
        for row, text in enumerate(buyer):
            if text:
                canvas.text(50, 160 + 14 * row, text, bold=not row)
        for y, text in ((785, iban and f"IBAN: {iban}"), (800, self.footer)):
            if text:
                canvas.text(50, y, text)

    def _draw_details(self, canvas, number, day, dice):
        details = [(self.number_label, number), (self.date_label, day.strftime(self.date_format))]
        if self.decoy:
            earlier = day - timedelta(days=dice.randrange(3, 20))
            details.append((self.decoy[0], self.decoy[1].format(n=dice.randrange(10**4, 10**5), day=earlier)))
        for place, (label, value) in enumerate(details):
            spots = ((290 + 90 * place, 140), (290 + 90 * place, 154))
            if not self.stacked:
                spots = ((330, 140 + 16 * place), (450, 140 + 16 * place))
            for spot, text in zip(spots, (label, value), strict=True):
                if text:
                    canvas.text(*spot, text, size=9)

    def _draw_items(self, canvas, items):
        rows = [(text, str(count), self._figure(price), self._figure(count * price)) for text, count, price in items]
        y = 250
        for row in (self.columns, *rows):
            if y > LAST_ROW:
                canvas.new_page()
                y = self._draw_row(canvas, 50, self.columns)
            y = self._draw_row(canvas, y, row)
        return y

    def _draw_row(self, canvas, y, row):
        canvas.text(50, y + 17, row[0], bold=row is self.columns)
        for x, cell in zip((370, 460, 545), row[1:], strict=True):
            canvas.text(x, y + 17, cell, bold=row is self.columns, align="right")
        return y + 17


def errors_in(analysis, truth):
    """The corrections that an analysis needs."""
    read = analysis.values()
    return {name: value for name, value in truth.items() if read.get(name) != value}


# fmt: off
VENDORS = (
    Vendor("Aldermoor Timber GmbH", "name only in a logo", "Sägeweg 4, 79098 Freiburg", letterhead=""),
    Vendor("Birchall Glazing", "name only in a logo, no tax id", "71 Kiln Road, Derby DE1 3AH", letterhead="",
           has_tax_id=False),
    Vendor("Corvane Logistik GmbH", "prints a brand, not its name", "Hafenstraße 9, 28217 Bremen",
           letterhead="ParcelHop"),
    Vendor("Dunmere Print Works", "only its factor is named", "3 Press Street, York YO1 7HH", letterhead="",
           footer="Pay to: Tallis Factoring Ltd"),
    Vendor("Eskdale Instruments Inc", "month before day", "220 Harbour Street, Bristol BS2 0QT",
           date_format="%m/%d/%Y"),
    Vendor("Fennick Outfitters Ltd", "month before day, with points", "5 Mill Lane, Bath BA1 2QT",
           date_format="%m.%d.%Y"),
    Vendor("Garrow Marine Ltd", "year first, in two digits", "18 Quay Road, Hull HU1 1UU", date_format="%y/%m/%d"),
    Vendor("Halden Optics Ltd", "$ means CAD", "40 Lens Street, Northfield", has_tax_id=False, has_iban=False,
           currency="CAD", money="${}"),
    Vendor("Ilmar Textiles Ltd", "prints no currency", "2 Loom Street, Eastwick", currency="CHF", money="{}"),
    Vendor("Jabrin Trading Co", "three decimals, and a local sign", "12 Pearl Street, Sharq", currency="KWD",
           money="{} K.D.", decimals=3, has_tax_id=False),
    Vendor("Kestrel Joinery Ltd", "number under a word of its own", "9 Yard Lane, Ely CB7 4DL",
           number_label="Docket", number_format="KJ/{n}"),
    Vendor("Larkhill Fabrics Ltd", "number without a label", "27 Dye Street, Leek ST13 5AA", number_label="",
           number_format="26-{n}-L"),
    Vendor("Mossgate Metals Ltd", "`Invoice` labels the customer's account", "6 Forge Road, Corby NN17 1QG",
           number_label="Job", number_format="M{n}", decoy=("Invoice ref", "C{n}")),
    Vendor("Norland Lighting Ltd", "`Date` is the day of dispatch", "14 Wick Lane, Hove BN3 1AE",
           date_label="Entered", decoy=("Date", "{day:%d %B %Y}")),
    Vendor("Orrin Flooring Ltd", "`Total` is the account's balance", "33 Cork Street, Ayr KA7 1BT",
           sums=("This period",), below_total="Total"),
    Vendor("Pellam Hardware Ltd", "own words above the values", "8 Nail Street, Rye TN31 7LD", stacked=True,
           number_label="Ticket", date_label="Entered", decoy=("Packed", "{day:%d %b %Y}"), date_format="%d %b %Y"),
    Vendor("Kuusiranta Oy", "Finnish", "Satamakatu 5, 33200 Tampere", title="Lasku", number_label="Laskun numero",
           number_format="{n}", date_label="Päiväys", date_format="%d.%m.%Y", decoy=("Toimitettu", "{day:%d.%m.%Y}"),
           columns=("Tuote", "Määrä", "Hinta", "Summa"), sums=("Veroton", "ALV 20%", "Yhteensä"), comma=True,
           buyer_label="Ostaja"),
    Vendor("Rozsdás Kulcs Kft", "Hungarian", "Malom utca 12, 6720 Szeged", title="Számla", number_label="Sorszám",
           number_format="RK-2026/{n}", date_label="Kelt", date_format="%Y.%m.%d", stacked=True, comma=True,
           columns=("Megnevezés", "Darab", "Egységár", "Érték"), sums=("Nettó", "ÁFA 20%", "Végösszeg"),
           buyer_label="Vevö"),
    Vendor("Sinar Kayu Abadi", "Indonesian, name only in a logo", "Jalan Melati 17, Bandung 40115", letterhead="",
           title="Tagihan", number_label="Nomor", number_format="SKA.{n}", date_label="Tanggal",
           date_format="%d-%m-%Y", columns=("Barang", "Banyak", "Harga", "Nilai"), sums=("Jumlah",),
           footer="www.sinarkayu.example", buyer_label="Kepada"),
    Vendor("Thorne & Vale LLP", "heads its invoices `Statement`", "1 Chancery Street, Bath BA1 1HG", title="Statement",
           number_label="Fee note", number_format="TV{n}", date_label="Date"),
)
# fmt: on
