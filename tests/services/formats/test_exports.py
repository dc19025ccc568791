import pytest

from services import checks
from services.domain.policy import Policy
from tests.documents.office import csv_file, xlsx_file
from tests.services.formats.contents import analysis_of, content_of, seen_and_hidden

EXPORT = [
    ["InvoiceNumber", "invoice_date", "Supplier", "Currency", "Item", "Qty", "Unit Price", "Amount", "Invoice Total"],
    ["A-77", "2026-03-17", "Pellwick Trading", "EUR", "Toner", 2, 45.0, 90.0, 100.0],
    ["A-77", "2026-03-17", "Pellwick Trading", "EUR", "Paper", 4, 2.5, 10.0, 100.0],
]


@pytest.mark.parametrize("save", [csv_file, xlsx_file])
@pytest.mark.parametrize("rows", [EXPORT, [[*row[:4], row[-1]] for row in EXPORT[:2]]], ids=["items", "one row"])
def test_an_export_that_repeats_the_invoice_on_each_row_is_one_invoice(save, rows):
    analysis = analysis_of(save(rows))
    names = ("invoice_number", "issue_date", "vendor_name", "total")
    assert [analysis.value(name) for name in names] == ["A-77", "2026-03-17", "Pellwick Trading", "100.00"]
    assert analysis.fields["vendor_name"].evidence.cell.endswith("C2")
    assert len(analysis.line_items) == (2 if rows is EXPORT else 0)


@pytest.mark.parametrize("save", [csv_file, xlsx_file])
@pytest.mark.parametrize(
    ("title", "waits"), [("Quayside report", False), ("Details", False), ("Harlow Quill Ltd", True)]
)
def test_a_title_row_rivals_the_supplier_only_if_it_is_a_firm(save, title, waits):
    parties = [["Supplier", "Customer"], *[["Pellwick Trading Ltd", "Marrowgate Studios"]] * 2]
    rows = [[*row[:2], *names, *row[3:]] for row, names in zip(EXPORT, parties, strict=True)]
    analysis = analysis_of(save([[title], [], *rows]))
    assert analysis.value("vendor_name") == "Pellwick Trading Ltd"
    assert ("vendor_name" in {reason.field for reason in checks.check(analysis, Policy())}) == waits


def test_an_export_of_several_invoices_goes_to_review():
    content = content_of(csv_file([*EXPORT, ["A-78", *EXPORT[1][1:]]]))
    assert [finding.code for finding in content.findings] == ["multiple_documents"]


def lines_and_total(rows):
    analysis = analysis_of(csv_file(rows))
    assert not {"total", "line_items"} & {reason.field for reason in checks.check(analysis, Policy())}
    return [(item.description, item.quantity, item.unit_price) for item in analysis.line_items], analysis.value("total")


READ = [("Toner", "2", "45.00"), ("Paper", "4", "2.50")], "100.00"


def test_a_sum_of_the_repeated_total_is_not_the_total():
    assert lines_and_total([*EXPORT, ["Total", "", "", "", "", 6, 47.5, 100.0, 200.0]]) == READ


def test_the_details_may_stand_in_the_first_row_only():
    headings = [heading.replace("Unit Price", "Rate") for heading in EXPORT[0]]
    assert lines_and_total([headings, EXPORT[1], ["", "", "", "", *EXPORT[2][4:8]]]) == READ


def test_a_row_of_units_may_stand_under_the_headings():
    assert lines_and_total([EXPORT[0], ["", "", "", "", "", "pcs", "EUR", "EUR", "EUR"], *EXPORT[1:]]) == READ


def test_the_columns_may_come_in_any_order():
    rows = [[*EXPORT[0][:-1], "Total"], *EXPORT[1:]]
    assert lines_and_total([row[::-1] for row in rows]) == READ


def test_a_repeated_name_may_differ_in_its_spaces():
    rows = [*EXPORT[:2], [*EXPORT[2][:2], "Pellwick\xa0Trading ", *EXPORT[2][3:]]]
    assert analysis_of(csv_file(rows)).value("vendor_name") == "Pellwick Trading"


def test_a_row_whose_value_reads_like_a_heading_is_kept():
    rows = [["Supplier", "Value"], ["Invoice Number", "7731-B"], ["Total", 100.0]]
    assert seen_and_hidden(csv_file(rows))[0][:2] == ["Supplier", "Value"]


def test_names_and_values_may_have_a_heading():
    pairs = [["Invoice Number", "7731-B"], ["Invoice Date", "2026-03-17"], ["Total", 100.0]]
    assert analysis_of(csv_file([["Name", "Value"], *pairs])).values() == analysis_of(csv_file(pairs)).values()


@pytest.mark.parametrize(("prefix", "remark"), [("", ""), ("item_{}_", ""), ("item_{}_", "checked")])
def test_an_export_of_names_and_values_gives_its_items(prefix, remark):
    names = ("description", "quantity", "unit_price", "amount")
    items = [
        [prefix.format(number) + name, value, remark]
        for number, row in enumerate(EXPORT[1:], 1)
        for name, value in zip(names, row[4:8], strict=True)
    ]
    assert lines_and_total([*zip(EXPORT[0][:4], EXPORT[1][:4], strict=True), *items, ["total", 100.0]]) == READ
