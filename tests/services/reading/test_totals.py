import pytest

from services.domain.hints import Hints
from services.domain.pages import Content
from services.reading import read
from tests.services.reading.parts import (
    EURO_HEAD,
    INVOICE,
    ITEMS,
    SUM_ROWS,
    SUMS,
    TABLE,
    TONER,
    changed,
    figures,
    invoice,
    saved,
    saved_sums,
)
from tests.typeset import PARTIES, analyse, page, reasons


def test_arithmetic_never_overwrites_a_labelled_total():
    analysis = analyse(changed("EUR 119.00", "EUR 191.00"))
    assert analysis.value("total") == "191.00"
    assert ("totals_mismatch", "total") in reasons(analysis)


def test_a_second_unexplained_total_is_offered_to_the_reviewer():
    analysis = analyse(changed("IBAN DE", "                              Total due     EUR 250.00\nIBAN DE"))
    assert reasons(analysis) == [("low_confidence", "total")]
    assert [other.value for other in analysis.fields["total"].alternatives] == ["250.00"]


def test_without_a_printed_total_the_lines_only_suggest_one():
    analysis = analyse(INVOICE[: INVOICE.index("   Subtotal")])
    assert analysis.value("total") == "100.00"
    assert ("low_confidence", "total") in reasons(analysis)


def test_what_is_due_after_a_cash_discount_is_not_the_amount_due():
    analysis = analyse(INVOICE + "Early payment by 27 March 2026: less 2.38, amount payable 116.62")
    assert (analysis.value("amount_due"), reasons(analysis)) == ("119.00", [])


def test_one_row_of_boxes_gives_tax_withholding_and_total():
    boxes = """
Taxable      VAT %      VAT amount      Withholding      Total due
90.00        20%        18.00           -9.00            EUR 99.00
"""
    analysis = analyse(PARTIES + TONER + boxes)
    assert [analysis.value(name) for name in ("tax_total", "withheld", "total")] == ["18.00", "9.00", "99.00"]


def test_a_total_is_found_beside_a_date_and_off_the_centre_of_its_heading():
    boxes = """
Due by              Account number       Total due
April 20, 2026      5521-88                          EUR 90.00
"""
    analysis = analyse(PARTIES + TONER + boxes)
    assert (analysis.value("total"), reasons(analysis)) == ("90.00", [])


def test_an_exchange_rate_is_no_rival_of_the_total():
    assert reasons(analyse(PARTIES + TONER + "\nTotal due:   90.00 EUR\nConverted: 1 EUR = 4.3012 PLN")) == []


def test_a_subtotal_that_a_payment_settles_is_the_total():
    analysis = analyse(PARTIES + TONER + "\nSubtotal   EUR 90.00\nPaid   EUR 20.00\nBalance due   EUR 70.00")
    assert (analysis.value("total"), analysis.value("amount_due"), reasons(analysis)) == ("90.00", "70.00", [])


def test_a_larger_amount_under_an_unknown_label_casts_doubt_on_the_total():
    analysis = analyse(PARTIES + TONER + "\nTotal   EUR 90.00\n\nFizetendo: 114.30")
    assert ("low_confidence", "total") in reasons(analysis)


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


def test_sums_may_stand_before_their_labels():
    foot = "£100.00 before tax\n£20.00 sales tax\n£120.00 to pay"
    assert saved("total", sums=[], foot=foot) == "120.00"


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


@pytest.mark.parametrize(
    "box",
    [
        "Material        Net        VAT        Total\n  100.00     100.00      20.00       120.00",
        "    Net 20%        VAT 20%                 Total due\n     100.00          20.00                    120.00",
    ],
)
def test_a_row_of_boxes_under_the_table_holds_the_sums(box):
    assert saved_sums(TABLE + box, "total", "tax_total") == ("120.00", "20.00")


def test_a_sum_of_quantities_is_not_the_total():
    table = """Description          Qty      Unit price        Amount
Toner                 20             €45          €900
Staples               40              €5          €200
Grand total           60                        €1,100"""
    assert saved_sums(table, "total") == ("1100",)


def test_net_and_tax_name_a_total_whose_label_misleads():
    rows = ("Net", "100.00"), ("VAT 20%", "20.00"), ("Net zorblat", "120.00")
    assert saved_sums(TABLE + figures(*rows), "total") == ("120.00",)


def test_the_subtotal_is_the_printed_net_after_a_discount_even_without_tax():
    rows = ("Amount", "100.00"), ("Discount", "10.00"), ("Net amount", "90.00"), ("Gross total", "90.00")
    assert saved_sums(TABLE + figures(*rows), "subtotal", "total") == ("90.00", "90.00")


def test_a_total_printed_twice_is_no_subtotal_when_the_tax_has_an_unknown_label():
    rows = ("Subtotal", "100.00"), ("Zorblat", "20.00"), ("Total", "120.00")
    assert saved_sums("Invoice total:  120.00\n\n" + TABLE + figures(*rows), "subtotal") == ("100.00",)


def test_a_base_fare_is_no_subtotal():
    rows = ("Total", "20.00"), ("Base fare", "12.00"), ("Booking fee", "3.00"), ("Surcharge", "5.00")
    assert analyse(EURO_HEAD + figures(*rows)).value("subtotal") is None


@pytest.mark.parametrize(
    ("rows", "due"),
    [
        ([("Zorblat", "50.00"), ("Quellic", "70.00")], None),
        ([("Applied balance", "-50.00"), ("Quellic", "70.00")], None),
        ([("Applied balance", "-50.00"), ("Amount due", "70.00")], "70.00"),
    ],
)
def test_neither_the_total_nor_a_payment_is_saved_as_the_rest_that_is_due(rows, due):
    assert saved_sums(TABLE + SUM_ROWS + figures(*rows), "total", "amount_due") == ("120.00", due)


@pytest.mark.parametrize(
    "sums",
    [
        figures(("Net", "100.00"), ("VAT 20%", "20.00"), ("Withholding", "-15.00"), ("Net payable", "105.00")),
        "Zorblat            100.00          19.60        119.60\n" + figures(("Rounding", "0.40")),
    ],
)
def test_a_neighbour_of_a_missing_total_is_not_saved_in_its_place(sums):
    assert saved_sums(TABLE + sums, "total") is None


def test_a_net_sum_beside_the_sum_of_the_tax_column_is_not_saved_as_the_total():
    table = """Description       Qty     Price    VAT (20%)      Amount
Toner               20     45.00       180.00      900.00
Staples             40      2.50        20.00      100.00
Total                                  200.00     1000.00
"""
    assert saved_sums(table, "total") is None
    assert saved_sums(table + "\n" + figures(("Amount due", "1200.00")), "total", "tax_total") == ("1200.00", "200.00")


def test_several_taxes_after_one_label_prove_the_total_and_none_is_saved_as_the_tax():
    text = "Air fare      214.00\nTaxes/fees    13.10 UP 16.40 PT 24.00\nTotal         267.50"
    assert saved_sums(text, "total", "tax_total") == ("267.50", None)


def test_an_item_about_tax_is_not_the_tax():
    rows = ("Zorblat", "900.00"), ("Tax zorblat quellic", "250.00"), ("Grand total", "1150.00")
    assert saved_sums(figures(*rows), "total", "tax_total") == ("1150.00", None)


@pytest.mark.parametrize("row", [("Account balance", "42.10"), ("Next payment due", "120.00")])
def test_a_figure_of_the_account_is_not_due_on_a_paid_bill(row):
    rows = ("Paid", "120.00"), row
    assert analyse(EURO_HEAD + TABLE + SUM_ROWS + figures(*rows)).value("amount_due") is None


def test_a_smaller_amount_in_a_sentence_does_not_hold_up_a_total_that_adds_up():
    assert saved_sums(TABLE + SUM_ROWS + "\nThe amount due holds 32.90 for labour and travel.", "total") == ("120.00",)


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
    assert saved_sums(TABLE + sums, "total", "tax_total") == ("132.00", tax)


def test_neither_of_two_instalments_is_saved_as_the_amount_due():
    rows = ("Due now", "40.00"), ("Due on delivery", "80.00")
    assert saved_sums(TABLE + SUM_ROWS + figures(*rows), "amount_due") is None


def test_two_equal_taxes_in_a_row_of_totals_are_not_a_base_and_its_total():
    table = """Description      Amount    Discount     CGST     SGST      Total
Toner          6,420.00        0.00   160.50   160.50   6,741.00
Staples          786.00        0.00     0.00     0.00     786.00
Grand total    7,206.00        0.00   160.50   160.50   7,527.00
"""
    assert saved_sums(table, "total", "tax_total") == ("7527.00", "321.00")


def test_the_printed_sum_of_the_tax_column_is_the_tax():
    table = """Description      Net amount      Tax amount      Total amount
Toner              1,098.30          197.69          1,295.99
Staples               33.90            6.10             40.00
Total                                203.80          1,336.00
"""
    assert saved_sums(table, "tax_total") == ("203.80",)


def test_a_net_sum_that_a_deposit_and_the_rest_make_up_is_the_total():
    sums = figures(("Total net", "100.00"), ("Deposit paid", "-30.00"), ("Balance due", "70.00"))
    assert saved_sums(TABLE + sums, "total", "amount_due") == ("100.00", "70.00")


def test_what_was_left_of_the_last_bill_is_not_the_amount_due():
    account = ("Previous balance", "80.00"), ("Payments", "-80.00"), ("Remaining balance", "0.00")
    assert saved_sums(figures(*account, ("Current charges", "120.00"), ("Total due", "120.00")), "amount_due") == (
        "120.00",
    )


def test_a_bare_sum_under_a_column_of_prices_is_the_total():
    assert saved_sums(figures(("Toner", "€90.00"), ("Staples", "€10.00"), ("", "€100.00")), "total") == ("100.00",)


def test_a_bare_total_under_the_last_label_does_not_take_that_label():
    sums = figures(("Subtotal", "€100.00"), ("Adjustments", "-€10.00")) + " " * 22 + "€90.00\n"
    assert saved_sums(TABLE + sums, "total") == ("90.00",)


def test_a_total_in_far_larger_type_keeps_a_label_that_is_level_with_its_top():
    drawn = page(EURO_HEAD + TABLE + figures(("VAT 20%", "20.00")) + "\nAmount due" + " " * 36 + "€120.00")
    drawn.words[-1] = drawn.words[-1]._replace(y1=drawn.words[-1].y1 + 14)
    analysis = read(Content(pages=[drawn]), Hints())
    assert (analysis.value("total"), reasons(analysis)) == ("120.00", [])


def test_a_gap_after_the_comma_does_not_cut_a_total():
    assert invoice(items="", sums=["Total|£1, 140"]).value("total") == "1140"


def test_bare_sums_around_the_tax_are_the_subtotal_and_the_total():
    sums = " " * 47 + "€100.00\n" + " " * 38 + "VAT @ 20% €20.00\n" + " " * 47 + "€120.00"
    assert analyse(EURO_HEAD + TABLE + sums).value("total") == "120.00"


def test_a_percentage_off_an_untaxed_total_may_be_a_discount():
    sums = ["Gross total|£100.00", "Agency commission 15%|(£15.00)", "Net amount due|£85.00"]
    analysis = invoice(sums=sums)
    assert analysis.value("total") == "85.00" or ("low_confidence", "total") in reasons(analysis)


def test_a_legend_of_tax_codes_beside_the_freight_does_not_make_it_a_tax():
    rows = [
        "G - GST 5%|Subtotal|100.00",
        "GP - GST 5%, PST 7%|Freight|20.00",
        "|GST|6.00",
        "|PST|7.00",
        "|Total|133.00",
    ]
    sums = "".join("{:<32}{:<14}{:>10}\n".format(*row.split("|")) for row in rows)
    assert saved_sums(TABLE + sums, "tax_total", "charges") == ("13.00", "20.00")


def test_fees_before_tax_may_be_the_whole_net_amount():
    rows = [("Beschreibung", "Netto"), ("Provision", "70,00"), ("Angebotsgebühren", "10,00"), ("Anzeigen", "20,00")]
    sums = [("Gebühren ohne USt.", "100,00"), ("Umsatzsteuer", "19,00"), ("Gesamtbetrag", "119,00")]
    assert saved_sums(figures(*rows, *sums), "subtotal", "charges") == ("100.00", None)


def test_a_label_reaches_past_its_arabic_translation():
    rows = [("Subtotal", "100.00"), ("Total VAT", "15.00"), ("Total amount due", "115.00")]
    sums = "".join(f"{label:<22}المبلغ الإجمالي المستحق      {amount}\n" for label, amount in rows)
    assert saved_sums(TABLE + sums, "tax_total", "total") == ("15.00", "115.00")


def test_an_unknown_amount_between_the_tax_and_the_amount_due_may_be_an_old_debt():
    assert saved("total", sums=[*SUMS, "Open items|30.00", "Total due|£150.00"]) in (None, "120.00")


@pytest.mark.parametrize(
    "sums",
    [
        ("Invoice subtotal|100.00", "Tax|6.00", "Invoice total|£206.00"),
        ("Sub total|100.00", "Tax|15%", "Total|£215.00"),
    ],
)
def test_a_total_that_the_items_and_the_tax_do_not_lead_to_is_not_saved(sums):
    assert reasons(invoice(sums=[*sums, sums[-1].replace("Invoice total", "Net due")]))


def test_a_row_of_boxes_that_ends_in_the_documents_total_is_no_item():
    boxes = """Scadenze       Colli     Trasporto a cura     Totale documento
23/06/2026     22        Mittente             EUR 120,00
"""
    sums = "Imponibile        Imposta\n100,00            20,00\n\n"
    assert saved_sums(f"{TABLE.replace('.', ',')}{sums}{boxes}", "total", "tax_total") == ("120.00", "20.00")


def test_an_unlabelled_sum_under_the_tax_table_is_the_total():
    sums = """                       Rate       Base          VAT
                       20 %       £100.00    £20.00
                                            £120.00
"""
    assert saved_sums(TABLE + sums, "total", "tax_total") == ("120.00", "20.00")


def test_an_unlabelled_sum_that_restates_the_subtotal_is_the_total():
    assert saved("total", sums=("Subtotal|£100.00", "Adjustments|0", "|£100.00")) == "100.00"


def test_the_last_digits_of_a_card_are_no_sum():
    text = "^Harlow Quill Ltd\n14 Foundry Lane\n^Receipt\nDate: 17 March 2026\n\nTotal paid: $154.00\n"
    assert not analyse(f"{text}Payment method: Mastercard ending 2207").fields["total"].alternatives


def test_a_tax_that_exceeds_its_net_amount_is_not_saved():
    assert saved("tax_total", items="", sums=("Net|20.00", "VAT|100.00", "Total|£120.00")) == "empty"


def test_a_balance_from_before_the_bill_is_not_the_amount_due():
    boxes = "\nOutstanding balance     Current charges     Total amount payable\n"
    boxes += "£0.00                   £120.00             £120.00\n\n"
    assert saved("amount_due", items=boxes + ITEMS) == "120.00"


def test_an_included_tax_may_wrap_inside_its_brackets():
    foot = f"{'':40}Total   £100.00 (includes £16.67\n{'':48}VAT)\n"
    assert saved("tax_total", sums=["Subtotal|£100.00"], foot=foot) == "16.67"


def test_a_service_tax_in_a_row_of_boxes_is_part_of_the_price():
    text = "VALOR TOTAL DO SERVIÇO = R$ 2.480,00\n\nBase de Cálculo (R$)   Alíquota (%)   Valor do ISS (R$)\n"
    text += "2.480,00               2,90%          71,92\n"
    assert saved("total", items="", sums=[], foot=text) == "2480.00"


@pytest.mark.parametrize("first", ["Total", "Total amount", "Gross amount"])
def test_with_no_tax_the_net_amount_after_a_discount_is_the_total(first):
    rows = (first, "100.00"), ("Discount", "10.00"), ("Net amount", "90.00")
    assert saved_sums(TABLE + figures(*rows), "subtotal", "discount", "total") == ("100.00", "10.00", "90.00")


@pytest.mark.parametrize(
    "sums",
    [
        ["Total|£100.00", "Discount|10.00", "Zorblat|£90.00"],
        ["Total|£100.00", "Zorblat|10.00", "Net payable|£90.00"],
        [*SUMS, "Discount|7.00", "Net|£113.00"],
        [*SUMS, "Shipping|7.00", "Zorblat|£127.00"],
        [*SUMS, "Discount|7.00", "Shipping|3.00", "Zorblat|£116.00"],
        ["Amount|100.00", "Shipping|10.00", "Total|£110.00", "Round off|-0.40", "Total|£109.60"],
    ],
)
def test_a_total_that_the_sum_goes_on_from_is_not_saved(sums):
    analysis = invoice(sums=sums)
    assert reasons(analysis) or analysis.value("total") == sums[-1].partition("£")[2]


@pytest.mark.parametrize("step", ["Paid", "Deposit", "Gift card", "Zorblat"])
def test_what_settles_a_bill_leaves_its_total(step):
    assert saved("total", sums=[*SUMS, f"{step}|-7.00", "Balance due|£113.00"]) == "120.00"


@pytest.mark.parametrize("last", ["Total due", "Zorblat"])
def test_an_unknown_amount_after_the_whole_with_its_tax_may_be_an_old_debt(last):
    sums = ["Subtotal|100.00", "VAT 20%|20.00", "Zorbamount|120.00", "Quux from May|48.20", f"{last}|£168.20"]
    analysis = invoice(sums=sums, foot="\nPayment slip\nAmount     £168.20")
    assert reasons(analysis) or analysis.value("total") == "120.00"


@pytest.mark.parametrize("payment", ["Cheque 1182", "Zorblat 1182"])
def test_a_payment_under_strange_words_does_not_lower_the_total(payment):
    assert saved("total", sums=[*SUMS, f"{payment}|-30.00", "Total|£90.00"]) in (None, "120.00")


def test_the_total_is_not_taken_for_the_amount_due_where_arrears_follow():
    sums = [*SUMS[:2], "Invoice total|£120.00", "Arrears|33.00", "Total|£153.00"]
    assert saved("amount_due", sums=sums) in ("empty", "153.00")


@pytest.mark.parametrize("step", ["Retention 10%", "Zorblat 10%"])
def test_what_is_held_back_from_an_untaxed_total_does_not_lower_it(step):
    sums = ["Total excl. VAT|100.00", "Total zorbed|100.00", f"{step}|-10.00", "To pay|£90.00"]
    assert saved("total", sums=sums) in (None, "100.00")


def test_the_amount_payable_under_split_payment_is_not_the_total():
    foot = """\
esigibilità iva                          %IVA     Totale imponibile     Totale imposta
S (scissione dei pagamenti) art. 17-ter  10,00    100,00                10,00

Valuta     Totale documento
EUR        110,00

Modalità pagamento    Scadenze                     Importo
MP05 Bonifico         Data scadenza 16-04-2026     100,00
"""
    analysis = invoice(items=ITEMS.replace(".", ","), sums=[], foot=foot)
    assert reasons(analysis) or analysis.value("total") == "110.00"


def test_the_terms_beside_a_deduction_do_not_make_it_a_payment():
    foot = f"{'':30}Gross Total         £100.00\nPayment Terms 30 Days         Agency Zorblat       £15.00\n"
    analysis = invoice(sums=[], foot=foot + f"{'':30}Net Amount Due       £85.00\n")
    assert analysis.value("prepaid") is None
    assert reasons(analysis) or analysis.value("total") == "85.00"


def test_the_share_of_labour_is_no_rival_to_the_total():
    foot = "Zahlbar ohne Abzug bis zum 03.04.2026. Der Lohnanteil beträgt £59.00 netto."
    assert saved("total", foot=foot) == "120.00"
