"""Rows of cells saved in each Office format, and files packed into archives and mails."""

import csv
import datetime
import io
import mimetypes
import zipfile
from email.message import EmailMessage
from xml.sax.saxutils import escape

from tests.documents.invoices import Invoice

ODS_NAMES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
)


def invoice_rows(**changes):
    """Takes any field of `Invoice`."""
    invoice = Invoice(**changes)
    return [
        [invoice.vendor],
        [invoice.address],
        [f"VAT number: {invoice.tax_id}"],
        [invoice.title.upper()],
        ["Bill to", invoice.buyer],
        [f"{invoice.title} number", invoice.number],
        [f"{invoice.title} date", datetime.date.fromisoformat(invoice.date)],
        ["Currency", invoice.currency],
        [],
        ["Description", "Quantity", "Unit price", "Amount"],
        *[[text, int(count), float(price), float(amount)] for text, count, price, amount in invoice.lines],
        *[["", "", label, float(amount)] for label, amount in invoice.sums],
        ["IBAN", invoice.iban],
    ]


def xlsx_file(rows, change=None):
    """`change(workbook, sheet)` may add whatever XlsxWriter can."""
    import xlsxwriter

    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True, "default_date_format": "dd/mm/yy"}) as workbook:
        sheet, cents = workbook.add_worksheet("Invoice"), workbook.add_format({"num_format": "#,##0.00"})
        for row, column, value in _cells(rows):
            sheet.write(row, column, value, cents if isinstance(value, float) else None)
        if change:
            change(workbook, sheet)
    return buffer.getvalue()


def xls_file(rows, change=None):
    import xlwt

    workbook, buffer = xlwt.Workbook(), io.BytesIO()
    sheet = workbook.add_sheet("Invoice")
    styles = {float: xlwt.easyxf(num_format_str="#,##0.00"), datetime.date: xlwt.easyxf(num_format_str="D/M/YY")}
    for row, column, value in _cells(rows):
        sheet.write(row, column, value, styles.get(type(value), xlwt.Style.default_style))
    if change:
        change(workbook, sheet)
    workbook.save(buffer)
    return buffer.getvalue()


def ods_file(rows, more_xml=""):
    def cell(value):
        kind = f' office:value-type="date" office:date-value="{value}"' if isinstance(value, datetime.date) else ""
        kind = f' office:value-type="float" office:value="{value}"' if isinstance(value, int | float) else kind
        return f"<table:table-cell{kind}><text:p>{escape(_shown(value))}</text:p></table:table-cell>"

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows) + more_xml
    content = (
        f"<office:document-content {ODS_NAMES}><office:body><office:spreadsheet>"
        f'<table:table table:name="Invoice">{body}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    return zip_file({"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": content})


def csv_file(rows, *, delimiter=",", encoding="utf-8"):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows([map(_shown, row) for row in rows])
    return buffer.getvalue().encode(encoding)


def text_file(rows):
    return "\n".join("".join(f"{_shown(value):20}" for value in row).rstrip() for row in rows).encode()


def docx_file(rows, change=None):
    """Rows of four cells make a table, and the others paragraphs."""
    import docx

    document, buffer, table = docx.Document(), io.BytesIO(), None
    for row in rows:
        if len(row) == 4:
            table = table or document.add_table(0, 4)
            for cell, value in zip(table.add_row().cells, row, strict=True):
                cell.text = _shown(value)
        else:
            document.add_paragraph(":\t".join(map(_shown, row)))
    if change:
        change(document)
    document.save(buffer)
    return buffer.getvalue()


def zip_file(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def mail_file(files, *, disposition="attachment"):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "billing@vendor.example", "ap@buyer.example", "Invoice"
    message.set_content("Please find our invoice attached.")
    for name, data in files.items():
        kind = "application/octet-stream" if name.endswith(".eml") else mimetypes.guess_type(name)[0]
        maintype, subtype = (kind or "application/octet-stream").split("/")
        message.add_attachment(data, maintype, subtype, filename=name, disposition=disposition)
    if files:
        message.set_boundary(f"part-{sum(map(len, files.values()))}")
    return message.as_bytes()


def _cells(rows):
    return [(row, column, value) for row, line in enumerate(rows) for column, value in enumerate(line) if value != ""]


def _shown(value):
    return f"{value:.2f}" if isinstance(value, float) else str(value)
