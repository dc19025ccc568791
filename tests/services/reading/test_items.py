import pytest

from services.domain.hints import Hints
from services.domain.pages import Content
from services.reading import read
from tests.services.reading.parts import (
    EURO_HEAD,
    ITEMS,
    SUM_ROWS,
    SUMS,
    TABLE,
    TONER,
    changed,
    figures,
    invoice,
    saved_sums,
)
from tests.typeset import PARTIES, analyse, page, reasons

COUNTED = [("Toner", "2", "90.00"), ("Staples", "4", "10.00")]


UNCOUNTED = [("Toner", None, "90.00"), ("Staples", None, "10.00")]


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


def lines_in(analysis):
    return [(item.description, item.quantity, item.amount) for item in analysis.line_items]


def items(text):
    return [(item.description, item.quantity, item.amount) for item in analyse(EURO_HEAD + text).line_items]


def items_of(**parts):
    return [(item.quantity, item.amount) for item in invoice(**parts).line_items]


def test_lines_that_miss_the_subtotal_are_named():
    assert reasons(analyse(changed("2.50         10.00", "5.00         20.00"))) == [("totals_mismatch", "line_items")]


def test_a_flat_fee_in_a_later_section_is_an_item():
    sections = """Subtotal                                         90.00
Courier run                                      12.00
Subtotal                                         12.00
Total                                       EUR 102.00
"""
    assert lines_in(analyse(PARTIES + TONER + sections)) == [("Toner", "2", "90.00"), ("Courier run", None, "12.00")]


def test_amounts_are_multiplied_out_where_only_prices_are_printed():
    analysis = analyse(PARTIES + "Item       Qty     Unit price\nToner        2          45.00\n\nTotal   EUR 90.00")
    assert (lines_in(analysis), analysis.line_items[0].unit_price) == ([("Toner", "2", "90.00")], "45.00")


def test_the_items_name_goes_before_its_description():
    table = "Item       Description      Qty     Amount\nToner      Deep black         2      90.00\n"
    assert lines_in(analyse(PARTIES + table + "Total   EUR 90.00")) == [("Toner Deep black", "2", "90.00")]


def test_details_may_head_the_descriptions():
    table = "Details       Net       VAT      Gross\nToner       90.00     18.00     108.00\n"
    analysis = analyse(PARTIES + table + "Total       90.00     18.00     108.00")
    assert lines_in(analysis) == [("Toner", None, "90.00")]


def test_a_price_under_no_known_heading_is_not_the_quantity():
    table = "Description      Qty     @               Amount\nToner              2    45.00             90.00\n"
    assert lines_in(analyse(PARTIES + table + "Total   EUR 90.00")) == [("Toner", "2", "90.00")]


def test_items_are_read_from_blocks_of_labels_and_values():
    block = "Item name:     {}\nQuantity:      {}\nNet amount:    {}\n\n"
    blocks = block.format("Toner", 2, "90.00") + block.format("Blotter", 4, "10.00")
    analysis = analyse(PARTIES + blocks + "Total without VAT   100.00\nVAT   20.00\nTotal   EUR 120.00")
    assert lines_in(analysis) == [("Toner", "2", "90.00"), ("Blotter", "4", "10.00")]


def test_columns_a_cells_padding_apart_are_told_apart():
    drawn = page(
        PARTIES + "Qty Product        Price     Amount\n  2 Toner          45.00      90.00\nTotal   EUR 90.00"
    )
    drawn.words = [word._replace(x1=word.x1 - 1) if word.text in ("Qty", "Product") else word for word in drawn.words]
    assert lines_in(read(Content(pages=[drawn]), Hints())) == [("Toner", "2", "90.00")]


def test_a_tax_summary_ends_the_items():
    summary = "\nVAT summary\nStandard goods                                   18.00\nTotal   EUR 108.00"
    assert lines_in(analyse(PARTIES + TONER + summary)) == [("Toner", "2", "90.00")]


def test_a_coupon_under_the_rows_is_no_item():
    items = ITEMS + "Coupon SPRING                                   -10.00"
    assert items_of(items=items, sums=["VAT 20%|18.00", "Total|£108.00"]) == [("2", "90.00"), ("4", "10.00")]


@pytest.mark.parametrize(
    "parts",
    [
        {"items": "Toner x 2       90.00\nPaper x 4       10.00", "sums": SUMS[1:]},
        {"items": "Toner x 2       90.00    108.00\nPaper x 4       10.00     12.00"},
        {"items": "", "sums": ["Total|£100.00"], "foot": "Toner x 2       90.00\nPaper x 4       10.00"},
    ],
)
def test_a_list_without_a_header_is_found_by_its_sum(parts):
    assert items_of(**parts) == [("2", "90.00"), ("4", "10.00")]


def test_a_rate_times_its_base_is_no_item():
    summary = "\nKind               VAT %      Total net     Total VAT\n"
    summary += "Immediate          20.00         100.00         20.00\n"
    assert items_of(items=ITEMS + summary, sums=SUMS[2:]) == [("2", "90.00"), ("4", "10.00")]


def test_a_sum_of_the_rows_ends_them_whatever_it_is_called():
    items = ITEMS + "Ex works                                        100.00"
    assert items_of(items=items, sums=SUMS[1:]) == [("2", "90.00"), ("4", "10.00")]


@pytest.mark.parametrize("kind", TABLES)
def test_the_same_items_are_read_from(kind):
    assert items(TABLES[kind] + SUM_ROWS) == COUNTED


def test_the_wordiest_column_holds_the_descriptions():
    table = """Item    Zorblat          Qty     Price         Amount
A-17    Toner              2     45.00          90.00
A-18    Staples            4      2.50          10.00"""
    assert items(table + SUM_ROWS) == COUNTED


def test_a_name_over_each_row_belongs_to_it():
    rows = "Toner\nblack, boxed                                     90.00\n"
    rows += "Staples\nzinc, loose                                      10.00"
    assert [item[0] for item in items(rows + SUM_ROWS)] == ["Toner black, boxed", "Staples zinc, loose"]


def test_a_description_may_wrap_above_and_below_its_numbers():
    table = """Description          Qty      Unit price        Amount
Toner
black, boxed           2           45.00         90.00
with chip
Staples
zinc, loose            4            2.50         10.00
short leg"""
    assert [item[0] for item in items(table + SUM_ROWS)] == [
        "Toner black, boxed with chip",
        "Staples zinc, loose short leg",
    ]


def test_a_list_passes_over_amounts_in_a_side_bar():
    rows = "Toner                                            90.00\n"
    rows += " " * 60 + "Zorblat 49.00\n"
    rows += "Staples                                          10.00"
    assert items(rows + SUM_ROWS) == UNCOUNTED


def test_a_list_may_include_the_tax_that_its_subtotal_leaves_out():
    rows = figures(("Toner", "108.00"), ("Staples", "12.00"))
    assert [item[2] for item in items(rows + SUM_ROWS)] == ["108.00", "12.00"]


def test_a_subtotal_under_an_unknown_label_is_no_item():
    text = figures(
        ("Toner", "90.00"), ("Staples", "10.00"), ("Zorblat", "100.00"), ("VAT", "20.00"), ("Total", "120.00")
    )
    assert items(text) == UNCOUNTED
    assert saved_sums(text, "subtotal") == ("100.00",)


def test_a_copy_on_the_same_sheet_does_not_double_the_items():
    assert items(TABLE + SUM_ROWS + "\nCopy\n" + TABLE + SUM_ROWS) == COUNTED


def test_rows_that_make_the_subtotal_are_not_cut_where_some_happen_to_make_the_net():
    text = TABLE + figures(("Subtotal", "100.00"), ("Shipping", "8.00"), ("Total", "108.00"), ("Includes VAT", "18.00"))
    assert items(text) == COUNTED


def test_amounts_may_be_headed_by_their_tax_alone():
    table = """Consignee                   Service      Excl. VAT     Incl. VAT
Clearwater Opticians Ltd    Toner            90.00        108.00
Clearwater Opticians Ltd    Staples          10.00         12.00"""
    assert items(table + SUM_ROWS) == UNCOUNTED


def test_a_tax_of_nothing_is_no_item():
    sums = "Output tax       0.000 %          100.00          0.00\n" + figures(("Total", "100.00"))
    assert items(TABLE + sums) == COUNTED


def test_a_list_after_its_total_may_hold_a_discount():
    rows = ("Total", "24.00"), ("Distance", "25.00"), ("Promotion", "-4.00"), ("Waiting", "3.00")
    assert [item[2] for item in items(figures(*rows))] == ["25.00", "-4.00", "3.00"]


@pytest.mark.parametrize("head", ["Line {}: {}", "Position {}\n{}"])
def test_a_block_may_open_with_its_position(head):
    blocks = (
        f"{head.format(at, name)}\nQuantity:  {count}\nNet amount:  {amount}\n\n"
        for at, (name, count, amount) in enumerate(COUNTED, 1)
    )
    assert items(SUM_ROWS + "===\n" + "".join(blocks)) == COUNTED


def test_itemised_calls_are_one_line_of_the_bill():
    summary = figures(("Line rental", "90.00"), ("Calls abroad", "10.00"), ("Net", "100.00"), ("VAT", "20.00"))
    calls = "===\nDescription    Time     Amount\nZurich         09:19      4.00\nBern           10:15      6.00"
    assert [item[2] for item in items(summary + figures(("Total", "120.00")) + calls)] == ["90.00", "10.00"]


def test_a_charge_that_is_an_item_further_up_is_one_in_the_last_row_too():
    rows = ("Room", "50.00"), ("Service charge 10%", "5.00"), ("Suite", "100.00"), ("Service charge 10%", "10.00")
    table = f"{'':22}{'Description':<22}{'Amount':>10}\n" + figures(*rows, ("Total", "165.00"))
    assert [item[2] for item in items(table)] == ["50.00", "5.00", "100.00", "10.00"]


def test_a_row_of_tax_beside_the_sums_is_no_item():
    foot = "Tax             Base      Amount      Total (excl. taxes):   £100.00\n"
    foot += "[1] VAT 20%     £100.00   £20.00      Taxes:                  £20.00\n"
    analysis = invoice(sums=[], foot=foot + f"{'':38}Total:                 £120.00\n")
    assert [item.description for item in analysis.line_items] == ["Toner", "Paper"]
    assert analysis.value("tax_total") == "20.00"


def test_a_table_may_have_a_column_of_tax_codes():
    items = "Particulars                         Tax code      Amount\n"
    items += "Toner for the large                 SR             90.00\nprinter\n"
    items += "Paper                               SR             10.00\n"
    assert invoice(items=items).line_items[0].description == "Toner for the large printer"


def test_a_side_bar_is_no_description():
    items = f"Rental{'':42}£90.00     Go to our website or ring us for help\nCalls{'':43}£10.00\n"
    assert [item.description for item in invoice(items=items).line_items] == ["Rental", "Calls"]
