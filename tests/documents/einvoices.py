"""An `Invoice` as XML in each standard."""

import pymupdf

from tests.documents.invoices import Invoice
from tests.documents.korean import TaxInvoice

UBL = "urn:oasis:names:specification:ubl:schema:xsd"
ZUGFERD_1_NAMES = {
    "CrossIndustryInvoice": "CrossIndustryDocument",
    "ExchangedDocument": "HeaderExchangedDocument",
    "rsm:SupplyChainTradeTransaction": "rsm:SpecifiedSupplyChainTradeTransaction",
    "ApplicableHeaderTrade": "ApplicableSupplyChainTrade",
    "SpecifiedLineTrade": "SpecifiedSupplyChainTrade",
    "HeaderMonetarySummation": "MonetarySummation",
    "LineMonetarySummation": "MonetarySummation",
    "RateApplicablePercent": "ApplicablePercent",
}


def ubl_xml(*, root="Invoice", code="380", **changes):
    invoice = Invoice(**changes)
    money = f'currencyID="{invoice.currency}"'
    quantity = "CreditedQuantity" if root == "CreditNote" else "InvoicedQuantity"
    lines = "".join(
        f"""<cac:{root}Line><{quantity}>{count}</{quantity}><LineExtensionAmount {money}>{amount}</LineExtensionAmount>
        <cac:Item><Name>{text}</Name></cac:Item><cac:Price><PriceAmount>{price}</PriceAmount></cac:Price>
        </cac:{root}Line>"""
        for text, count, price, amount in invoice.lines
    )
    return f"""<?xml version="1.0" encoding="UTF-8"?>
    <ubl:{root} xmlns:ubl="{UBL}:{root}-2" xmlns="{UBL}:CommonBasicComponents-2"
        xmlns:cac="{UBL}:CommonAggregateComponents-2">
      <ID>{invoice.number}</ID><IssueDate>{invoice.date}</IssueDate><{root}TypeCode>{code}</{root}TypeCode>
      <DocumentCurrencyCode>{invoice.currency}</DocumentCurrencyCode>
      <cac:AccountingSupplierParty><cac:Party>
        <cac:PartyTaxScheme><CompanyID>{invoice.tax_id}</CompanyID><cac:TaxScheme><ID>VAT</ID></cac:TaxScheme>
        </cac:PartyTaxScheme>
        <cac:PartyLegalEntity><RegistrationName>{invoice.vendor}</RegistrationName></cac:PartyLegalEntity>
      </cac:Party></cac:AccountingSupplierParty>
      <cac:AccountingCustomerParty><cac:Party><cac:PartyName><Name>{invoice.buyer}</Name></cac:PartyName></cac:Party>
      </cac:AccountingCustomerParty>
      <cac:PaymentMeans><cac:PayeeFinancialAccount><ID>{invoice.iban}</ID></cac:PayeeFinancialAccount>
      </cac:PaymentMeans>
      <cac:TaxTotal><TaxAmount {money}>{invoice.tax}</TaxAmount>
        <cac:TaxSubtotal><TaxableAmount>{invoice.subtotal}</TaxableAmount><TaxAmount>{invoice.tax}</TaxAmount>
        <cac:TaxCategory><Percent>{invoice.tax_rate}</Percent></cac:TaxCategory></cac:TaxSubtotal></cac:TaxTotal>
      <cac:LegalMonetaryTotal><LineExtensionAmount>{invoice.subtotal}</LineExtensionAmount>
        <TaxExclusiveAmount>{invoice.subtotal}</TaxExclusiveAmount>
        <TaxInclusiveAmount>{invoice.printed_total}</TaxInclusiveAmount>
        <PayableAmount {money}>{invoice.printed_total}</PayableAmount></cac:LegalMonetaryTotal>
      {lines}
    </ubl:{root}>""".encode()


def cii_xml(*, code="380", zugferd_1=False, **changes):
    invoice = Invoice(**changes)
    lines = "".join(
        f"""<IncludedSupplyChainTradeLineItem><SpecifiedTradeProduct><Name>{text}</Name></SpecifiedTradeProduct>
        <SpecifiedLineTradeAgreement><NetPriceProductTradePrice><ChargeAmount>{price}</ChargeAmount>
        </NetPriceProductTradePrice></SpecifiedLineTradeAgreement>
        <SpecifiedLineTradeDelivery><BilledQuantity>{count}</BilledQuantity></SpecifiedLineTradeDelivery>
        <SpecifiedLineTradeSettlement><SpecifiedTradeSettlementLineMonetarySummation>
        <LineTotalAmount>{amount}</LineTotalAmount></SpecifiedTradeSettlementLineMonetarySummation>
        </SpecifiedLineTradeSettlement></IncludedSupplyChainTradeLineItem>"""
        for text, count, price, amount in invoice.lines
    )
    xml = f"""<?xml version="1.0" encoding="UTF-8"?>
    <rsm:CrossIndustryInvoice xmlns:rsm="urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100"
        xmlns="urn:un:unece:uncefact:data:standard:ReusableAggregateBusinessInformationEntity:100">
      <rsm:ExchangedDocument><ID>{invoice.number}</ID><TypeCode>{code}</TypeCode>
        <IssueDateTime><DateTimeString format="102">{invoice.date.replace("-", "")}</DateTimeString></IssueDateTime>
      </rsm:ExchangedDocument>
      <rsm:SupplyChainTradeTransaction>{lines}
        <ApplicableHeaderTradeAgreement>
          <SellerTradeParty><Name>{invoice.vendor}</Name>
            <SpecifiedTaxRegistration><ID schemeID="FC">12/345/67890</ID></SpecifiedTaxRegistration>
            <SpecifiedTaxRegistration><ID schemeID="VA">{invoice.tax_id}</ID></SpecifiedTaxRegistration>
          </SellerTradeParty>
          <BuyerTradeParty><Name>{invoice.buyer}</Name></BuyerTradeParty>
        </ApplicableHeaderTradeAgreement>
        <ApplicableHeaderTradeSettlement><InvoiceCurrencyCode>{invoice.currency}</InvoiceCurrencyCode>
          <SpecifiedTradeSettlementPaymentMeans><PayeePartyCreditorFinancialAccount><IBANID>{invoice.iban}</IBANID>
          </PayeePartyCreditorFinancialAccount></SpecifiedTradeSettlementPaymentMeans>
          <ApplicableTradeTax><CalculatedAmount>{invoice.tax}</CalculatedAmount>
            <BasisAmount>{invoice.subtotal}</BasisAmount>
            <RateApplicablePercent>{invoice.tax_rate}</RateApplicablePercent></ApplicableTradeTax>
          <SpecifiedTradeSettlementHeaderMonetarySummation><LineTotalAmount>{invoice.subtotal}</LineTotalAmount>
            <TaxBasisTotalAmount>{invoice.subtotal}</TaxBasisTotalAmount>
            <TaxTotalAmount currencyID="{invoice.currency}">{invoice.tax}</TaxTotalAmount>
            <GrandTotalAmount>{invoice.printed_total}</GrandTotalAmount>
            <DuePayableAmount>{invoice.printed_total}</DuePayableAmount>
          </SpecifiedTradeSettlementHeaderMonetarySummation>
        </ApplicableHeaderTradeSettlement>
      </rsm:SupplyChainTradeTransaction>
    </rsm:CrossIndustryInvoice>"""
    for new, old in ZUGFERD_1_NAMES.items() if zugferd_1 else ():
        xml = xml.replace(new, old)
    return xml.encode()


def korean_xml(*, buyer_kind="01", **changes):
    invoice = TaxInvoice(**changes)
    lines = "".join(
        f"""<TaxInvoiceTradeLineItem><InvoiceAmount>{amount}</InvoiceAmount><NameText>{text}</NameText>
        <ChargeableUnitQuantity>{count}</ChargeableUnitQuantity><UnitPrice><UnitAmount>{price}</UnitAmount></UnitPrice>
        </TaxInvoiceTradeLineItem>"""
        for text, count, price, amount, _ in invoice.lines
    )
    return f"""<?xml version="1.0" encoding="UTF-8"?>
    <TaxInvoice xmlns="urn:kr:or:kec:standard:Tax:ReusableAggregateBusinessInformationEntitySchemaModule:1:0">
      <ExchangedDocument><IssueDateTime>20260409101500</IssueDateTime></ExchangedDocument>
      <TaxInvoiceDocument><IssueID>{invoice.number.replace("-", "")}</IssueID><TypeCode>0101</TypeCode>
        <IssueDateTime>{invoice.date.replace("-", "")}</IssueDateTime></TaxInvoiceDocument>
      <TaxInvoiceTradeSettlement>
        <InvoicerParty><ID>{invoice.tax_id.replace("-", "")}</ID><NameText>{invoice.vendor}</NameText>
          <SpecifiedOrganization><TaxRegistrationID>0001</TaxRegistrationID></SpecifiedOrganization></InvoicerParty>
        <InvoiceeParty><ID>{invoice.buyer_tax_id.replace("-", "")}</ID><NameText>{invoice.buyer}</NameText>
          <SpecifiedOrganization><BusinessTypeCode>{buyer_kind}</BusinessTypeCode></SpecifiedOrganization>
        </InvoiceeParty>
        <SpecifiedMonetarySummation><ChargeTotalAmount>{invoice.subtotal}</ChargeTotalAmount>
          <TaxTotalAmount>{invoice.tax}</TaxTotalAmount><GrandTotalAmount>{invoice.printed_total}</GrandTotalAmount>
        </SpecifiedMonetarySummation>
      </TaxInvoiceTradeSettlement>{lines}
    </TaxInvoice>""".encode()


def attach(pdf, files):
    """`attach(invoice_pdf(), {"factur-x.xml": cii_xml()})` is a Factur-X invoice."""
    document = pymupdf.open(stream=pdf)
    for name, data in files.items():
        document.embfile_add(name, data)
    return document.tobytes(no_new_id=True)
