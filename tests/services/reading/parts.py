"""Sound invoices in parts, so that a test replaces only the part that it is about."""

from services.domain.hints import Hints
from services.reading import read
from tests.typeset import PARTIES, analyse, content, reasons

LETTERHEAD = "^Harlow Quill Ltd                         ^Invoice\n14 Foundry Lane\n\n"
ONLY_A_LOGO = "\n\n\n                                          ^Invoice\n"
BUYER = "\nBill to\nMarrowgate Studios Ltd\n8 Canal Wharf\n\n"
DETAILS = "Invoice number:   2041\nInvoice date:     17 March 2026\n"
TONER = """Description          Qty      Unit price        Amount
Toner                  2           45.00         90.00
"""
ITEMS = f"\n{TONER}Paper                  4            2.50         10.00\n"
SUMS = ("Subtotal|100.00", "VAT 20%|20.00", "Total|£120.00")

INVOICE = f"""{PARTIES}{TONER}\
Paper                  4            2.50         10.00
                              Subtotal          100.00
                              VAT 19%            19.00
                              Total         EUR 119.00

IBAN DE89 3704 0044 0532 0130 00
"""
OTHER_IBAN = "NL91ABNA0417164300"
BODY = f"""

Invoice 2041
Invoice date:   17 March 2026

{TONER}\
                              Total          EUR 90.00
"""
EURO_HEAD = """
^Harlow Quill Ltd                         ^Invoice
14 Foundry Lane
                                          Invoice number:   2041
Bill to                                   Invoice date:     17 March 2026
Marrowgate Studios Ltd                    Currency:         EUR
8 Canal Wharf


"""
TABLE = f"{TONER}Staples                4            2.50         10.00\n\n"
SUM_ROWS = """

                              Subtotal          100.00
                              VAT 20%            20.00
                              Total             120.00
"""


def invoice(head=LETTERHEAD, buyer=BUYER, details=DETAILS, items=ITEMS, sums=SUMS, foot=""):
    rows = "".join("               {:<28}{:>11}\n".format(*row.split("|")) for row in sums)
    return analyse(f"{head}{buyer}{details}\n{items}\n{rows}\n{foot}")


def saved(field, **parts):
    """None if the document waits, which it must do for this field alone."""
    analysis = invoice(**parts)
    assert {name for _, name in reasons(analysis)} <= {field}
    return None if reasons(analysis) else analysis.values().get(field, "empty")


def changed(*replacements):
    text = INVOICE
    for old, new in zip(replacements[::2], replacements[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text


def with_xml(text, **stated):
    document = content(text)
    document.einvoice = analyse(INVOICE)
    for name, value in stated.items():
        document.einvoice.fields[name].value = value
    return read(document, Hints())


def figures(*rows):
    return "".join(f"{'':22}{label:<22}{amount:>10}\n" for label, amount in rows)


def saved_vendor(head):
    analysis = analyse(head + BODY)
    return None if reasons(analysis) else analysis.value("vendor_name")


def saved_sums(text, *names):
    analysis = analyse(EURO_HEAD + text)
    return None if reasons(analysis) else tuple(map(analysis.value, names))
