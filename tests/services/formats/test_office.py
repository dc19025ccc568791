import re
import zipfile
from io import BytesIO

import pytest
import xlwt

from services.formats import media
from services.formats.sheets.cells import Cell, last_column
from services.formats.sheets.display import show
from services.formats.sheets.references import shift
from tests.documents import Invoice
from tests.documents.office import csv_file, docx_file, invoice_rows, ods_file, text_file, xls_file, xlsx_file, zip_file
from tests.services.formats.contents import analysis_of, content_of, reasons_of, seen_and_hidden

ROWS = invoice_rows()


def parts_of(package):
    archive = zipfile.ZipFile(BytesIO(package))
    return {name: archive.read(name) for name in archive.namelist()}


def with_sheet_xml(workbook, pattern, replacement):
    parts = parts_of(workbook)
    parts["xl/worksheets/sheet1.xml"] = re.sub(pattern, replacement, parts["xl/worksheets/sheet1.xml"])
    return zip_file(parts)


@pytest.mark.parametrize("save", [xlsx_file, xls_file, ods_file, csv_file, docx_file, text_file])
def test_an_invoice_reads_the_same_in_every_format(save):
    data = save(ROWS)
    analysis = analysis_of(data)
    expected = {
        "invoice_number": Invoice.number,
        "issue_date": Invoice.date,
        "vendor_name": Invoice.vendor,
        "currency": "EUR",
        "total": "119.00",
        "iban": Invoice.iban,
    }
    assert {name: analysis.value(name) for name in expected} == expected
    assert [item.amount for item in analysis.line_items] == ["90.00", "10.00"]
    assert reasons_of(data) == []


def test_a_text_box_on_a_sheet_is_read():
    data = xlsx_file([[], ["cell"]], lambda _, sheet: sheet.insert_textbox("A1", "Letterhead"))
    assert seen_and_hidden(data)[0] == ["Letterhead", "cell"]


def test_a_word_knows_its_cell():
    words = content_of(xlsx_file(ROWS)).pages[0].words
    assert next(word.cell for word in words if word.text == "119.00") == "Invoice!D15"


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (1234.5, "#,##0.00", "1234.50"),
        (2676.205, "0.00", "2676.21"),
        (0.1 + 0.2, "General", "0.3"),
        (1.234, "General", "1.2340"),
        (-45, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\)', "$ -45.00"),
        (0, '#,##0;-#,##0;"-"', ""),
        (99, "#,##0.00\\ [$€-407]", "99.00 €"),
        (693000, '#,##0"원"', "693000원"),
        (0.19, "0%", "19%"),
        (42, '"INV-"0000', "INV-0042"),
        (2148740937, "000\\-00\\-00000", "214-87-40937"),
        (46098, "[$-409]mmmm\\ d\\,\\ yyyy;@", "2026-03-17"),
        (46098, 'yyyy"년" m"월" d"일"', "2026-03-17"),
        (46082, "mm/yyyy", "03/2026"),
        (46082, "mmm\\-yy", "03/2026"),
        (0.5, "h:mm", "12:00"),
        ("한울타리", '@" 귀하"', "한울타리 귀하"),
    ],
)
def test_a_number_format_shows_as_on_the_screen_but_beyond_doubt(value, number_format, text):
    cell = Cell(0, 0, value=value, number_format=number_format)
    show(cell)
    assert (cell.text, cell.hidden) == (text, False)


def test_what_a_workbook_hides_is_kept_apart():
    def hide(workbook, sheet):
        sheet.set_row(1, None, None, {"hidden": True})
        sheet.set_column(1, 1, None, None, {"hidden": True})
        sheet.write("A3", "white", workbook.add_format({"font_color": "#FFFFFF"}))
        sheet.write("A4", 7, workbook.add_format({"num_format": ";;;"}))
        sheet.write("A5", "heading", workbook.add_format({"font_color": "#FFFFFF", "bg_color": "#000080"}))
        workbook.add_worksheet("Other").write("A1", "sheet")
        workbook.get_worksheet_by_name("Other").hide()

    seen, hidden = seen_and_hidden(xlsx_file([["shown", "column"], ["row"]], hide))
    assert (seen, hidden) == (["shown", "heading"], ["column", "row", "white", "7", "sheet"])


def test_what_is_struck_out_is_left_out():
    def strike(workbook, sheet):
        struck = workbook.add_format({"font_strikeout": True})
        sheet.write("A1", "old", struck)
        sheet.write_rich_string("B1", struck, "old", "new")

    def strike_in_xls(_, sheet):
        sheet.write(0, 0, "old", xlwt.easyxf("font: struck_out on"))

    style = '<style name="s"><text-properties text-line-through-style="solid"/></style>'
    whole = '<table-cell style-name="s"><p>old</p></table-cell>'
    row = f'<table-row>{whole}<table-cell><p><span style-name="s">old</span>new</p></table-cell></table-row>'
    for data in (xlsx_file([], strike), xls_file([["", "new"]], strike_in_xls), ods_file([], style + row)):
        assert seen_and_hidden(data) == (["new"], [])


def test_hidden_rows_are_kept_apart_in_the_other_workbooks_too():
    cell = "<table:table-cell><text:p>row</text:p></table:table-cell>"
    row = f'<table:table-row table:visibility="collapse">{cell}</table:table-row>'
    old = xls_file([["shown"], ["row"]], lambda _, sheet: setattr(sheet.row(1), "hidden", True))
    assert seen_and_hidden(old) == seen_and_hidden(ods_file([["shown"]], row)) == (["shown"], ["row"])


@pytest.mark.parametrize("cached", [b"", b"<v>0</v>"])
def test_formulas_without_a_saved_value_are_calculated(cached):
    rows = [
        [2, 45.0, "=A1*B1"],
        ["=ROUND(SUM(C1:C1)*1.19,2)", "=TODAY()", "=1/0", "=D2", "=SUM((", "=[1]Other!A1", "=Unknown"],
    ]
    assert seen_and_hidden(with_sheet_xml(xlsx_file(rows), rb"<v>0</v>", cached))[0] == ["2", "45.00", "90", "107.1"]


def test_a_shared_formula_moves_its_relative_references():
    assert shift('IF(A1="B2",$C$3,LOG10(D$4))', 2, 1) == 'IF(B3="B2",$C$3,LOG10(E$4))'


def test_a_stray_cell_in_the_far_corner_costs_nothing():
    (page,) = content_of(xlsx_file([["near"]], lambda _, sheet: sheet.write("XFD1048576", "far"))).pages
    assert ([word.cell for word in page.words], page.height) == (["Invoice!A1", "Invoice!XFD1048576"], 842)


def test_formulas_may_use_names_and_tables():
    def add(workbook, sheet):
        workbook.define_name("TaxRate", "=Invoice!$D$1")
        amount = {"header": "Amount", "formula": "=Items[[#This Row],[Item '#]]*2", "total_function": "sum"}
        columns = [{"header": "Item #"}, amount]
        sheet.add_table("A2:B5", {"name": "Items", "data": [[3], [4]], "columns": columns, "total_row": True})

    rows = [["=SUM(Items[Amount])*TaxRate", "=Items[[#Totals],[Amount]]", '="TaxRate"', 0.5]]
    assert seen_and_hidden(xlsx_file(rows, add))[0][:3] == ["7", "14", "TaxRate"]


def test_the_printed_header_and_footer_are_read_without_their_codes_or_the_templates_maker():
    def add(_, sheet):
        sheet.set_header('&R&"Arial,Bold"&16&KFF0000Quill && Sons')
        sheet.set_footer("&L&8IBAN&CPrinted &D&RTemplate © Maker LLC")

    assert seen_and_hidden(xlsx_file([["cell"]], add))[0] == ["Quill", "&", "Sons", "cell", "IBAN", "Printed"]


def test_an_ods_shows_its_footer_and_text_boxes():
    box = "<table:frame><table:text-box><text:p>box</text:p></table:text-box></table:frame>"
    data = ods_file([["cell"]], f"<table:table-row><table:table-cell>{box}</table:table-cell></table:table-row>")
    content = parts_of(data)["content.xml"].decode()
    content = content.replace("<office:body>", '<style name="t" master-page-name="page"/><office:body>')
    footer = "<footer><region-left><p>footer <date>2001-01-01</date></p></region-left></footer>"
    parts = {
        "mimetype": media.ODS,
        "content.xml": content.replace("table:name=", 'table:style-name="t" table:name='),
        "styles.xml": f'<styles><master-page name="page">{footer}</master-page></styles>',
    }
    assert seen_and_hidden(zip_file(parts))[0] == ["cell", "box", "footer"]


@pytest.mark.parametrize(
    ("number_format", "text"), [('"£"#,##0.00', "£45.00"), ('"$"#,##0.00_);("$"#,##0.00)', "45.00")]
)
def test_an_xls_shows_a_currency_sign_only_if_the_file_stores_it(number_format, text):
    data = xls_file([], lambda _, sheet: sheet.write(0, 0, 45, xlwt.easyxf(num_format_str=number_format)))
    assert seen_and_hidden(data)[0] == [text]


@pytest.mark.parametrize(("beside", "hidden"), [("Instructions", ["Instructions"]), (119.0, [])])
def test_text_beside_the_print_area_is_a_note_but_a_figure_is_not(beside, hidden):
    data = xlsx_file([["a", "b", beside], ["c", "d"]], lambda _, sheet: sheet.print_area("A1:B2"))
    assert seen_and_hidden(data)[1] == hidden


@pytest.mark.parametrize(
    ("ranges", "column"),
    [
        ("'No. 1'!$A$1:$F$46", 5),
        ("Invoice!$A$1:$B$9,Invoice!$A:$AA", 26),
        ("Invoice.A1:Invoice.C9", 2),
        ("Invoice!$1:$9", None),
        ("OFFSET(Invoice!$A$1:$B$2,0,0,9,9)", None),
    ],
)
def test_a_print_area_gives_its_last_column(ranges, column):
    assert last_column(ranges) == column


@pytest.mark.parametrize(
    ("name", "rows", "pages"),
    [
        ("Customers", [["Company", "Phone"], ["Oakhurst Nursery Ltd", "555 0101"]], 1),
        ("Packing list", [["Invoice number", Invoice.number], ["Total", 3755.0]], 1),
        ("More", [["Grand total", 219.0]], 2),
        ("April", invoice_rows(number="INV-2042"), 2),
    ],
)
def test_a_further_sheet_counts_if_it_bears_on_what_is_paid(name, rows, pages):
    def add(workbook, _):
        sheet = workbook.add_worksheet(name)
        for row, values in enumerate(rows):
            sheet.write_row(row, 0, values)

    assert len(content_of(xlsx_file(ROWS, add)).pages) == pages
