"""A document's fields as the review page lays them out: the doubtful ones first."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from services.domain.analysis import Alternative, Analysis, FieldValue, Reason
from services.domain.policy import Policy

LEADING = ("document_type", "vendor_name", "vendor_tax_id")
USUAL = (*LEADING, "invoice_number", "issue_date", "due_date", "currency", "subtotal", "tax_total", "total")
"""Offered even when nothing was found for them."""
LINE_ITEMS = "line_items"
WHOLE_DOCUMENT = ""
MOST_EDITABLE_LINES = 300


@dataclass(frozen=True)
class Entry:
    name: str
    kind: str
    read: FieldValue | None
    reasons: list[Reason]

    @property
    def value(self) -> str:
        return self.read.value if self.read else ""

    @property
    def runners_up(self) -> list[Alternative]:
        return self.read.alternatives if self.read and self.reasons else []


@dataclass(frozen=True)
class Form:
    doubtful: list[Entry]
    settled: list[Entry]
    unused: list[Entry]
    reasons: dict[str, list[Reason]]
    """By the field that they are shown at."""


def form_of(analysis: Analysis, reasons: Sequence[Reason], policy: Policy) -> Form:
    kinds = policy.field_kinds(analysis.document_type)
    is_own_type = analysis.document_type in policy.document_types
    usual = ("document_type", *kinds) if is_own_type else USUAL
    by_place = reasons_by_place(reasons)
    kind = FieldValue(value=analysis.document_type, confidence=analysis.type_confidence, source="layout")
    read = analysis.fields | {"document_type": kind}
    doubted = [name for name in by_place if name not in (LINE_ITEMS, WHOLE_DOCUMENT)]
    entries = [
        Entry(name, kinds.get(name, "text"), read.get(name), by_place.get(name, []))
        for name in dict.fromkeys([*doubted, *(name for name in LEADING if name in usual), *kinds, *read])
    ]
    others = entries[len(doubted) :]
    shown = {*read, *(usual if analysis.payable or is_own_type else ())}
    return Form(
        doubtful=entries[: len(doubted)],
        settled=[entry for entry in others if entry.name in shown],
        unused=[entry for entry in others if entry.name not in shown],
        reasons=by_place,
    )


def reasons_by_place(reasons: Sequence[Reason]) -> dict[str, list[Reason]]:
    by_place = defaultdict(list)
    for reason in reasons:
        by_place[reason.field or WHOLE_DOCUMENT].append(reason)
    return dict(by_place)
