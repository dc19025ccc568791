"""UN/CEFACT Cross Industry Invoice, as in Factur-X, ZUGFeRD 2 and XRechnung, and the older names of ZUGFeRD 1."""

from services.formats.einvoice.syntax import Syntax

HEADER = "(ExchangedDocument|HeaderExchangedDocument)"
TRANSACTION = "(SupplyChainTradeTransaction|SpecifiedSupplyChainTradeTransaction)"
AGREEMENT = f"{TRANSACTION}/*[self::ApplicableHeaderTradeAgreement or self::ApplicableSupplyChainTradeAgreement]"
SETTLEMENT = f"{TRANSACTION}/*[self::ApplicableHeaderTradeSettlement or self::ApplicableSupplyChainTradeSettlement]"
SUMS = f"{SETTLEMENT}/*[contains(name(), 'MonetarySummation')]"
ACCOUNT = f"{SETTLEMENT}/SpecifiedTradeSettlementPaymentMeans/PayeePartyCreditorFinancialAccount"
RATE = "*[self::RateApplicablePercent or self::ApplicablePercent]"
ADJUSTED = "ChargeTotalAmount != 0 or AllowanceTotalAmount != 0 or ../*/ActualAmount != 0 or ../*/AppliedAmount != 0"
TERMS = f"{SETTLEMENT}/SpecifiedTradePaymentTerms"


def _name(party: str) -> tuple[str, ...]:
    return f"{AGREEMENT}/{party}/Name", f"{AGREEMENT}/{party}/SpecifiedLegalOrganization/TradingBusinessName"


def _tax_id(party: str) -> tuple[str, ...]:
    registration = f"{AGREEMENT}/{party}/SpecifiedTaxRegistration/ID"
    return f"{registration}[@schemeID='VA' or @schemeID='VAT']", registration


def _sum(name: str) -> tuple[str, ...]:
    """A sum may be stated twice: in the invoice's currency, and in the one that tax is paid in."""
    return f"{SUMS}/{name}[@currencyID=../../InvoiceCurrencyCode]", f"{SUMS}/{name}[not(@currencyID)]", f"{SUMS}/{name}"


SYNTAX = Syntax(
    roots={
        "CrossIndustryInvoice": "invoice",
        "CrossIndustryDocument": "invoice",
        "Invoice": "invoice",  # the release candidate of ZUGFeRD 1
        "SCRDMCCBDACIOMessageStructure": "purchase_order",
    },
    sign=HEADER,
    type_code=(f"{HEADER}/TypeCode",),
    fields={
        "invoice_number": (f"{HEADER}/ID",),
        "issue_date": (f"{HEADER}/IssueDateTime",),
        "due_date": (f"{TERMS}[not(ApplicableTradePaymentDiscountTerms)]/DueDateDateTime", f"{TERMS}/DueDateDateTime"),
        "vendor_name": _name("SellerTradeParty"),
        "vendor_tax_id": _tax_id("SellerTradeParty"),
        "buyer_name": _name("BuyerTradeParty"),
        "buyer_tax_id": _tax_id("BuyerTradeParty"),
        "order_number": (f"{AGREEMENT}/BuyerOrderReferencedDocument/*[self::IssuerAssignedID or self::ID]",),
        "currency": (f"{SETTLEMENT}/*[self::InvoiceCurrencyCode or self::OrderCurrencyCode]",),
        "subtotal": (*_sum("TaxBasisTotalAmount"), *_sum("LineTotalAmount")),
        "lines_total": (f"{SUMS}[{ADJUSTED}]/LineTotalAmount",),
        "tax_total": _sum("TaxTotalAmount"),
        "total": _sum("GrandTotalAmount"),
        "prepaid": (f"{SUMS}/TotalPrepaidAmount[. != 0]",),
        "rounding": (f"{SUMS}/RoundingAmount[. != 0]",),
        "amount_due": _sum("DuePayableAmount"),
        "account": (f"{ACCOUNT}/*[self::IBANID or self::ProprietaryID[not(normalize-space(../IBANID))]]",),
    },
    # Factur-X may break a line down into groups and remarks, which are not to be added up.
    lines=f"{TRANSACTION}/IncludedSupplyChainTradeLineItem"
    "[not(AssociatedDocumentLineDocument/LineStatusReasonCode[. = 'GROUP' or . = 'INFORMATION'])]",
    line_fields={
        "description": ("SpecifiedTradeProduct/Name", "SpecifiedTradeProduct/Description"),
        "quantity": ("*/BilledQuantity", "*/RequestedQuantity"),
        "unit_price": ("*/NetPriceProductTradePrice/ChargeAmount", "*/GrossPriceProductTradePrice/ChargeAmount"),
        "price_per": ("*/NetPriceProductTradePrice/BasisQuantity", "*[not(NetPriceProductTradePrice)]/*/BasisQuantity"),
        "amount": ("*/*/LineTotalAmount",),
        "tax_rate": (f"*/ApplicableTradeTax/{RATE}",),
    },
    currency_of_total=tuple(f"{path}/@currencyID" for path in _sum("GrandTotalAmount")),
    taxes=f"{SETTLEMENT}/ApplicableTradeTax",
    tax_fields={"rate": (RATE,), "base": ("BasisAmount",), "amount": ("CalculatedAmount",)},
)
