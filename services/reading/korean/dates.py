"""When a Korean document was issued and is due. Dates run from year to day, so `20/10/31` is in no doubt."""

import re
from contextlib import suppress
from datetime import date

from services.domain.analysis import Alternative, FieldValue
from services.reading.classification import SURE, UNSURE
from services.reading.korean.form import Form
from services.reading.korean.items import Table
from services.reading.korean.kind import TIME
from services.reading.korean.pieces import Piece
from services.reading.page.candidates import Candidate, decide
from services.values.dates import find_dates

ON_A_FORM = {"issued": 0.97, "dated": 0.83}
ON_A_SLIP = {"issued": 0.9, "dated": 0.9}
TIMED, UNLABELLED = 0.96, 0.82
LIMIT = re.compile(r"부터|까지|소멸|만료|^[^:]*~")
"""From and until, as in a billing period or the shop's terms. Hours are no such period."""
DATED_NUMBER = re.compile(r"20[0-3]\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])")


def read_dates(form: Form, table: Table, kind: str, number: FieldValue | None) -> dict[str, FieldValue | None]:
    scores = ON_A_SLIP if kind == "receipt" else ON_A_FORM
    labelled, unlabelled = _labelled(form, scores), _unlabelled(form)
    issued = decide(_outside(table, labelled) or _outside(table, unlabelled) or labelled + unlabelled)
    if issued and number and form.scanned and kind in ("receipt", "tax_invoice"):
        _compare(issued, number)
    return {"issue_date": issued, "due_date": decide(_labelled(form, {"due_date": SURE}))}


def _outside(table: Table, dates: list[Candidate]) -> list[Candidate]:
    """An item's date is that of its delivery."""
    return [each for each in dates if each.span.line not in table.lines]


def _compare(issued: FieldValue, number: FieldValue) -> None:
    """A tax invoice's number starts with its date, as most tills' do, which tests what OCR read of both."""
    if not (found := DATED_NUMBER.match(number.value)):
        return
    with suppress(ValueError):
        day = date.fromisoformat(found[0])
        apart = (date.fromisoformat(issued.value) - day).days
        if not apart and not issued.alternatives:
            issued.confidence = SURE
        elif apart not in (0, 1):  # a till's day goes on after midnight
            issued.confidence = min(issued.confidence, UNSURE)
            issued.alternatives.append(Alternative(value=day.isoformat(), evidence=number.evidence))


def _labelled(form: Form, scores: dict[str, float]) -> list[Candidate]:
    labels = [label for label in form.labels(*scores) if _is_whole(label, form)]
    return [found for label in labels for found in _dates(form.values(label), scores[label.role or ""])[:1]]


def _is_whole(label: Piece, form: Form) -> bool:
    """The last word of `최근 방문 일자` is not. On a scan, what stands before a label is as often noise."""
    return label.plain or form.scanned or label.role == "due_date"


def _unlabelled(form: Form) -> list[Candidate]:
    spoken_for = {piece for label in form.labels("due_date", "other_date") for piece in form.values(label)}
    return [
        found
        for line, row in form.rows.items()
        for found in _dates(
            [piece for piece in row if not piece.role and piece not in spoken_for and not LIMIT.search(piece.text)],
            TIMED if TIME.search(line.text) else UNLABELLED,
        )
    ]


def _dates(pieces: list[Piece], score: float) -> list[Candidate]:
    """Year, month and day may each stand in a cell of their own."""
    texts = [(piece.text, piece) for piece in pieces]
    if pieces and "년" in pieces[0].line.text:
        first = pieces[0].span
        rest_of_line = " ".join(phrase.text for phrase in first.line.phrases[first.phrase.index :])[first.start :]
        texts.append((rest_of_line, pieces[0]))
    for text, piece in texts:
        end = len(piece.text)
        candidates = [
            Candidate(day.isoformat(), piece.part(min(found.start, end - 1), min(found.end, end)).span, score)
            for found in find_dates(text)
            if (day := found.readings.get("ymd") or found.readings.get(None))
        ]
        if candidates:
            return candidates
    return []
