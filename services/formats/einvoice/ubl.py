"""OASIS UBL 2, as in Peppol and XRechnung. Orders, quotations and reminders are known, so that they are not paid."""

from services.formats.einvoice.syntax import Syntax

SELLER = "(AccountingSupplierParty|SellerSupplierParty[not(../AccountingSupplierParty)]|DespatchSupplierParty)/Party"
BUYER = "(AccountingCustomerParty|BuyerCustomerParty[not(../AccountingCustomerParty)]|DeliveryCustomerParty)/Party"
SUMS = "(LegalMonetaryTotal|RequestedMonetaryTotal|AnticipatedMonetaryTotal|QuotedMonetaryTotal)"
OWN_CURRENCY = "[TaxAmount/@currencyID = (../DocumentCurrencyCode|../*/PayableAmount/@currencyID)]"
TAXES = f"(TaxTotal{OWN_CURRENCY}|TaxTotal[not(../TaxTotal{OWN_CURRENCY} or ../TaxCurrencyCode)])"
"""Tax may be stated twice: in the invoice's currency, and in the one that it is paid in."""
NET = "TaxExclusiveAmount[not(starts-with(../../CustomizationID, 'OIOUBL-2'))]"
"""The Danish OIOUBL 2 puts the tax itself there."""
ADJUSTED = "ChargeTotalAmount != 0 or AllowanceTotalAmount != 0 or ../AllowanceCharge/Amount != 0"
HAS_A_DIGIT = "[translate(., '0123456789', '') != .]"
"""Swedish sellers put a sentence on their tax status where a second tax id would stand."""


def _name(party: str) -> tuple[str, ...]:
    return (
        f"{party}/PartyLegalEntity/RegistrationName",
        f"{party}/PartyName/Name",
        f"{party}/PartyTaxScheme/RegistrationName",
    )


def _tax_id(party: str) -> tuple[str, ...]:
    return f"{party}/PartyTaxScheme[TaxScheme/ID='VAT']/CompanyID", f"{party}/PartyTaxScheme/CompanyID{HAS_A_DIGIT}"


SYNTAX = Syntax(
    roots={
        "Invoice": "invoice",
        "SelfBilledInvoice": "invoice",
        "FreightInvoice": "invoice",
        "DebitNote": "invoice",
        "CreditNote": "credit_note",
        "SelfBilledCreditNote": "credit_note",
        "Order": "purchase_order",
        "Quotation": "quote",
        "DespatchAdvice": "delivery_note",
        "Statement": "statement",
        "Reminder": "statement",
    },
    sign=f"({SELLER}|LegalMonetaryTotal)[not(ancestor::Invoice/LocalCurrencyCode)]",
    type_code=("InvoiceTypeCode",),
    fields={
        "invoice_number": ("ID",),
        "issue_date": ("IssueDate",),
        "due_date": ("DueDate", "PaymentMeans/PaymentDueDate", "PaymentTerms/PaymentDueDate"),
        "vendor_name": _name(SELLER),
        "vendor_tax_id": _tax_id(SELLER),
        "buyer_name": _name(BUYER),
        "buyer_tax_id": _tax_id(BUYER),
        "order_number": ("OrderReference/ID",),
        "currency": ("DocumentCurrencyCode", f"{SUMS}/PayableAmount/@currencyID"),
        "subtotal": (f"{SUMS}/{NET}", f"{SUMS}/LineExtensionAmount"),
        "lines_total": (f"{SUMS}[{NET}][{ADJUSTED}]/LineExtensionAmount",),
        "charges": (f"{SUMS}[not({NET})]/ChargeTotalAmount[. != 0]",),
        "discount": (f"{SUMS}[not({NET})]/AllowanceTotalAmount[. != 0]",),
        "tax_total": (f"{TAXES}/TaxAmount",),
        "total": (f"{SUMS}/TaxInclusiveAmount", f"{SUMS}[not(PrepaidAmount != 0)]/PayableAmount"),
        "withheld": ("WithholdingTaxTotal/TaxAmount[. != 0]",),
        "prepaid": (f"{SUMS}/PrepaidAmount[. != 0]",),
        "rounding": (f"{SUMS}/PayableRoundingAmount[. != 0]",),
        "amount_due": (f"{SUMS}/PayableAmount",),
        "account": ("PaymentMeans/PayeeFinancialAccount/ID",),
    },
    lines="InvoiceLine|CreditNoteLine|DebitNoteLine|OrderLine/LineItem|QuotationLine/LineItem|DespatchLine",
    line_fields={
        "description": ("Item/Name", "Item/Description", "Note"),
        "quantity": ("InvoicedQuantity|CreditedQuantity|DebitedQuantity|Quantity|DeliveredQuantity",),
        "unit_price": ("Price/PriceAmount",),
        "price_per": ("Price/BaseQuantity",),
        "amount": ("LineExtensionAmount",),
        "tax_rate": ("Item/ClassifiedTaxCategory/Percent", "TaxTotal/TaxSubtotal/TaxCategory/Percent"),
    },
    currency_of_total=(f"{SUMS}/PayableAmount/@currencyID",),
    taxes=f"{TAXES}/TaxSubtotal",
    tax_fields={"rate": ("TaxCategory/Percent", "Percent"), "base": ("TaxableAmount",), "amount": ("TaxAmount",)},
)
