"""Item tables and sums whose headings, labels or shapes the vocabulary does not cover."""

import pytest

from tests.typeset import analyse, reasons

HEAD = """
^Harlow Quill Ltd                         ^Invoice
14 Foundry Lane
                                          Invoice number:   2041
Bill to                                   Invoice date:     17 March 2026
Marrowgate Studios Ltd                    Currency:         EUR
8 Canal Wharf


"""
TABLE = """Description          Qty      Unit price        Amount
Toner                  2           45.00         90.00
Staples                4            2.50         10.00

"""
SUMS = """

                              Subtotal          100.00
                              VAT 20%            20.00
                              Total             120.00
"""
COUNTED = [("Toner", "2", "90.00"), ("Staples", "4", "10.00")]
UNCOUNTED = [("Toner", None, "90.00"), ("Staples", None, "10.00")]


def items(text):
    return [(item.description, item.quantity, item.amount) for item in analyse(HEAD + text).line_items]


def saved(text, *names):
    analysis = analyse(HEAD + text)
    return None if reasons(analysis) else tuple(map(analysis.value, names))


def figures(*rows):
    return "".join(f"{'':22}{label:<22}{amount:>10}\n" for label, amount in rows)


TABLES = {
    "a count with a times sign": """Description          Qty            Each        Amount
Toner                 x2           45.00         90.00
Staples               x4            2.50         10.00""",
    "a discount and no header": """Toner          2        50.00       10%          90.00
Staples        4         2.50                    10.00""",
    "a tax code and no header": """Toner          2        45.00       GST          90.00
Staples        4         2.50       GST          10.00""",
    "amounts under a currency": """Description          Qty                           EUR
Toner                  2                         90.00
Staples                4                         10.00""",
    "net amounts under an unknown heading": """Description    Qty    Unit price    Zorblat     Total
Toner            2         45.00      90.00    108.00
Staples          4          2.50      10.00     12.00""",
    "a repeated header over net and gross": """Description    Qty    Price       Net       Gross
Toner            2    45.00     90.00      108.00
===
Description    Qty    Price       Net       Gross
Staples          4     2.50     10.00       12.00""",
    "a header under each name": """Toner
Period         Qty         Price                Amount
14/02            2         45.00                 90.00
Staples
Period         Qty         Price                Amount
14/02            4          2.50                 10.00""",
    "a name beside its position": """Pos.   Material             Description
                                Qty    Price    Amount
010    Toner
                               2 ST    45.00     90.00
020    Staples
                               4 ST     2.50     10.00""",
    "a working under each amount": """Toner                                            90.00
  2 pcs x 45.00
Staples                                          10.00
  4 pcs x 2.50""",
    "a consignee beside the service": """Consignee                    Service    Items    Each    Charge
Clearwater Opticians Ltd     Toner          2   45.00     90.00
Clearwater Opticians Ltd     Staples        4    2.50     10.00""",
    "conditions one under another": """10     Toner
       2 PC      Gross price     50.00
                 Discount                       -10.00
                 Net value                       90.00
20     Staples
       4 PC      Gross price      3.00
                 Discount                        -2.00
                 Net value                       10.00""",
}


@pytest.mark.parametrize("kind", TABLES)
def test_the_same_items_are_read_from(kind):
    assert items(TABLES[kind] + SUMS) == COUNTED


def test_the_wordiest_column_holds_the_descriptions():
    table = """Item    Zorblat          Qty     Price         Amount
A-17    Toner              2     45.00          90.00
A-18    Staples            4      2.50          10.00"""
    assert items(table + SUMS) == COUNTED


def test_a_name_over_each_row_belongs_to_it():
    rows = "Toner\nblack, boxed                                     90.00\n"
    rows += "Staples\nzinc, loose                                      10.00"
    assert [item[0] for item in items(rows + SUMS)] == ["Toner black, boxed", "Staples zinc, loose"]


def test_a_description_may_wrap_above_and_below_its_numbers():
    table = """Description          Qty      Unit price        Amount
Toner
black, boxed           2           45.00         90.00
with chip
Staples
zinc, loose            4            2.50         10.00
short leg"""
    assert [item[0] for item in items(table + SUMS)] == [
        "Toner black, boxed with chip",
        "Staples zinc, loose short leg",
    ]


def test_a_list_passes_over_amounts_in_a_side_bar():
    rows = "Toner                                            90.00\n"
    rows += " " * 60 + "Zorblat 49.00\n"
    rows += "Staples                                          10.00"
    assert items(rows + SUMS) == UNCOUNTED


def test_a_list_may_include_the_tax_that_its_subtotal_leaves_out():
    rows = figures(("Toner", "108.00"), ("Staples", "12.00"))
    assert [item[2] for item in items(rows + SUMS)] == ["108.00", "12.00"]


def test_a_subtotal_under_an_unknown_label_is_no_item():
    text = figures(
        ("Toner", "90.00"), ("Staples", "10.00"), ("Zorblat", "100.00"), ("VAT", "20.00"), ("Total", "120.00")
    )
    assert items(text) == UNCOUNTED
    assert saved(text, "subtotal") == ("100.00",)


def test_a_copy_on_the_same_sheet_does_not_double_the_items():
    assert items(TABLE + SUMS + "\nCopy\n" + TABLE + SUMS) == COUNTED


def test_rows_that_make_the_subtotal_are_not_cut_where_some_happen_to_make_the_net():
    text = TABLE + figures(("Subtotal", "100.00"), ("Shipping", "8.00"), ("Total", "108.00"), ("Includes VAT", "18.00"))
    assert items(text) == COUNTED


@pytest.mark.parametrize(
    "box",
    [
        "Material        Net        VAT        Total\n  100.00     100.00      20.00       120.00",
        "    Net 20%        VAT 20%                 Total due\n     100.00          20.00                    120.00",
    ],
)
def test_a_row_of_boxes_under_the_table_holds_the_sums(box):
    assert saved(TABLE + box, "total", "tax_total") == ("120.00", "20.00")


def test_a_sum_of_quantities_is_not_the_total():
    table = """Description          Qty      Unit price        Amount
Toner                 20             €45          €900
Staples               40              €5          €200
Grand total           60                        €1,100"""
    assert saved(table, "total") == ("1100",)


def test_net_and_tax_name_a_total_whose_label_misleads():
    rows = ("Net", "100.00"), ("VAT 20%", "20.00"), ("Net zorblat", "120.00")
    assert saved(TABLE + figures(*rows), "total") == ("120.00",)


def test_the_subtotal_is_the_printed_net_after_a_discount_even_without_tax():
    rows = ("Amount", "100.00"), ("Discount", "10.00"), ("Net amount", "90.00"), ("Gross total", "90.00")
    assert saved(TABLE + figures(*rows), "subtotal", "total") == ("90.00", "90.00")


def test_a_total_printed_twice_is_no_subtotal_when_the_tax_has_an_unknown_label():
    rows = ("Subtotal", "100.00"), ("Zorblat", "20.00"), ("Total", "120.00")
    assert saved("Invoice total:  120.00\n\n" + TABLE + figures(*rows), "subtotal") == ("100.00",)


def test_a_base_fare_is_no_subtotal():
    rows = ("Total", "20.00"), ("Base fare", "12.00"), ("Booking fee", "3.00"), ("Surcharge", "5.00")
    assert analyse(HEAD + figures(*rows)).value("subtotal") is None


@pytest.mark.parametrize(
    ("rows", "due"),
    [
        ([("Zorblat", "50.00"), ("Quellic", "70.00")], None),
        ([("Applied balance", "-50.00"), ("Quellic", "70.00")], None),
        ([("Applied balance", "-50.00"), ("Amount due", "70.00")], "70.00"),
    ],
)
def test_neither_the_total_nor_a_payment_is_saved_as_the_rest_that_is_due(rows, due):
    assert saved(TABLE + SUMS + figures(*rows), "total", "amount_due") == ("120.00", due)


@pytest.mark.parametrize(
    "sums",
    [
        figures(("Net", "100.00"), ("VAT 20%", "20.00"), ("Withholding", "-15.00"), ("Net payable", "105.00")),
        "Zorblat            100.00          19.60        119.60\n" + figures(("Rounding", "0.40")),
    ],
)
def test_a_neighbour_of_a_missing_total_is_not_saved_in_its_place(sums):
    assert saved(TABLE + sums, "total") is None


def test_a_net_sum_beside_the_sum_of_the_tax_column_is_not_saved_as_the_total():
    table = """Description       Qty     Price    VAT (20%)      Amount
Toner               20     45.00       180.00      900.00
Staples             40      2.50        20.00      100.00
Total                                  200.00     1000.00
"""
    assert saved(table, "total") is None
    assert saved(table + "\n" + figures(("Amount due", "1200.00")), "total", "tax_total") == ("1200.00", "200.00")


def test_amounts_may_be_headed_by_their_tax_alone():
    table = """Consignee                   Service      Excl. VAT     Incl. VAT
Clearwater Opticians Ltd    Toner            90.00        108.00
Clearwater Opticians Ltd    Staples          10.00         12.00"""
    assert items(table + SUMS) == UNCOUNTED


def test_a_tax_of_nothing_is_no_item():
    sums = "Output tax       0.000 %          100.00          0.00\n" + figures(("Total", "100.00"))
    assert items(TABLE + sums) == COUNTED


def test_a_list_after_its_total_may_hold_a_discount():
    rows = ("Total", "24.00"), ("Distance", "25.00"), ("Promotion", "-4.00"), ("Waiting", "3.00")
    assert [item[2] for item in items(figures(*rows))] == ["25.00", "-4.00", "3.00"]


def test_several_taxes_after_one_label_prove_the_total_and_none_is_saved_as_the_tax():
    text = "Air fare      214.00\nTaxes/fees    13.10 UP 16.40 PT 24.00\nTotal         267.50"
    assert saved(text, "total", "tax_total") == ("267.50", None)


def test_an_item_about_tax_is_not_the_tax():
    rows = ("Zorblat", "900.00"), ("Tax zorblat quellic", "250.00"), ("Grand total", "1150.00")
    assert saved(figures(*rows), "total", "tax_total") == ("1150.00", None)


@pytest.mark.parametrize("row", [("Account balance", "42.10"), ("Next payment due", "120.00")])
def test_a_figure_of_the_account_is_not_due_on_a_paid_bill(row):
    rows = ("Paid", "120.00"), row
    assert analyse(HEAD + TABLE + SUMS + figures(*rows)).value("amount_due") is None


def test_a_smaller_amount_in_a_sentence_does_not_hold_up_a_total_that_adds_up():
    assert saved(TABLE + SUMS + "\nThe amount due holds 32.90 for labour and travel.", "total") == ("120.00",)


@pytest.mark.parametrize(
    ("rows", "tax"),
    [
        ([("Shipping", "10.00"), ("Tax on shipping", "2.00"), ("Tax", "20.00")], None),
        ([("Shipping 20% VAT", "10.00"), ("VAT", "22.00")], "22.00"),
        ([("Zorblat 12%", "12.00"), ("VAT 20%", "20.00")], None),
        ([("VAT 20%", "20.00"), ("Zorblat 12%", "12.00")], None),
    ],
)
def test_one_of_two_taxes_is_not_saved_as_the_whole(rows, tax):
    sums = figures(("Subtotal", "100.00"), *rows, ("Total", "132.00"))
    assert saved(TABLE + sums, "total", "tax_total") == ("132.00", tax)


def test_neither_of_two_instalments_is_saved_as_the_amount_due():
    rows = ("Due now", "40.00"), ("Due on delivery", "80.00")
    assert saved(TABLE + SUMS + figures(*rows), "amount_due") is None
