"""What kind of Korean document this is."""

import re
from typing import NamedTuple

from services.reading.classification import LIKELY, SURE, UNSURE
from services.reading.korean.form import Form
from services.reading.korean.labels import TITLES
from services.reading.korean.pieces import HANGUL, Piece
from services.reading.korean.won import amounts_in

TITLE_LINES = 12
TILL_LABELS = ("paid", "tendered", "change", "taxable", "shop", "approval_number", "till")
APPROVAL_NUMBER = re.compile(r"(?<!\w)20\d{6} ?-? ?[0-9A-Za-z]{8} ?-? ?[0-9A-Za-z]{8}(?![\w-])")
TIME = re.compile(r"\d\d:\d\d")
ABOUT_ONE = re.compile("요청|신청|안내|목록|대장|견본|예시|샘플|초안")
"""After a title: a request for such a document, a list of them, a specimen or a draft."""
OFFERS = ("견적", "발주")


class Kind(NamedTuple):
    role: str
    """Of its title."""
    confidence: float


def type_of(role: str) -> str:
    return "invoice" if role in ("tax_invoice", "bill") else role


def read_kind(form: Form) -> Kind | None:
    """From the title. Without one, a till roll still shows in its card approval or its change."""
    labels = form.labels(*TITLES)
    titles = sorted(((_prominence(label, form), label.role or "") for label in labels), reverse=True)
    if titles and titles[0][0] >= 1:
        title = max(labels, key=lambda label: _prominence(label, form)).span
        is_about_one = ABOUT_ONE.search(title.phrase.text, title.end)
        return Kind(titles[0][1], UNSURE) if is_about_one else _titled(form, titles)
    if any(APPROVAL_NUMBER.search(piece.text) for piece in form.texts) and form.labels("net"):
        return Kind("tax_invoice", LIKELY)
    signs = _signs_of_a_till(form)
    if signs and (form.scanned or signs > 1) and not form.labels("due_date", "honorific"):
        was_a_sale = form.labels("paid", "tendered", "approval_number", "tax", "taxable")  # not just the table's order
        return Kind("receipt", LIKELY if signs > 2 and was_a_sale else UNSURE)
    return Kind(titles[0][1], UNSURE) if titles else None


def _titled(form: Form, titles: list[tuple[float, str]]) -> Kind:
    """Restaurants head their bills 계산서, and a 거래명세서 that asks for payment may be the only bill that comes."""
    score, role = titles[0]
    if role == "tax_invoice" and not form.labels("net") and (form.labels("till") or not form.labels("tax_id")):
        return Kind("receipt" if form.labels(*TILL_LABELS) else role, UNSURE)
    if role == "receipt" and any(map(form.values, form.labels("due_date"))):
        return Kind("bill", UNSURE)  # with a stub that becomes the receipt once it is paid
    contested = any(type_of(other) != type_of(role) and rival > score - 0.2 for rival, other in titles)
    asks_for_payment = role == "delivery_note" and form.labels("payable", "due_date")
    return Kind(role, UNSURE if contested or asks_for_payment else SURE)


def set_aside_offers(form: Form) -> None:
    """A bill may cite the date, number and amount of the quote or order that led to it."""
    for label in form.labels("issued", "own_number", "total"):
        if label.text.replace(" ", "").startswith(OFFERS):
            form.relabel(label, "other_date" if label.role == "issued" else "stop")


def _signs_of_a_till(form: Form) -> int:
    timed = any(TIME.search(line.text) for line in form.document.dates)
    speaks_of_a_receipt = form.labels("receipt", "refund") or any("영수증" in piece.text for piece in form.texts)
    return len({label.role for label in form.labels(*TILL_LABELS)}) + timed + bool(speaks_of_a_receipt)


def is_cancelled(form: Form) -> bool:
    """`반품` alone on its line heads a return. In a sentence it is the shop's terms, and `취소금액 0` is no return."""
    for label in form.labels("refund"):
        in_a_sentence = any(HANGUL.search(piece.text) for piece in form.rows[label.line] if not piece.role)
        is_nil = any(not amount.value for amount in amounts_in(form.beside(label)))
        if label.plain and not is_nil and not (in_a_sentence and len(HANGUL.findall(label.text)) <= 2):
            return True
    return False


def _prominence(label: Piece, form: Form) -> float:
    phrase = label.span.phrase
    others = [piece for piece in form.rows[label.line] if piece.span.phrase is phrase and not piece.role]
    words = sum(len(HANGUL.findall(piece.text)) for piece in others)
    size = min(2.0, label.size / form.document.body_size)
    at_the_top = label.line.index < TITLE_LINES and label.line.page is form.document.lines[0].page
    ends_the_phrase = all(piece.x0 < label.x0 for piece in others)
    return size + 0.4 * at_the_top - 0.3 - 0.01 * label.line.index - words * (0.02 if ends_the_phrase else 0.15)
