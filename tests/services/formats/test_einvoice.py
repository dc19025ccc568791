import pytest

from services import checks, formats, reading
from services.domain.hints import Hints
from services.domain.policy import Policy
from services.errors import Refused
from tests.documents import Invoice, invoice_pdf
from tests.documents.einvoices import attach, cii_xml, korean_xml, ubl_xml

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
UBL_BODY = ubl_xml().partition(b"?>")[2]


def read(data):
    return reading.read(formats.extract(data, formats.admit(data, "invoice")), Hints())


def values(analysis):
    return {name: field.value for name, field in analysis.fields.items()}


def items(analysis):
    return [(item.description, item.quantity, item.unit_price, item.amount) for item in analysis.line_items]


def reasons(data):
    return [reason.code for reason in checks.check(read(data), Policy())]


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
}


@pytest.mark.parametrize("name", FILES)
def test_every_standard_gives_the_same_record(name):
    data, document_type = FILES[name]
    analysis = read(data)
    assert (analysis.document_type, values(analysis), items(analysis)) == (document_type, FIELDS, ITEMS)
    assert [(tax.rate, tax.base, tax.amount) for tax in analysis.tax_lines] == [("19", "100.00", "19.00")]
    assert reasons(data) == []


def test_a_value_has_its_path_as_evidence():
    total = read(ubl_xml()).fields["total"]
    assert (total.source, total.evidence.path) == ("xml", "/Invoice/LegalMonetaryTotal/TaxInclusiveAmount")


@pytest.mark.parametrize("encoding", ["utf-8", "cp949"])
def test_a_korean_invoice_has_the_date_of_writing_and_the_partys_own_id(encoding):
    assert values(read(korean_xml().decode().encode(encoding))) == {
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
    assert read(korean_xml(buyer_kind="02", buyer_tax_id="9001011234567")).value("buyer_tax_id") is None


def test_tax_stated_in_a_second_currency_is_passed_over():
    in_kronor = b"<TaxCurrencyCode>SEK</TaxCurrencyCode>"
    in_kronor += b'<cac:TaxTotal><TaxAmount currencyID="SEK">209</TaxAmount></cac:TaxTotal>'
    ubl = ubl_xml().replace(b"<cac:TaxTotal>", in_kronor + b"<cac:TaxTotal>")
    cii = cii_xml().replace(b"<TaxTotalAmount", b'<TaxTotalAmount currencyID="SEK">209</TaxTotalAmount><TaxTotalAmount')
    assert read(ubl).value("tax_total") == read(cii).value("tax_total") == "19.00"


def test_a_discount_on_the_whole_invoice_adds_up():
    data = ubl_xml(items=(("Toner", "1", "100.00"),)).replace(b"100.00</LineE", b"110.00</LineE")
    data = data.replace(b"<PayableAmount", b"<AllowanceTotalAmount>10</AllowanceTotalAmount><PayableAmount")
    assert (read(data).value("lines_total"), reasons(data)) == ("110.00", [])


def test_a_price_for_a_hundred_becomes_a_price_for_one():
    data = ubl_xml().replace(b"45.00</PriceAmount>", b"4500.00</PriceAmount><BaseQuantity>100</BaseQuantity>")
    assert items(read(data)) == ITEMS


def test_a_domestic_account_is_no_iban():
    analysis = read(ubl_xml(iban="5402-9681"))
    assert (analysis.value("iban"), analysis.value("bank_account")) == (None, "5402-9681")


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (ubl_xml(total="190.00"), "totals_mismatch"),
        (ubl_xml(date="2026-02-30"), "unreadable_einvoice"),
        (ubl_xml().replace(b">119.00<", b">119,00<"), "unreadable_einvoice"),
        (ubl_xml(code="999"), "low_confidence"),
        (attach(PDF, {"factur-x.xml": cii_xml()[:-30]}), "unreadable_einvoice"),
        (attach(PDF, {"factur-x.xml": cii_xml(), "b.xml": cii_xml(number="2")}), "multiple_documents"),
        (attach(PDF, {"factur-x.xml": cii_xml(items=(("Toner", "1", "900"),))}), "xml_mismatch"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_xml_that_cannot_be_trusted_goes_to_review(data, code):
    assert code in reasons(data)


def test_no_outside_entity_is_resolved(tmp_path):
    secret = tmp_path / "secret.dtd"
    secret.write_text('<!ENTITY leak "from outside">')
    body = UBL_BODY.replace(Invoice.vendor.encode(), b"&leak;")
    with pytest.raises(Refused, match="entities"):
        read(f'<!DOCTYPE x [<!ENTITY leak SYSTEM "{secret.as_uri()}">]>'.encode() + body)
    assert "from outside" not in read(f'<!DOCTYPE x SYSTEM "{secret.as_uri()}">'.encode() + body).model_dump_json()
