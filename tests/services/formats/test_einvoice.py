import re

import pytest

from services.errors import Refused
from tests.documents import Invoice, invoice_pdf
from tests.documents.einvoices import attach, cii_xml, korean_xml, ubl_xml
from tests.services.formats.contents import analysis_of, reasons_of

PDF = invoice_pdf()
FIELDS = {
    "invoice_number": Invoice.number,
    "issue_date": Invoice.date,
    "vendor_name": Invoice.vendor,
    "vendor_tax_id": Invoice.tax_id,
    "buyer_name": Invoice.buyer,
    "currency": "EUR",
    "subtotal": "100.00",
    "tax_total": "19.00",
    "total": "119.00",
    "amount_due": "119.00",
    "iban": Invoice.iban,
}
ITEMS = [("Toner cartridge", "2", "45.00", "90.00"), ("Copy paper A4", "4", "2.50", "10.00")]
RETURNED = tuple((text, f"-{count}", price) for text, count, price in Invoice.items)
UBL, CII = ubl_xml(), cii_xml()
UBL_BODY = UBL.partition(b"?>")[2]


def values(analysis):
    return {name: field.value for name, field in analysis.fields.items()}


def items(analysis):
    return [(item.description, item.quantity, item.unit_price, item.amount) for item in analysis.line_items]


def changed(data, *swaps):
    text = data.decode()
    for old, new in swaps:
        assert old in text
        text = text.replace(old, new)
    return text.encode()


def isdoc_xml(kind="1"):
    """ISDOC is close enough to UBL to be made from it."""
    return changed(
        UBL,
        ("<InvoiceTypeCode>380</InvoiceTypeCode>", f"<DocumentType>{kind}</DocumentType>"),
        ("DocumentCurrencyCode", "LocalCurrencyCode"),
        (' currencyID="EUR"', ""),
        ("<ID>VAT</ID>", "VAT"),
        ("PartyLegalEntity", "PartyName"),
        ("RegistrationName", "Name"),
        ("<cac:PayeeFinancialAccount><ID>", "<Payment><Details><IBAN>"),
        ("</ID></cac:PayeeFinancialAccount>", "</IBAN></Details></Payment>"),
        ("TaxSubtotal", "TaxSubTotal"),
        ("<cac:InvoiceLine>", "<InvoiceLines><InvoiceLine>"),
        ("</cac:InvoiceLine>", "</InvoiceLine></InvoiceLines>"),
        ("<cac:Item><Name>", "<Item><Description>"),
        ("</Name></cac:Item>", "</Description></Item>"),
        ("<cac:Price><PriceAmount>", "<UnitPrice>"),
        ("</PriceAmount></cac:Price>", "</UnitPrice>"),
    )


ORDER = cii_xml(code="220", number="PO-1")
FILES = {
    "UBL": (ubl_xml(), "invoice"),
    "UBL in an envelope": (
        b"<StandardBusinessDocument xmlns='urn:x'>" + UBL_BODY + b"</StandardBusinessDocument>",
        "invoice",
    ),
    "UBL saved again as UTF-16": (("\n" + ubl_xml().decode()).encode("utf-16"), "invoice"),
    "UBL credit note": (ubl_xml(root="CreditNote", code="381"), "credit_note"),
    "UBL with negative amounts": (ubl_xml(items=RETURNED), "credit_note"),
    "CII": (cii_xml(), "invoice"),
    "CII credit note": (cii_xml(code="381"), "credit_note"),
    "CII credit note with negative amounts": (cii_xml(code="381", items=RETURNED), "credit_note"),
    "CII pro forma": (cii_xml(code="325"), "quote"),
    "Factur-X": (attach(PDF, {"terms.xml": b"<terms/>", "factur-x.xml": cii_xml()}), "invoice"),
    "ZUGFeRD 1": (attach(PDF, {"ZUGFeRD-invoice.xml": cii_xml(zugferd_1=True)}), "invoice"),
    "Factur-X that encloses its order": (attach(PDF, {"order-x.xml": ORDER, "factur-x.xml": CII}), "invoice"),
    "ISDOC in a PDF": (attach(PDF, {"invoice.isdoc": isdoc_xml()}), "invoice"),
    "ISDOC credit note": (isdoc_xml("2"), "credit_note"),
}


@pytest.mark.parametrize("name", FILES)
def test_every_standard_gives_the_same_record(name):
    data, document_type = FILES[name]
    analysis = analysis_of(data)
    assert (analysis.document_type, values(analysis), items(analysis)) == (document_type, FIELDS, ITEMS)
    assert [(tax.rate, tax.base, tax.amount) for tax in analysis.tax_lines] == [("19", "100.00", "19.00")]
    assert reasons_of(data) == []


def test_an_enclosed_order_does_not_stand_for_the_invoice_on_the_page():
    analysis = analysis_of(attach(PDF, {"order.xml": ORDER}))
    assert (analysis.document_type, analysis.value("invoice_number")) == ("invoice", Invoice.number)


def test_an_isdoc_in_a_foreign_currency_gives_the_amounts_in_that_currency():
    both = re.sub(rb"<(\w+Amount)>([^<]+)</\w+>", rb"<\1>7</\1><\1Curr>\2</\1Curr>", isdoc_xml())
    data = changed(
        both, (">EUR</LocalCurrencyCode>", ">CZK</LocalCurrencyCode><ForeignCurrencyCode>EUR</ForeignCurrencyCode>")
    )
    assert (values(analysis_of(data)), reasons_of(data)) == (FIELDS, [])
    assert [(item.unit_price, item.amount) for item in analysis_of(data).line_items] == [
        (None, "90.00"),
        (None, "10.00"),
    ]


def test_a_value_has_its_path_as_evidence():
    total = analysis_of(ubl_xml()).fields["total"]
    assert (total.source, total.evidence.path) == ("xml", "/Invoice/LegalMonetaryTotal/TaxInclusiveAmount")


@pytest.mark.parametrize("encoding", ["utf-8", "cp949"])
def test_a_korean_invoice_has_the_date_of_writing_and_the_partys_own_id(encoding):
    assert values(analysis_of(korean_xml().decode().encode(encoding))) == {
        "invoice_number": "20260317410000277c30a915",
        "issue_date": "2026-03-17",
        "vendor_name": "(주)가온누리상사",
        "vendor_tax_id": "214-87-40937",
        "buyer_name": "한울타리 주식회사",
        "buyer_tax_id": "305-81-62744",
        "currency": "KRW",
        "subtotal": "630000",
        "tax_total": "63000",
        "total": "693000",
    }


def test_a_private_buyers_resident_number_is_not_kept():
    assert analysis_of(korean_xml(buyer_kind="02", buyer_tax_id="9001011234567")).value("buyer_tax_id") is None


def before(tag, xml):
    return f"<{tag}", f"{xml}<{tag}"


def due(amount):
    return "119.00</PayableAmount>", f"{amount}</PayableAmount>"


def cii_due(amount):
    return "119.00</DuePayable", f"{amount}</DuePayable"


KRONOR = '<cac:TaxTotal><TaxAmount currencyID="SEK">209</TaxAmount></cac:TaxTotal>'
GROUP = """<IncludedSupplyChainTradeLineItem>
    <AssociatedDocumentLineDocument><LineStatusReasonCode>GROUP</LineStatusReasonCode></AssociatedDocumentLineDocument>
    <Settlement><Sum><LineTotalAmount>100.00</LineTotalAmount></Sum></Settlement></IncludedSupplyChainTradeLineItem>"""
VARIANTS = {
    "UBL, prepaid and rounded": (
        changed(
            UBL,
            before("PayableAmount", "<PrepaidAmount>50.30</PrepaidAmount>"),
            before("PayableAmount", "<PayableRoundingAmount>0.30</PayableRoundingAmount>"),
            due("69.00"),
        ),
        {"prepaid": "50.30", "rounding": "0.30", "amount_due": "69.00"},
    ),
    "CII, prepaid in full": (
        changed(CII, before("DuePayable", "<TotalPrepaidAmount>119.00</TotalPrepaidAmount>"), cii_due("0.00")),
        {"prepaid": "119.00", "amount_due": "0.00"},
    ),
    "UBL, tax in a second currency": (
        changed(UBL, before("cac:TaxTotal>", f"<TaxCurrencyCode>SEK</TaxCurrencyCode>{KRONOR}")),
        {},
    ),
    "UBL, tax in a second currency that is not announced": (changed(UBL, before("cac:TaxTotal>", KRONOR)), {}),
    "CII, tax in a second currency": (
        changed(CII, before("TaxTotalAmount", '<TaxTotalAmount currencyID="SEK">209</TaxTotalAmount>')),
        {},
    ),
    "UBL, tax withheld": (
        changed(
            UBL,
            before("cac:Legal", "<cac:WithholdingTaxTotal><TaxAmount>15.00</TaxAmount></cac:WithholdingTaxTotal>"),
            due("104.00"),
        ),
        {"withheld": "15.00", "amount_due": "104.00"},
    ),
    "UBL 2.0, with the least": (
        changed(
            UBL,
            ("<DocumentCurrencyCode>EUR</DocumentCurrencyCode>", ""),
            ("<TaxExclusiveAmount>100.00</TaxExclusiveAmount>", ""),
            ("<TaxInclusiveAmount>119.00</TaxInclusiveAmount>", ""),
            (">380<", ">SalesInvoice<"),
        ),
        {},
    ),
    "OIOUBL, where the tax stands for the net amount": (
        changed(
            UBL,
            before("IssueDate", "<CustomizationID>OIOUBL-2.02</CustomizationID>"),
            ("100.00</TaxExclusive", "19.00</TaxExclusive"),
        ),
        {},
    ),
    "UBL, a tax status and no tax id": (
        changed(UBL, (Invoice.tax_id, "Approved for F-tax"), (">VAT<", ">TAX<")),
        {"vendor_tax_id": None},
    ),
    "UBL, sub-lines": (
        changed(
            UBL,
            before(
                "cac:Item>", "<cac:SubInvoiceLine><LineExtensionAmount>5</LineExtensionAmount></cac:SubInvoiceLine>"
            ),
        ),
        {},
    ),
    "CII, a line that groups the others": (changed(CII, before("ApplicableHeaderTradeAgreement", GROUP)), {}),
    "UBL, a factor as payee": (
        changed(
            UBL,
            before(
                "cac:PaymentMeans",
                "<cac:PayeeParty><cac:PartyName><Name>Factor</Name></cac:PartyName></cac:PayeeParty>",
            ),
        ),
        {},
    ),
    "CII, a factor as payee": (
        changed(CII, before("ApplicableTradeTax", "<PayeeTradeParty><Name>Factor</Name></PayeeTradeParty>")),
        {},
    ),
    "CII, a gross price for a hundred": (
        changed(
            CII,
            ("NetPriceProduct", "GrossPriceProduct"),
            ("45.00</ChargeAmount>", "4500.00</ChargeAmount><BasisQuantity>100</BasisQuantity>"),
        ),
        {},
    ),
    "ZUGFeRD 1, release candidate": (
        changed(cii_xml(zugferd_1=True), ("rsm:CrossIndustryDocument", "rsm:Invoice")),
        {},
    ),
    "UBL, fillers for a tax id and an account": (
        ubl_xml(tax_id="N/A", iban="NOTPROVIDED"),
        {"vendor_tax_id": None, "iban": None},
    ),
    "UBL, a filler for the order": (
        changed(UBL, before("IssueDate", "<OrderReference><ID>n/a</ID></OrderReference>")),
        {},
    ),
    "UBL, an IBAN as it is printed": (ubl_xml(iban=f"IBAN {Invoice.iban[:4]}-{Invoice.iban[4:]}"), {}),
    "UBL, a date with its time zone": (changed(UBL, ("</IssueDate>", "+02:00</IssueDate>")), {}),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_variant_changes_only_the_fields_that_it_should(name):
    data, changes = VARIANTS[name]
    analysis = analysis_of(data)
    assert values(analysis) == {field: value for field, value in (FIELDS | changes).items() if value}
    assert (analysis.document_type, items(analysis), reasons_of(data)) == ("invoice", ITEMS, [])


@pytest.mark.parametrize(
    ("data", "field"),
    [
        (changed(UBL, before("PayableAmount", "<AllowanceTotalAmount>10</AllowanceTotalAmount>")), "LineExtension"),
        (
            changed(UBL, before("cac:TaxTotal>", "<AllowanceCharge><Amount>10</Amount></AllowanceCharge>")),
            "LineExtension",
        ),
        (changed(CII, before("ApplicableTradeTax", "<Charge><ActualAmount>10</ActualAmount></Charge>")), "LineTotal"),
    ],
    ids=["UBL with its sum", "UBL without", "CII without"],
)
def test_a_discount_on_the_whole_invoice_adds_up(data, field):
    data = changed(data, (f">90.00</{field}", f">100.0</{field}"), (f">100.00</{field}", f">110.00</{field}"))
    assert (analysis_of(data).value("lines_total"), reasons_of(data)) == ("110.00", [])


@pytest.mark.parametrize(
    ("declared", "encoding", "vendor"),
    [
        ("ISO-8859-2", "iso8859-2", "Šťastný a Žák"),
        ("ISO-8859-1", "cp1252", "Åkerö – Bygg"),
        ("ISO-8859-1", "utf-8", "Åkerö Bygg"),
    ],
)
def test_the_declaration_settles_the_code_page_but_not_against_unicode(declared, encoding, vendor):
    data = ubl_xml(vendor=vendor).decode().replace("UTF-8", declared).encode(encoding)
    assert analysis_of(data).value("vendor_name") == vendor


def test_an_amended_korean_invoice_that_takes_money_back_is_a_credit_note():
    unused_row = "<TaxInvoiceTradeLineItem><InvoiceAmount>0</InvoiceAmount></TaxInvoiceTradeLineItem>"
    data = changed(korean_xml(), ("</TaxInvoice>", f"{unused_row}</TaxInvoice>"))
    analysis = analysis_of(re.sub(rb"(Amount>)([1-9])", rb"\1-\2", data))
    assert (analysis.document_type, values(analysis)) == ("credit_note", values(analysis_of(korean_xml())))
    assert items(analysis) == items(analysis_of(korean_xml()))


def test_a_price_for_a_hundred_becomes_a_price_for_one():
    data = ubl_xml().replace(b"45.00</PriceAmount>", b"4500.00</PriceAmount><BaseQuantity>100</BaseQuantity>")
    assert items(analysis_of(data)) == ITEMS


def test_a_domestic_account_is_no_iban():
    analysis = analysis_of(ubl_xml(iban="5402-9681"))
    assert (analysis.value("iban"), analysis.value("bank_account")) == (None, "5402-9681")


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (ubl_xml(total="190.00"), "totals_mismatch"),
        (ubl_xml(date="2026-02-30"), "unreadable_einvoice"),
        (ubl_xml().replace(b">119.00<", b">119,00<"), "unreadable_einvoice"),
        (changed(UBL, due("1190.00")), "totals_mismatch"),
        (ubl_xml(date="0001-01-01"), "unreadable_einvoice"),
        (cii_xml(currency="978"), "unreadable_einvoice"),
        (changed(UBL, ('currencyID="EUR"', 'currencyID="USD"')), "unreadable_einvoice"),
        (isdoc_xml("5"), "low_confidence"),
        (ubl_xml(code="999"), "low_confidence"),
        (attach(PDF, {"factur-x.xml": cii_xml()[:-30]}), "unreadable_einvoice"),
        (attach(PDF, {"factur-x.xml": cii_xml(), "b.xml": cii_xml(number="2")}), "multiple_documents"),
        (attach(PDF, {"factur-x.xml": cii_xml(items=(("Toner", "1", "900"),))}), "xml_mismatch"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_xml_that_cannot_be_trusted_goes_to_review(data, code):
    assert code in reasons_of(data)


def test_no_outside_entity_is_resolved(tmp_path):
    secret = tmp_path / "secret.dtd"
    secret.write_text('<!ENTITY leak "from outside">')
    body = UBL_BODY.replace(Invoice.vendor.encode(), b"&leak;")
    with pytest.raises(Refused, match="entities"):
        analysis_of(f'<!DOCTYPE x [<!ENTITY leak SYSTEM "{secret.as_uri()}">]>'.encode() + body)
    assert (
        "from outside" not in analysis_of(f'<!DOCTYPE x SYSTEM "{secret.as_uri()}">'.encode() + body).model_dump_json()
    )
