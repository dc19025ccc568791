"""The shop's name: among the first rows, above its address. Where a brand and a company stand there, the company."""

import re
from typing import NamedTuple

from services.domain.analysis import FieldValue
from services.domain.policy import Company
from services.reading.page.candidates import Candidate, alternatives, joint_certainty
from services.reading.page.document import Document
from services.reading.page.layout import Line
from services.reading.page.spans import Span, evidence_of
from services.reading.parties.addresses import is_address
from services.reading.receipts.names import Name, names_on
from services.reading.receipts.trades import TRADE
from services.values.names import LEGAL_FORM, name_key
from services.values.text import squeeze

HEAD_ROWS = 14
CLUES = {
    "labelled": 3.5, "legal": 3.0, "trade": 1.5, "over_details": 2.0, "near_details": 1.0, "first": 1.0,
    "repeated": 1.0, "large": 0.5, "below_address": -3.5, "scrawled": -2.5, "short": -1.5, "sentence": -2.5,
}  # fmt: skip
TRUSTED = 3.0
SAFE_MARGIN = 1.75
OPEN_TO_DOUBT = 0.75

_REGISTRATION = re.compile(r"\W*[A-Z]{0,3}\d{5,12}[- ]*[A-Z]{0,3}\W*")
_WORDS = re.compile(r"\b[A-Z]\w{2,} [A-Z]\w{2,}")
_OWNER = re.compile(r"\w by\b", re.IGNORECASE)
_PHONE = re.compile(r"\W*(?:\d{2,5}[ )./-]{1,3}){1,3}\d{3,8}")


class _Head(NamedTuple):
    names: list[Name]
    details: list[int]
    """The rows that hold an address, a phone number or a registration number."""
    address: int
    document: Document


def read_shop(document: Document, company: Company) -> FieldValue | None:
    rows = document.lines[:HEAD_ROWS]
    own = {name_key(name) for name in company.names}
    names = [name for name in names_on(rows, document) if name_key(name.text) not in own]
    if not names:
        return None
    rows = [row for row in rows[names[0].row :] if not any(span.line is row for name in names for span in name.spans)]
    address = next((row.index for row in rows if _is_address(row)), HEAD_ROWS)
    head = _Head(names, [row.index for row in rows if _is_detail(row)], address, document)
    scores = {name: sum(CLUES[clue] for clue in _clues(name, head)) for name in names}
    best, *others = sorted(names, key=lambda name: -scores[name])
    key = name_key(best.text)
    rivals = [name for name in others if name_key(name.text) not in key and key not in name_key(name.text)]
    margin = scores[best] - max(0.0, scores[rivals[0]] if rivals else 0)
    confidence = min(0.96, 0.8 + 0.06 * (scores[best] - TRUSTED), 0.5 + 0.3 * margin / SAFE_MARGIN)
    if _is_open_to_doubt(best, rivals, head):
        confidence = min(confidence, OPEN_TO_DOUBT)
    certainty = joint_certainty([_weakest_part(name) for name in names if name.text == best.text])
    field = best.spans[0].field(best.text, max(0.1, min(confidence, certainty)))
    field.evidence = evidence_of(best.text, [word for span in best.spans for word in span.words], best.spans[0].line)
    field.alternatives = alternatives([Candidate(name.text, name.spans[0], scores[name]) for name in rivals])
    return field


def _weakest_part(name: Name) -> Span:
    """Letters that spell a legal form vouch for themselves, and tell no two companies apart."""
    *spans, last = name.spans
    form = LEGAL_FORM.search(last.phrase.text, last.start + 1, last.end)
    if form and form.end() == last.end:
        last = Span(last.phrase, last.start, form.start())
    return min([*spans, last], key=lambda span: span.certainty)


def _is_open_to_doubt(name: Name, rivals: list[Name], head: _Head) -> bool:
    if name.registered:  # a shop that shows a brand and an owner may stand in the books under either name
        brands = [set(_clues(rival, head)) for rival in rivals if rival.row < name.row and not _is_scrawled(rival)]
        owned = _OWNER.search(name.spans[0].line.text)
        return any(owned or clues >= {"large", "repeated"} for clues in brands)
    if (
        any(rival.registered for rival in rivals) or name.spans[0].line.index != name.row
    ):  # its second row may be a motto
        return True
    return {"first", "trade", "labelled"}.isdisjoint(_clues(name, head))


def _is_address(row: Line) -> bool:
    return len(row.text.split()) > 1 and is_address(row.text, row.concepts) and not row.concepts & {"days", "web"}


def _is_detail(row: Line) -> bool:
    numbered = row.concepts & {"phone", "tax", "tax_id", "company_id"} and re.search(r"\d{3}", row.text)
    return bool(numbered or _REGISTRATION.fullmatch(row.text) or _PHONE.fullmatch(row.text) or _is_address(row))


def _clues(name: Name, head: _Head) -> list[str]:
    text, key = name.text, name_key(name.text)
    printed = [other for other in head.names if not _is_scrawled(other)]
    detail = next((row for row in head.details if name.row < row <= name.row + 4), None)
    between = sum(name.row < other.row < detail for other in printed) if detail else None
    elsewhere = (line for line in head.document.lines if all(line is not span.line for span in name.spans))
    clues = {
        "labelled": name.labelled,
        "legal": name.registered,
        "trade": bool(TRADE.search(text)),
        "over_details": between == 0,
        "near_details": between == 1,
        "first": name in printed[:1] and not _follows_a_passed_row(name, head),
        "repeated": len(key) > 3 and any(key in squeeze(line.text) for line in elsewhere if not _is_address(line)),
        "large": name.spans[0].phrase.size > 1.25 * head.document.body_size,
        "below_address": name.row > head.address,
        "scrawled": _is_scrawled(name) and not name.registered,
        "short": len(key) < 3 and key.isascii(),
        "sentence": sum(word.islower() for word in text.split()) > 2 or text.endswith("!"),
    }
    return [clue for clue, holds in clues.items() if holds]


def _follows_a_passed_row(name: Name, head: _Head) -> bool:
    """Clear words higher up that were taken for no name and no title: they may be the name all the same."""
    taken = {span.line for other in head.names for span in other.spans}
    return any(
        row not in taken and not row.concepts & {"invoice", "receipt", "document"} and _WORDS.search(row.text)
        for row in head.document.lines[: name.row]
    )


def _is_scrawled(name: Name) -> bool:
    """Handwriting above the print: in small letters, or hardly legible."""
    scores = [word.score for span in name.spans for word in span.words]
    return name.text.islower() or (max(scores) < 0.75 and name.text.isascii() and not TRADE.search(name.text))
