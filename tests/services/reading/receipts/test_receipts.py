import pytest

from services.domain.analysis import Conventions
from services.domain.hints import Hints
from tests.services.reading.receipts.fading import analyse_faded
from tests.typeset import analyse, reasons

GROCER = """
      Tern Harbour Grocers Ltd
   27 Quay Street, Whitby YO21 1DN
05/03/2026 14:05           Cashier: Ida
Oat biscuits                      £2.40
Green tea       2 x 2.10          £4.20
TOTAL                             £6.60
Cash                             £10.00
Change                            £3.40
"""

DINER = """
           ^BLUE HERON DINER
           410 Alder Street
         Portland, OR 97205
Server: Tom          05/03/26 7:42 PM
1 Trout plate                   24.00
2 Lemonade                       8.00
Subtotal                        32.00
Sales tax                        2.56
Total                           34.56
{}
"""

SLIPS = {
    "cash and change": (
        GROCER,
        {"vendor_name": "Tern Harbour Grocers Ltd", "issue_date": "2026-03-05", "total": "6.60", "currency": "GBP"}
        | {"tendered": "10.00", "change": "3.40"},
    ),
    "a tip that was added": (
        DINER.format("Tip                              6.00\nGrand total                     40.56\nVisa     40.56"),
        {"vendor_name": "BLUE HERON DINER", "issue_date": "2026-05-03", "total": "40.56", "tip": "6.00"},
    ),
    "a tip that is only suggested": (
        DINER.format("Visa                            34.56\nSuggested tip 18%                5.76"),
        {"total": "34.56", "subtotal": "32.00", "tax_total": "2.56", "tip": None},
    ),
    "headed tax invoice, rounded for cash, tax included": (
        """
             TAX INVOICE
       WATTLE CREEK HARDWARE
         ABN 51 824 753 556
   8 Ferry Road, Ballina NSW 2478
Hinge set                       18.49
Wood glue                        7.99
Total incl. GST                 26.48
Rounding                         0.02
Total                           26.50
Cash                            30.00
Change                           3.50
04/06/2026 09:12
""",
        {"vendor_name": "WATTLE CREEK HARDWARE", "issue_date": "2026-06-04", "total": "26.50", "rounding": "0.02"},
    ),
    "a German tax summary below the total": (
        """
       Bäckerei Lindqvist GmbH
           Am Anger 3
          99084 Erfurt
Roggenbrot                     4,28 A
Kaffee                         3,57 B
SUMME EUR                      7,85
Gegeben Bar                   20,00
Rückgeld                      12,15
MwSt        Netto     MwSt   Brutto
A  7%        4,00     0,28     4,28
B 19%        3,00     0,57     3,57
02.04.26 08:15  Kasse 2
""",
        {"total": "7.85", "subtotal": "7.00", "tax_total": "0.85", "issue_date": "2026-04-02", "currency": "EUR"},
    ),
    "French, paid by card": (
        """
      BOULANGERIE DU PORT
      12 rue des Mouettes
         29200 Brest
Le 07/01/2026 à 12:31     Caisse 1
2 Croissant                  2,60 €
1 Quiche                     4,90 €
TOTAL TTC                    7,50 €
Carte bancaire               7,50 €
""",
        {"vendor_name": "BOULANGERIE DU PORT", "issue_date": "2026-01-07", "total": "7.50"},
    ),
    "Japanese, in whole yen": (
        """
         みなと商店
     TEL 03-5555-0142
2026年3月17日 14:05
おにぎり              ¥240
緑茶                  ¥160
合計                  ¥400
お預り              ¥1,000
お釣り                ¥600
""",
        {"vendor_name": "みなと商店", "issue_date": "2026-03-17", "total": "400", "change": "600"},
    ),
    "a voucher with its total on top and no label": (
        """
^領収書                    2026/09/16
          ¥8,800-
   上記正に領収いたしました
                 株式会社みなと商店
税抜金額  ¥8,000   TEL 03-5555-0142
消費税(10%)  ¥800
""",
        {"total": "8800", "subtotal": "8000", "tax_total": "800"},
    ),
    "faded labels and a scrawl on top": (
        "pay back to mo\n" + GROCER.replace("TOTAL", "T0TA1").replace("Cash ", "Gxsk ").replace("Change", "Chanqe"),
        {"vendor_name": "Tern Harbour Grocers Ltd", "total": "6.60", "tendered": "10.00"},
    ),
    "rounded for cash, with the rounding illegible": (
        GROCER.replace("£6.60", "£6.62\nT0TL                              £6.60"),
        {"total": "6.60"},
    ),
    "a street that shows the order of the date": (
        GROCER.replace("£", "").replace("27 Quay Street, Whitby YO21 1DN", "27 Jalan Camar 4"),
        {"issue_date": "2026-03-05"},
    ),
    "a deadline for returns": (GROCER + "Returns until 02/04/2026", {"issue_date": "2026-03-05"}),
    "change under a label that is unknown": (
        GROCER.replace("TOTAL", "TL   ").replace("Change", "CG    "),
        {"total": "6.60", "change": "3.40"},
    ),
    "no total, and a payment that the purchases make": (
        GROCER.split("TOTAL")[0] + "Cash                              £6.60",
        {"total": "6.60"},
    ),
    "a decimal point that did not print": (GROCER.replace("£6.60", "6 60"), {"total": "6.60"}),
    "paid two ways": (
        GROCER.replace("Cash                             £10.00", "Visa     £5.00\nCash     £5.00"),
        {"total": "6.60", "tendered": "10.00"},
    ),
}


@pytest.mark.parametrize(("text", "expected"), SLIPS.values(), ids=SLIPS)
def test_a_receipt_is_read_without_a_person(text, expected):
    analysis = analyse(text, ocr=True)
    assert analysis.document_type == "receipt"
    assert {name: analysis.value(name) for name in expected} == expected
    assert reasons(analysis) == []


def test_items_are_given_only_when_they_make_the_sum():
    items = [(item.description, item.quantity, item.amount) for item in analyse(GROCER).line_items]
    assert items == [("Oat biscuits", None, "2.40"), ("Green tea", "2", "4.20")]
    assert analyse(GROCER.replace("£2.40", "£2.90")).line_items == []


@pytest.mark.parametrize(
    ("rows", "price"),
    [
        ("Green tea × 2                     £4.20", None),
        ("2 x Green tea                     £4.20", None),
        ("Green tea × 2                     £4.20\n(£2.10 ea.)", "2.10"),
        ("Green tea                         £4.20\n  2 kg x 2.10", "2.10"),
        ("  2 @ 2.10\nGreen tea                         £4.20", "2.10"),
    ],
)
def test_a_count_stands_by_the_name_or_on_a_row_of_its_own(rows, price):
    analysis = analyse(GROCER.replace("Green tea       2 x 2.10          £4.20", rows))
    assert [(item.description, item.quantity, item.unit_price) for item in analysis.line_items] == [
        ("Oat biscuits", None, None),
        ("Green tea", "2", price),
    ]


def test_names_under_their_codes_are_not_shifted_by_the_text_above_the_first():
    rows = "Open daily\n000395      £2.40\nOat biscuits\n000759      £4.20\nGreen tea\n"
    analysis = analyse(GROCER[: GROCER.index("Oat")] + rows + GROCER[GROCER.index("TOTAL") :])
    assert [item.description for item in analysis.line_items] == ["Oat biscuits", "Green tea"]


def test_the_next_purchase_is_not_taken_for_a_price():
    rows = (
        "Green tea × 2        £4.80\nOat biscuits         £2.40\nTOTAL                £7.20\nCash                 £7.20"
    )
    items = analyse(GROCER.split("Oat")[0] + rows).line_items
    assert [(item.unit_price, item.amount) for item in items] == [(None, "4.80"), (None, "2.40")]


def test_a_table_gives_the_items_if_it_makes_the_total():
    table = "Description     Amount    Qty\nOat biscuits     £2.40      1\nGreen tea        £4.20      2\n"
    analysis = analyse(GROCER[: GROCER.index("Oat")] + table + GROCER[GROCER.index("TOTAL") :])
    assert (analysis.document_type, [item.amount for item in analysis.line_items]) == ("receipt", ["2.40", "4.20"])


DOUBTFUL = {
    "the change contradicts the total": (GROCER.replace("£6.60", "£8.80"), "total"),
    "a tip with no final sum": (DINER.format("Tip                              6.00"), "total"),
    "a refund": (GROCER.replace("Oat biscuits", "REFUND\nOat biscuits"), "document_type"),
    "a negative total": (GROCER.replace(" £6.60", "-£6.60"), "total"),
    "a final sum with an illegible label": (DINER.format("Service charge  3.00\nGxqnd Tqkxl     37.56"), "total"),
    "a total below a purchase": (GROCER.split("Cash  ")[0].replace("£6.60", "£1.10"), "total"),
    "a total one digit off the payment": (
        GROCER.split("Cash  ")[0].replace("£2.40", "").replace("£6.60", "£8.60") + "Visa    £6.60",
        "total",
    ),
    "no amount that could be the total": (GROCER.split("TOTAL")[0] + "Change     £3.40", "total"),
    "two names": (DINER.format("Cash  34.56").replace("DINER\n", "DINER\n  Owned by Marsh Foods Inc\n"), "vendor_name"),
    "no clue to the order of the date": (GROCER.replace("£", "").replace(" YO21 1DN", ""), "issue_date"),
}


@pytest.mark.parametrize(("text", "field"), DOUBTFUL.values(), ids=DOUBTFUL)
def test_what_the_slip_does_not_prove_goes_to_a_person(text, field):
    assert field in [name for _, name in reasons(analyse(text, ocr=True))]


def test_what_remains_after_a_part_payment_is_no_change():
    sums = "TOTAL     £6.60\nBag     £1.40\nCash     £4.00\nBalance     £2.60"
    assert analyse(GROCER.split("TOTAL")[0] + sums, ocr=True).value("change") is None


def test_a_date_with_letters_for_digits_is_offered_but_not_saved():
    analysis = analyse(GROCER.replace("05/03/2026", "2S/03/2O26"), ocr=True)
    assert (analysis.value("issue_date"), reasons(analysis)) == ("2026-03-25", [("low_confidence", "issue_date")])


def test_the_sum_of_the_items_is_kept_when_a_discount_parts_it_from_the_subtotal():
    sums = "Subtotal  32.00\nDiscount  -2.00\nTotal     30.00\nSales tax  2.40\nTotal     32.40\nVisa      32.40"
    analysis = analyse(DINER.split("Subtotal")[0] + sums, ocr=True)
    assert (analysis.value("total"), reasons(analysis)) == ("32.40", [])


def test_a_faint_total_is_saved_only_if_the_payment_bears_it_out():
    def faint(text):
        return reasons(analyse_faded(text, "£6.60", 0.5))

    assert faint(GROCER) == []
    assert faint(GROCER.split("Cash  ")[0].replace("£2.40", "")) == [("low_confidence", "total")]


@pytest.mark.parametrize(("title", "expected"), [("QUOTATION", "quote"), ("CREDIT NOTE", "credit_note")])
def test_another_kind_of_document_stays_so_on_a_till_roll(title, expected):
    assert analyse(f"      ^{title}" + GROCER.split("Cash  ")[0]).document_type == expected


def test_a_narrow_invoice_on_account_is_no_receipt():
    text = "^INVOICE\nTern Harbour Grocers Ltd\nInvoice no: 4471\nDate: 17 March 2026 14:05\nDue date: 16 April 2026\n"
    assert analyse(text + "Catering      £120.00\nTotal due     £120.00").document_type == "invoice"


def test_the_time_of_day_alone_makes_no_receipt_of_a_digital_invoice():
    text = "^INVOICE\nTern Harbour Grocers Ltd\nInvoice no: 4471\nDate: 17 March 2026 14:05\nBill to\nKestrel Ltd\n"
    assert analyse(text + "Catering      £120.00\nTotal      £120.00").document_type == "invoice"


def test_a_shops_habit_of_writing_the_year_first_holds():
    analysis = analyse(GROCER.replace("05/03/2026", "26/03/17"), Hints(conventions=Conventions(date_order="ymd")))
    assert (analysis.value("issue_date"), reasons(analysis)) == ("2026-03-17", [])


def test_a_digital_receipt_whose_subtotal_does_not_lead_to_its_total_waits():
    head = "HARLOW COPY SHOP LLC\n14 Foundry Lane\nDayton, OH 45401\nReceipt\n03/17/2026 14:05\n"
    rows = ("Copies|$58.80", "Board|$36.00", "SUBTOTAL|$94.80", "TAX|$8.41", "TOTAL|$203.21", "VISA 0932|$203.21")
    assert reasons(analyse(head + "".join("{:<20}{:>8}\n".format(*row.split("|")) for row in rows)))
