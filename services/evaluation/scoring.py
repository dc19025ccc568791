"""Holds one document's record against its known answer."""

from contextlib import suppress
from decimal import Decimal

from pydantic import BaseModel
from rapidfuzz import fuzz

from services.domain.analysis import Conventions, FieldKind, LineItem
from services.domain.policy import Policy
from services.domain.record import Record
from services.errors import Invalid
from services.evaluation.cases import Accepted, Case
from services.values.identifiers import same_tax_id
from services.values.names import name_key
from services.values.text import squeeze
from services.values.typed import normalise

NOT_ABOUT_THE_READING = frozenset({"duplicate", "bank_account_changed", "approval_required", "invalid_identifier"})
"""These would stop a document however well it was read, so waiting only for them counts as needing no person."""
CLOSE_DESCRIPTION = 70


class Miss(BaseModel):
    file: str
    field: str
    expected: Accepted
    found: str | None
    saved: bool
    """No person would have seen it."""


class Outcome(BaseModel):
    case: Case
    failed: bool
    unattended: bool
    misses: list[Miss]
    wrong: bool
    """It holds a wrong value or lacks a required one. An optional field left empty is a miss, but not wrong."""
    rows_found: int
    rows_right: int


def score(case: Case, record: Record, policy: Policy) -> Outcome:
    analysis = record.analysis
    values, document_type = (analysis.values(), analysis.document_type) if analysis else ({}, "")
    kinds, required = policy.field_kinds(document_type), policy.required_fields(document_type)
    codes = {reason.code for reason in record.review.reasons} if record.review else set()
    excused = frozenset() if case.must_review else NOT_ABOUT_THE_READING
    unattended = record.status in ("completed", "waiting_human") and codes <= excused and not record.children
    signless = document_type == "credit_note"  # its type carries the sign, however the label writes it
    misses = [
        Miss(file=case.name, field=name, expected=expected, found=values.get(name), saved=unattended)
        for name, expected in case.fields.items()
        if not _is_right(name, kinds.get(name, "text"), expected, values.get(name), signless)
    ]
    rows = analysis.line_items if analysis and case.line_items is not None else []
    return Outcome(
        case=case,
        failed=record.status not in ("completed", "waiting_human"),
        unattended=unattended,
        misses=misses,
        wrong=any(miss.found is not None or miss.field in required for miss in misses),
        rows_found=len(rows),
        rows_right=_rows_right(case.line_items or [], rows, signless),
    )


def _is_right(name: str, kind: FieldKind, expected: Accepted, found: str | None, signless: bool) -> bool:
    if expected is None or found is None:
        return expected == found
    options = [expected] if isinstance(expected, str) else expected
    if signless and kind == "amount":
        options, found = [option.removeprefix("-") for option in options], found.removeprefix("-")
    return any(_same(name, kind, option, found) for option in options)


def _same(name: str, kind: FieldKind, expected: str, found: str) -> bool:
    if name.endswith("_name"):
        return name_key(expected) == name_key(found)
    if name.endswith("tax_id"):
        return same_tax_id(expected, found)
    if kind == "text":
        return squeeze(expected) == squeeze(found)
    with suppress(Invalid):
        expected = normalise(kind, expected, Conventions(decimal_mark="."))
        return Decimal(expected) == Decimal(found) if kind == "amount" else expected == found
    return False


def _rows_right(expected: list[LineItem], found: list[LineItem], signless: bool) -> int:
    left = list(found)
    for row in expected:
        if match := next((other for other in left if _same_row(row, other, signless)), None):
            left.remove(match)
    return len(found) - len(left)


def _same_row(expected: LineItem, found: LineItem, signless: bool) -> bool:
    numbers = ((expected.quantity, found.quantity), (expected.amount, found.amount))
    if not all(one is None or _is_right("", "amount", one, other, signless) for one, other in numbers):
        return False
    descriptions = squeeze(expected.description), squeeze(found.description)
    return not descriptions[0] or fuzz.partial_ratio(*descriptions) >= CLOSE_DESCRIPTION
