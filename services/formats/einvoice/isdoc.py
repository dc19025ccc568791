"""The Czech ISDOC. It borrows UBL's names, but has its own type codes, and states amounts in two currencies."""

from services.formats.einvoice.syntax import Syntax

IS_FOREIGN = "ancestor::Invoice/ForeignCurrencyCode[normalize-space()]"
SUMS = "LegalMonetaryTotal"
PAYMENT = "PaymentMeans/Payment/Details"


def _amount(path: str, condition: str = "") -> tuple[str, ...]:
    """An invoice in a foreign currency gives each amount in that currency as well, under a longer name."""
    return f"{path}Curr[{IS_FOREIGN}]{condition}", f"{path}[not({IS_FOREIGN})]{condition}"


def _tax_id(party: str) -> tuple[str, ...]:
    return f"{party}/Party/PartyTaxScheme[TaxScheme='VAT']/CompanyID", f"{party}/Party/PartyTaxScheme/CompanyID"


SYNTAX = Syntax(
    roots={"Invoice": "invoice"},
    sign="LocalCurrencyCode",
    type_code=("DocumentType",),
    # 4 asks for an advance and 5 confirms one that was paid, so a person decides whether either is to be paid.
    types={"1": "invoice", "2": "credit_note", "3": "invoice", "6": "credit_note", "7": "invoice"},
    fields={
        "invoice_number": ("ID",),
        "issue_date": ("IssueDate",),
        "due_date": (f"{PAYMENT}/PaymentDueDate",),
        "vendor_name": ("AccountingSupplierParty/Party/PartyName/Name",),
        "vendor_tax_id": _tax_id("AccountingSupplierParty"),
        "buyer_name": ("AccountingCustomerParty/Party/PartyName/Name",),
        "buyer_tax_id": _tax_id("AccountingCustomerParty"),
        "order_number": ("OrderReferences/OrderReference/ExternalOrderID",),
        "currency": ("ForeignCurrencyCode", "LocalCurrencyCode"),
        "subtotal": _amount(f"{SUMS}/TaxExclusiveAmount"),
        "tax_total": _amount("TaxTotal/TaxAmount"),
        "total": _amount(f"{SUMS}/TaxInclusiveAmount"),
        "prepaid": (
            *_amount(f"{SUMS}/PaidDepositsAmount", "[. != 0]"),
            *_amount(f"{SUMS}/AlreadyClaimedTaxInclusiveAmount", "[. != 0]"),
        ),
        "rounding": _amount(f"{SUMS}/PayableRoundingAmount", "[. != 0]"),
        "amount_due": _amount(f"{SUMS}/PayableAmount"),
        "account": (f"{PAYMENT}/IBAN",),
    },
    lines="InvoiceLines/InvoiceLine",
    line_fields={
        "description": ("Item/Description", "Note"),
        "quantity": ("InvoicedQuantity",),
        "unit_price": (f"UnitPrice[not({IS_FOREIGN})]",),
        "amount": _amount("LineExtensionAmount"),
        "tax_rate": ("ClassifiedTaxCategory/Percent",),
    },
    taxes="TaxTotal/TaxSubTotal",
    tax_fields={"rate": ("TaxCategory/Percent",), "base": _amount("TaxableAmount"), "amount": _amount("TaxAmount")},
)
