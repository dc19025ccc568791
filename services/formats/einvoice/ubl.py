"""OASIS UBL 2, as in Peppol and XRechnung. Orders, quotations and reminders are known, so that they are not paid."""

from services.formats.einvoice.statement import Syntax

SELLER = "(AccountingSupplierParty|SellerSupplierParty[not(../AccountingSupplierParty)]|DespatchSupplierParty)/Party"
BUYER = "(AccountingCustomerParty|BuyerCustomerParty[not(../AccountingCustomerParty)]|DeliveryCustomerParty)/Party"
SUMS = "(LegalMonetaryTotal|RequestedMonetaryTotal|AnticipatedMonetaryTotal|QuotedMonetaryTotal)"
IN_OWN_CURRENCY = "[TaxAmount/@currencyID=../DocumentCurrencyCode or not(../TaxCurrencyCode)]"


def _name(party: str) -> tuple[str, ...]:
    return f"{party}/PartyLegalEntity/RegistrationName", f"{party}/PartyName/Name"


def _tax_id(party: str) -> tuple[str, ...]:
    return f"{party}/PartyTaxScheme[TaxScheme/ID='VAT']/CompanyID", f"{party}/PartyTaxScheme/CompanyID"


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
    recognises=lambda document: bool(document.xpath(f"{SELLER}|LegalMonetaryTotal")),
    type_code=("InvoiceTypeCode",),
    fields={
        "invoice_number": ("ID",),
        "issue_date": ("IssueDate",),
        "due_date": ("DueDate", "PaymentMeans/PaymentDueDate", "PaymentTerms/PaymentDueDate"),
        "vendor_name": _name(SELLER),
        "vendor_tax_id": _tax_id(SELLER),
        "buyer_name": _name(BUYER),
        "buyer_tax_id": _tax_id(BUYER),
        "order_number": ("OrderReference/ID[. != 'NA']",),
        "currency": ("DocumentCurrencyCode", f"{SUMS}/PayableAmount/@currencyID"),
        "subtotal": (f"{SUMS}/TaxExclusiveAmount", f"{SUMS}/LineExtensionAmount"),
        "lines_total": (f"{SUMS}[ChargeTotalAmount != 0 or AllowanceTotalAmount != 0]/LineExtensionAmount",),
        "tax_total": (f"TaxTotal{IN_OWN_CURRENCY}/TaxAmount",),
        "total": (f"{SUMS}/TaxInclusiveAmount", f"{SUMS}[not(PrepaidAmount != 0)]/PayableAmount"),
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
    taxes=f"TaxTotal{IN_OWN_CURRENCY}/TaxSubtotal",
    tax_fields={"rate": ("TaxCategory/Percent", "Percent"), "base": ("TaxableAmount",), "amount": ("TaxAmount",)},
)
