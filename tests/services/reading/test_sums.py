import pytest

from tests.services.reading.parts import ITEMS, SUMS, invoice, saved
from tests.typeset import reasons


def items_of(**parts):
    return [(item.quantity, item.amount) for item in invoice(**parts).line_items]


@pytest.mark.parametrize(
    "sums",
    [
        ["Subtotal|100.00", "Sales tax|20%", "Total|£120.00"],
        ["Subtotal|100.00", "Tax|20.00", "Yhteensa|£120.00"],
        ["Subtotal|100.00", "Tax|20.00", "|£120.00"],
        ["Subtotal|100.00", "VAT|20.00", "Invoice total|£120.00", "Account balance|£940.00"],
        [*SUMS, "Total in EUR|140.40"],
        ["Subtotal|R100.00", "VAT|R20.00", "Total ZAR|R120.00"],
    ],
)
def test_arithmetic_proves_a_total_whatever_it_is_called(sums):
    assert saved("total", sums=sums) == "120.00"


@pytest.mark.parametrize(
    "sums",
    [
        [*SUMS, "Card fee|3.60", "Total by card|£123.60"],
        ["Deposit received|-30.00", "Amount due|£90.00"],
        ["Amount|£100.00", "Freight|12.00"],
        ["Subtotal|100.00", "VAT 20%|20.00", "Zusammen|120.00", "Voucher|-30.00", "To pay|£90.00"],
    ],
)
def test_a_balance_or_a_part_is_not_saved_as_the_total(sums):
    assert ("low_confidence", "total") in reasons(invoice(sums=sums))


def test_a_sum_in_a_sentence_or_on_a_packing_list_is_no_rival_of_the_total():
    foot = "The gross amount holds £75.00 for labour and travel.\n===\n^Packing list\nTotal   3755.00"
    assert saved("total", foot=foot) == "120.00"


def test_the_tax_in_the_rows_gives_the_net_amounts():
    table = "Description      Net      VAT      Gross\nToner          90.00    18.00     108.00\n"
    analysis = invoice(items=table, sums=["Total|£108.00"])
    assert (analysis.value("subtotal"), analysis.value("tax_total")) == ("90.00", "18.00")
    assert analysis.line_items[0].amount == "90.00"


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


def test_sums_may_stand_before_their_labels():
    foot = "£100.00 before tax\n£20.00 sales tax\n£120.00 to pay"
    assert saved("total", sums=[], foot=foot) == "120.00"


def test_a_rate_times_its_base_is_no_item():
    summary = "\nKind               VAT %      Total net     Total VAT\n"
    summary += "Immediate          20.00         100.00         20.00\n"
    assert items_of(items=ITEMS + summary, sums=SUMS[2:]) == [("2", "90.00"), ("4", "10.00")]


def test_a_sum_of_the_rows_ends_them_whatever_it_is_called():
    items = ITEMS + "Ex works                                        100.00"
    assert items_of(items=items, sums=SUMS[1:]) == [("2", "90.00"), ("4", "10.00")]


def test_instalments_do_not_lower_the_total():
    sums = ["Netto|100,00", "USt 20%|20,00", "Geleistete Abschläge|-90,00", "Nachzahlung|30,00 €"]
    assert invoice(sums=sums).fields["total"].confidence < 0.8


def test_a_comma_that_was_read_as_a_point_still_gives_the_amount():
    items = ITEMS.replace(" 45.00         90.00", "995.00      1,990.00")
    assert saved("total", items=items, sums=("Subtotal|2,000.00", "VAT 20%|400.00", "Total|£2.400.00")) == "2400.00"


def test_a_figure_that_adds_up_does_not_overrule_a_clearly_labelled_total():
    analysis = invoice(sums=[*SUMS[:2], "Total|£129.00", "Zorrum|£120.00"])
    assert analysis.value("total") == "129.00"
    assert ("totals_mismatch", "total") in reasons(analysis)
