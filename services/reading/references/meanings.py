"""The labels that name a document's number, by its type, and those that name an order's."""

from services.reading.page.meaning import Meaning

_OTHER_SUBJECTS = """order quote delivery delivery_note contract account iban bank bank_code phone tax_id company_id
    item code page previous period street third_party card total amount subtotal due days quantity contact address name
    buyer about invoice credit_note receipt statement reminder corrective terms tax payment seller price balance paid
    date"""
_VAGUE = {
    "document number": 0.86,
    "document number date": 0.86,
    "number": 0.62,
    "number date": 0.6,
    "document reference": 0.6,
    "document": 0.55,
    "reference": 0.35,
}


def _numbered(subject: str, score: float = 1.0) -> dict[str, float]:
    forms = {"number": 1.0, "": 0.86, "reference": 0.86, "number date": 0.85, "number buyer": 0.84,
             "number seller": 0.95, "number payment": 0.8, "number tax": 0.9, "code": 0.6}  # fmt: skip
    return {f"{subject} {form}": score * weight for form, weight in forms.items()}


def _meaning(scores: dict[str, float]) -> Meaning:
    return Meaning(_VAGUE | scores, allows="document number self_billed on_account", vetoes=_OTHER_SUBJECTS)


NUMBER_BY_TYPE = {
    "invoice": _meaning(
        _numbered("invoice")
        | _numbered("corrective")
        | _numbered("receipt", 0.7)
        | {"statement number": 0.7, "invoice about number": 0.7}
    ),
    "credit_note": _meaning(
        _numbered("invoice", 0.7)
        | _numbered("credit_note")
        | _numbered("corrective")
        | _numbered("corrective credit_note")
        | {"discount number": 0.9}  # `Credit #`
    ),
    "receipt": _meaning(_numbered("invoice") | _numbered("receipt", 0.85) | {"receipt": 0.8}),
    "quote": _meaning(_numbered("quote") | _numbered("proforma")),
    "purchase_order": _meaning(_numbered("order")),
    "delivery_note": _meaning(_numbered("delivery_note")),
    "contract": _meaning(_numbered("contract")),
    "statement": _meaning(_numbered("statement")),
}
SELF_BILLED_NUMBER = _meaning(NUMBER_BY_TYPE["invoice"].scores | {"self_billed number": 1.0, "credit_note number": 1.0})
"""German calls such an invoice `Gutschrift`."""
ANY_PAYABLE_NUMBER = Meaning(
    _numbered("invoice") | _numbered("credit_note") | _numbered("receipt", 0.9), "document number", _OTHER_SUBJECTS
)
ORDER_NUMBER = Meaning(
    {"order your": 1.0, "order buyer": 1.0, "order number": 0.93}
    | {"order number date": 0.9, "order reference": 0.9, "order": 0.86},
    allows="number",
    vetoes=_OTHER_SUBJECTS,
)
