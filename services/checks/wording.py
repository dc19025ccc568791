"""Fields as a bookkeeper calls them."""

_NOUNS = {
    "vendor_name": "vendor's name",
    "vendor_tax_id": "vendor's tax number",
    "buyer_name": "buyer's name",
    "buyer_tax_id": "buyer's tax number",
    "tax_total": "tax",
    "lines_total": "sum of the lines",
    "iban": "IBAN",
}


def noun(field: str) -> str:
    return _NOUNS.get(field) or field.replace("_", " ")
