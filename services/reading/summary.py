"""One line that says what a document is."""

from services.domain.analysis import Analysis

_NOUNS = {"other": "Document"}


def summarise(analysis: Analysis) -> str:
    """Such as `Invoice 17 from Acme Ltd, dated 2026-03-01, for 119.00 EUR, due 2026-03-31.`"""
    value = analysis.value
    noun = _NOUNS.get(analysis.document_type) or analysis.document_type.replace("_", " ").capitalize()
    vendor = value("vendor_name")
    origin = vendor and f"{'to' if analysis.document_type == 'purchase_order' else 'from'} {vendor}"
    parts = [" ".join(filter(None, (noun, value("invoice_number"), origin)))]
    if issued := value("issue_date"):
        parts.append(f"dated {issued}")
    if total := value("total"):
        parts.append(" ".join(filter(None, ("for", total, value("currency")))))
    if analysis.payable and (due := value("due_date")):
        parts.append(f"due {due}")
    sentence = ", ".join(parts).removesuffix(".") + "."
    return sentence if analysis.payable else f"{sentence} Not payable."
