"""What a Korean document says of itself: its kind, number, dates and the account to pay into."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from services.domain.analysis import FieldValue
from services.reading.korean.form import Form, Piece, piece_of
from services.reading.page.candidates import Candidate, alternatives, decide
from services.values.dates import find_dates

TYPES = {
    "tax_invoice": "invoice",
    "bill": "invoice",
    "receipt": "receipt",
    "delivery_note": "delivery_note",
    "quote": "quote",
    "purchase_order": "purchase_order",
    "statement": "statement",
    "contract": "contract",
    "other": "other",
}
TITLE_LINES = 12
SURE, LIKELY, UNSURE = 0.97, 0.86, 0.6
APPROVAL_NUMBER = re.compile(r"(?<!\w)20\d{6} ?-? ?[0-9A-Za-z]{8} ?-? ?[0-9A-Za-z]{8}(?![\w-])")
SALE_NUMBER = re.compile(r"(?<![\d-])20\d\d[01]\d[0-3]\d-\d{1,4}-\d{3,5}(?![\d-])")
"""Date, till and sale."""
CODE = re.compile(
    r"(?:제 ?)?#?(?P<code>(?:[가-힣]{1,4}-)?[A-Za-z\d]+(?:(?: ?- ?|[/_])[A-Za-z\d]+)*)(?: ?호)?(?![\d.,:]\d)"
)
TIME = re.compile(r"\d\d:\d\d")
BANK = re.compile(r"은행|뱅크|농협|신협|수협|새마을금고|우체국|국민|신한|우리|하나|기업")
ACCOUNT = re.compile(
    r"(?<![\d-])(?!0\d\d?-\d{3,4}-\d{4}(?![\d-])|\d{3}-\d\d-\d{5}(?![\d-]))(?:\d{2,7}(?:-\d{1,8}){1,4}|\d{10,16})(?![\d*-])"
)
ACCOUNT_DIGITS = range(10, 17)
NUMBER_SCORES = {"own_number": 0.96, "serial_number": 0.82, "receipt": 0.82, "number": 0.6}
DATE_SCORES = {"issued": 0.97, "dated": 0.83}


class Kind(NamedTuple):
    role: str
    confidence: float


def read_kind(form: Form) -> Kind | None:
    """From the title. Without one, a till roll still shows in its card approval or its change."""
    titles = sorted(((_prominence(label, form), label.role or "") for label in form.labels(*TYPES)), reverse=True)
    tills = {label.role for label in form.labels("paid", "tendered", "change", "taxable", "shop", "approval_number")}
    if titles and titles[0][0] >= 1:
        score, role = titles[0]
        contested = any(TYPES[other] != TYPES[role] and rival > score - 0.2 for rival, other in titles)
        # Restaurants head their bills 계산서, and a 거래명세서 that asks for payment may be the only bill that comes.
        if role == "tax_invoice" and not form.labels("net", "tax_id"):
            return Kind("receipt" if tills else role, UNSURE)
        asks_for_payment = role == "delivery_note" and form.labels("payable", "due_date")
        return Kind(role, UNSURE if contested or asks_for_payment else SURE)
    if any(APPROVAL_NUMBER.search(piece.text) for piece in form.texts) and form.labels("net"):
        return Kind("tax_invoice", LIKELY)
    timed = any(TIME.search(line.text) for line in form.document.dates)
    signs = len(tills) + timed + bool(form.labels("receipt", "refund"))
    if signs and (form.scanned or signs > 1) and not form.labels("due_date", "honorific"):
        return Kind("receipt", LIKELY if signs > 2 else UNSURE)
    return Kind(titles[0][1], UNSURE) if titles else None


def _prominence(label: Piece, form: Form) -> float:
    phrase = label.span.phrase
    others = [piece for piece in form.rows[label.line] if piece.span.phrase is phrase and not piece.role]
    words = sum(len(re.findall("[가-힣]", piece.text)) for piece in others)
    size = min(2.0, label.size / form.document.body_size)
    at_the_top = label.line.index < TITLE_LINES and label.line.page is form.document.lines[0].page
    ends_the_phrase = all(piece.x0 < label.x0 for piece in others)
    return size + 0.4 * at_the_top - 0.3 - 0.01 * label.line.index - words * (0.02 if ends_the_phrase else 0.15)


def read_number(form: Form, kind: str) -> FieldValue | None:
    if kind == "tax_invoice" and (approvals := list(_approval_numbers(form))):
        return decide(approvals)
    scores = NUMBER_SCORES | {"purchase_order": {"order_number": 0.96}}.get(kind, {})
    if kind != "receipt":
        scores = {**scores, "serial_number": 0.82 if form.labels("own_number") else 0.92, "receipt": 0, "number": 0.82}
    candidates = list(_codes(form, scores))
    if kind == "receipt" and not any(candidate.score > UNSURE for candidate in candidates):
        sales = ((piece, SALE_NUMBER.search(piece.text)) for piece in form.texts)
        candidates += [Candidate(found[0], _part(piece, *found.span()).span, LIKELY) for piece, found in sales if found]
    if kind == "receipt" and not any(candidate.score > UNSURE for candidate in candidates):
        candidates += _codes(form, {"approval_number": 0.82})  # a card slip has no other number
    return decide(candidates)


def read_order_number(form: Form) -> FieldValue | None:
    return decide(list(_codes(form, {"order_number": 0.9})))


def _approval_numbers(form: Form) -> Iterator[Candidate]:
    """An amended invoice also prints the number of the original, among its remarks."""
    labelled = {piece for label in form.labels("approval_number") if label.plain for piece in _values(form, label)}
    cited = {piece for label in form.labels("stop") for piece in form.beside(label)}
    for piece in form.texts:
        if (found := APPROVAL_NUMBER.search(piece.text)) and (piece in labelled or piece not in cited):
            score = SURE if piece in labelled else LIKELY if piece.line.index < 3 else UNSURE
            yield Candidate(found[0].replace(" ", ""), _part(piece, *found.span()).span, score)


def _codes(form: Form, scores: dict[str, float]) -> Iterator[Candidate]:
    for label in form.labels(*scores):
        heads_a_column = label.role == "number" and (not label.plain or not form.beside(label) or label.line.index > 5)
        values = form.beside(label) if label.role in ("number", "receipt") else _values(form, label)
        found = CODE.match(values[0].text) if values and not heads_a_column else None
        if found and re.search(r"\d", found["code"]) and (label.role != "receipt" or len(found["code"]) > 10):
            span = _part(values[0], *found.span("code")).span
            yield Candidate(found["code"].replace(" ", ""), span, scores[label.role or ""])


def read_dates(form: Form, kind: str) -> dict[str, FieldValue]:
    """Korean dates run from year to day, so `20/10/31` is in no doubt."""
    scores = {"issued": 0.9, "dated": 0.9} if kind == "receipt" else DATE_SCORES
    issued = [
        date for label in form.labels(*scores) for date in _dates(_values(form, label), scores[label.role or ""])[:1]
    ]
    due = [date for label in form.labels("due_date") for date in _dates(_values(form, label), SURE)[:1]]
    spoken_for = {piece for label in form.labels("due_date", "other_date") for piece in _values(form, label)}
    if not issued:
        rows = [[piece for piece in row if not piece.role and piece not in spoken_for] for row in form.rows.values()]
        issued = [date for row in rows for date in _dates(row, 0.88 if row and TIME.search(row[0].line.text) else 0.82)]
    found = {"issue_date": decide(issued), "due_date": decide(due)}
    return {name: value for name, value in found.items() if value}


def _dates(pieces: list[Piece], score: float) -> list[Candidate]:
    """Year, month and day may each stand in a cell of their own."""
    if not pieces:
        return []
    line = pieces[0].line
    first = pieces[0].span
    texts = [(piece.text, piece) for piece in pieces]
    if "년" in line.text:
        texts.append((" ".join(phrase.text for phrase in line.phrases[first.phrase.index :])[first.start :], pieces[0]))
    for text, piece in texts:
        dates = [(date, date.readings.get("ymd") or date.readings.get(None)) for date in find_dates(text)]
        if found := [(date, day) for date, day in dates if day]:
            ends = len(piece.text)
            return [
                Candidate(day.isoformat(), _part(piece, min(date.start, ends - 1), min(date.end, ends)).span, score)
                for date, day in found
            ]
    return []


def read_account(form: Form) -> FieldValue | None:
    labelled = {piece for label in form.labels("account") for piece in _values(form, label)}
    candidates = [
        Candidate(found[0], _part(piece, *found.span()).span, SURE if piece in labelled else LIKELY)
        for piece in form.texts
        for found in ACCOUNT.finditer(piece.text)
        if len(found[0].replace("-", "")) in ACCOUNT_DIGITS and (piece in labelled or BANK.search(piece.text))
    ]
    account = decide(candidates[:1])  # a vendor may list several, and any of them will do
    if account:
        account.alternatives = alternatives(candidates[1:])
    return account


def _values(form: Form, label: Piece) -> list[Piece]:
    return form.beside(label) or form.under(label)


def _part(piece: Piece, start: int, end: int) -> Piece:
    return piece_of(piece.span.phrase, piece.span.start + start, piece.span.start + end)
