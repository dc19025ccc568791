"""A Korean document's own number, its order's number and the account to pay into."""

import re
from collections.abc import Iterator

from services.domain.analysis import FieldValue
from services.reading.classification import LIKELY, SURE, UNSURE
from services.reading.korean.form import Form
from services.reading.korean.kind import APPROVAL_NUMBER
from services.reading.korean.names import TAX_ID
from services.reading.korean.pieces import Piece
from services.reading.page.candidates import Candidate, alternatives, decide
from services.reading.page.spans import whole

SALE_NUMBER = re.compile(r"(?<![\d-])20\d\d[01]\d[0-3]\d-\d{1,4}-\d{3,5}(?![\d-])")
"""Date, till and sale."""
CODE = re.compile(
    r"(?:(?:[가-힣]{2,6} )?제 ?)?#?"
    r"(?P<code>(?:[가-힣]{1,4}-)?[A-Za-z\d]+(?:(?: ?- ?|[/_]|-[가-힣]{1,4}-)[A-Za-z\d]+)*)(?: ?호)?(?![\d.,:]\d)"
)
MORE_CODE = re.compile(r"(?: [A-Z\d]+)+")
BANK = re.compile(r"은행|뱅크|농협|신협|수협|새마을금고|우체국|국민|신한|우리|하나|기업")
ACCOUNT = re.compile(
    r"(?<![\d-])(?!0\d\d?-\d{3,4}-\d{4}(?![\d-])|\d{3}-\d\d-\d{5}(?![\d-]))(?:\d{2,7}(?:-\d{1,8}){1,4}|\d{10,16})(?![\d*-])"
)
ACCOUNT_DIGITS = range(10, 17)
ON_A_FORM = {"own_number": 0.96, "serial_number": 0.82, "number": 0.82}
ON_A_SLIP = {"own_number": 0.96, "serial_number": 0.82, "receipt": 0.82, "number": 0.6}
HEAD_LINES = 6


def read_number(form: Form, kind: str) -> FieldValue | None:
    if kind == "receipt":
        return _slip_number(form)
    if kind == "tax_invoice" and (approvals := list(_approval_numbers(form))):
        return decide(approvals)
    scores = ON_A_FORM | ({} if form.labels("own_number") else {"serial_number": 0.92})
    if kind == "purchase_order":
        scores["order_number"] = 0.96
    if kind == "tax_invoice" and any(map(form.beside, form.labels("approval_number"))):
        scores = dict.fromkeys([*scores, "approval_number"], UNSURE)  # it has one, which could not be read
    return decide(list(_codes(form, scores)))


def _slip_number(form: Form) -> FieldValue | None:
    """The card's approval serves only where the slip has no number of its own."""
    candidates = list(_codes(form, ON_A_FORM if form.labels("honorific") else ON_A_SLIP))
    if all(candidate.score <= UNSURE for candidate in candidates):
        sales = ((piece, SALE_NUMBER.search(piece.text)) for piece in form.texts)
        candidates += [Candidate(found[0], piece.part(*found.span()).span, LIKELY) for piece, found in sales if found]
    if all(candidate.score <= UNSURE for candidate in candidates) and not form.labels("own_number"):
        candidates += _codes(form, {"approval_number": 0.82})
    return decide(candidates)


def read_order_number(form: Form) -> FieldValue | None:
    return decide(list(_codes(form, {"order_number": 0.9})))


def _approval_numbers(form: Form) -> Iterator[Candidate]:
    """An amended invoice also prints the number of the original, among its remarks."""
    labelled = {piece for label in form.labels("approval_number") if label.plain for piece in form.values(label)}
    cited = {piece for label in form.labels("stop") for piece in form.beside(label)}
    for piece in form.texts:
        if (found := APPROVAL_NUMBER.search(_with_its_next_line(piece))) and (piece in labelled or piece not in cited):
            score = SURE if piece in labelled else LIKELY if piece.line.index < 3 else UNSURE
            start, end = (min(place, len(piece.text)) for place in found.span())
            if start < end:
                yield Candidate(found[0].replace(" ", ""), piece.part(start, end).span, score)


def _with_its_next_line(piece: Piece) -> str:
    """A number wraps after a hyphen. Only the first part is its evidence, so the rest must be beyond doubt."""
    below = piece.span.phrase.below(1) if piece.text.endswith("-") else None
    return piece.text + below.text if below and whole(below).certainty > LIKELY else piece.text


def _codes(form: Form, scores: dict[str, float]) -> Iterator[Candidate]:
    for label in form.labels(*scores):
        if label.role == "number" and (not label.plain or label.line.index >= HEAD_LINES):
            continue  # it heads a column
        values = form.beside(label) if label.role in ("number", "receipt") else form.values(label)
        found = CODE.match(values[0].text) if values and not TAX_ID.match(values[0].text) else None
        if found and re.search(r"\d", found["code"]) and (label.role != "receipt" or len(found["code"]) > 10):
            span = values[0].part(*found.span("code")).span
            may_go_on = MORE_CODE.fullmatch(values[0].text, found.end())
            yield Candidate(found["code"].replace(" ", ""), span, UNSURE if may_go_on else scores[label.role or ""])


def read_account(form: Form) -> FieldValue | None:
    labelled = {piece for label in form.labels("account") for piece in form.values(label)}
    candidates = [
        Candidate(found[0], piece.part(*found.span()).span, SURE if piece in labelled else LIKELY)
        for piece in form.texts
        for found in ACCOUNT.finditer(piece.text)
        if len(found[0].replace("-", "")) in ACCOUNT_DIGITS and (piece in labelled or BANK.search(piece.text))
    ]
    account = decide(candidates[:1])  # a vendor may list several, and any of them will do
    if account:
        account.alternatives = alternatives(candidates[1:])
    return account
