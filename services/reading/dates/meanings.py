"""The labels that name a date, and the scale on which dates are rated."""

from functools import cache

from services.reading.page.labels import concepts
from services.reading.page.meaning import Meaning

EXPLICIT = 0.9
AFTER_A_PLACE = IN_A_SENTENCE = 0.84
WELL_LABELLED = 0.78
UNLABELLED = MENTIONED = 0.55
OF_ANOTHER_EVENT = 0.3
ASIDE = 0.7
CITED = 0.35
"""The last two multiply a rating."""

OTHER_EVENTS = "order quote delivery delivery_note contract period previous early reminder company_id carried"
OWN_KINDS = ("invoice", "credit_note", "receipt", "corrective", "document", "statement")
SUBJECT_OF_TYPE = {
    "quote": "quote",
    "purchase_order": "order",
    "delivery_note": "delivery_note",
    "contract": "contract",
}
DATING = concepts("date dated issued due from until")


@cache
def issue_of(document_type: str) -> Meaning:
    """A quote's own date is its `Quote date`. A credit note's `Invoice date` may be that of what it corrects."""
    subject = SUBJECT_OF_TYPE.get(document_type, "invoice")
    forms = {"date": 1.0, "dated": 0.95, "from": 0.88, "": 0.84}
    scores = {"issued date": 1.0, "issued": 0.92, "date": 0.85, "dated": 0.62, "number dated": 0.85}
    scores |= {"date paid": 0.5, "invoice paid": 0.5, "payment date": 0.5, "paid dated": 0.5, "order date": 0.3}
    scores |= {f"{kind} {form}": score for kind in (*OWN_KINDS, subject) for form, score in forms.items()}
    scores |= {"invoice issued": 1.0, "invoice issued date": 1.0}
    scores |= {"invoice delivery date": 0.85, "issued delivery date": 0.85}
    scores |= {"statement date": 0.88, "document date": 0.95}
    allows = "number tax self_billed address about"
    vetoes = " ".join(concepts(f"{OTHER_EVENTS} due until payment paid terms") - {subject})
    if document_type != "credit_note":
        return Meaning(scores, f"{allows} invoice", vetoes)
    lowered = {needs: score * ASIDE if "invoice" in needs else score for needs, score in scores.items()}
    return Meaning(lowered, allows, f"{vetoes} invoice")


DUE = Meaning(
    {"due date": 1.0, "due until": 1.0, "due": 0.95, "due dated": 0.95, "payment until": 0.9, "net until": 0.85}
    | {"payment terms": 0.82, "days until": 0.85, "amount until": 0.82, "until": 0.5, "payment date": 0.5},
    allows="invoice total amount balance net days payment terms date until account bank greeting",
    vetoes=f"{OTHER_EVENTS} discount issued",
)
PAYMENT = Meaning({"date paid": 0.94, "date payment": 0.94, "paid dated": 0.9}, "amount", f"{OTHER_EVENTS} due")
SALE = Meaning({"order date": 1.0, "order dated": 1.0, "delivery date": 1.0}, "number issued", "invoice due period")
