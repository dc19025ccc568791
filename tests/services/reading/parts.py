"""A sound invoice in parts, so that a test replaces only the part that it is about."""

from tests.typeset import analyse, reasons

LETTERHEAD = "^Harlow Quill Ltd                         ^Invoice\n14 Foundry Lane\n\n"
ONLY_A_LOGO = "\n\n\n                                          ^Invoice\n"
BUYER = "\nBill to\nMarrowgate Studios Ltd\n8 Canal Wharf\n\n"
DETAILS = "Invoice number:   2041\nInvoice date:     17 March 2026\n"
ITEMS = """
Description          Qty      Unit price        Amount
Toner                  2           45.00         90.00
Paper                  4            2.50         10.00
"""
SUMS = ("Subtotal|100.00", "VAT 20%|20.00", "Total|£120.00")


def invoice(head=LETTERHEAD, buyer=BUYER, details=DETAILS, items=ITEMS, sums=SUMS, foot=""):
    rows = "".join("               {:<28}{:>11}\n".format(*row.split("|")) for row in sums)
    return analyse(f"{head}{buyer}{details}\n{items}\n{rows}\n{foot}")


def saved(field, **parts):
    """None if the document waits, which it must do for this field alone."""
    analysis = invoice(**parts)
    assert {name for _, name in reasons(analysis)} <= {field}
    return None if reasons(analysis) else analysis.values().get(field, "empty")
