"""Applies a reviewer's corrections to an analysis."""

from collections.abc import Mapping
from decimal import Decimal

from pydantic import BaseModel

from services import reading
from services.domain.analysis import Alternative, Analysis, Conventions, FieldKind, FieldValue, LineItem
from services.domain.decision import Typed, TypedLineItem
from services.domain.policy import Policy
from services.errors import Invalid
from services.values.typed import normalise

Corrections = Mapping[str, Typed | list[TypedLineItem]]

SIGNED_BY_TYPE = ("subtotal", "tax_total", "total", "amount_due")


class Change(BaseModel):
    field: str
    before: str | list[LineItem] | None
    after: str | list[LineItem] | None


def correct(analysis: Analysis, corrections: Corrections, policy: Policy) -> tuple[Analysis, list[Change]]:
    """Raises Invalid for a value that is malformed, and then changes nothing."""
    corrected = analysis.model_copy(update={"fields": dict(analysis.fields)})
    for name in sorted(corrections, key=lambda name: name != "document_type"):
        try:
            _apply(corrected, name, corrections[name], policy)
        except Invalid as error:
            raise Invalid("invalid_correction", f"{name}: {error.message}") from error
    if "total" in corrections and "amount_due" in corrected.fields.keys() - corrections and _all_is_due(analysis):
        corrections = {**corrections, "amount_due": corrections["total"]}
        _apply(corrected, "amount_due", corrections["total"], policy)
    corrected.findings = [finding for finding in corrected.findings if finding.field not in corrections]
    corrected.summary = reading.summarise(corrected)
    corrected.confidence = reading.overall_confidence(corrected, policy.required_fields(corrected.document_type))
    touched = dict.fromkeys([*corrections, *SIGNED_BY_TYPE])
    changes = [Change(field=name, before=_value(analysis, name), after=_value(corrected, name)) for name in touched]
    return corrected, [change for change in changes if change.before != change.after]


def _all_is_due(analysis: Analysis) -> bool:
    """Then the amount due is the total once more, and a correction of the one holds for the other."""
    return analysis.value("amount_due") == analysis.value("total")


def _apply(analysis: Analysis, name: str, typed: Typed | list[TypedLineItem], policy: Policy) -> None:
    kinds = policy.field_kinds(analysis.document_type)
    if name == "line_items":
        if not isinstance(typed, list | None):
            raise _invalid("give the whole list of items.")
        stored = {number for item in analysis.line_items for number in (item.quantity, item.unit_price, item.amount)}
        analysis.line_items = [_line_item(item, analysis.conventions, stored) for item in typed or ()]
    elif isinstance(typed, list):
        raise _invalid("give one value, not a list.")
    elif name == "document_type":
        _change_type(analysis, str(typed), policy)
    elif name not in kinds and name not in analysis.fields:
        raise _invalid(f"there is no such field. Choose from {', '.join(kinds)}.")
    elif (value := _stored_form(kinds.get(name, "text"), typed, analysis.conventions)) is None:
        analysis.fields.pop(name, None)
    else:
        if analysis.document_type == "credit_note" and name in SIGNED_BY_TYPE:
            value = value.removeprefix("-")
        analysis.fields[name] = _human_value(value, analysis.fields.get(name))


def _change_type(analysis: Analysis, document_type: str, policy: Policy) -> None:
    if document_type not in (*policy.type_names, analysis.document_type):
        raise _invalid(f"choose one of {', '.join(policy.type_names)}.")
    before, now = policy.field_kinds(analysis.document_type), policy.field_kinds(document_type)
    analysis.document_type, analysis.type_confidence = document_type, 1.0
    if now != before:  # keep what both types mean alike
        analysis.fields = {name: field for name, field in analysis.fields.items() if now.get(name) == before.get(name)}
        analysis.findings = [each for each in analysis.findings if each.field in (None, *analysis.fields)]
    if document_type == "credit_note" and (analysis.value("total") or "").startswith("-"):
        for name in analysis.fields.keys() & SIGNED_BY_TYPE:
            field = analysis.fields[name]
            analysis.fields[name] = field.model_copy(update={"value": field.value.removeprefix("-")})


def _human_value(value: str, before: FieldValue | None) -> FieldValue:
    seen: list[FieldValue | Alternative] = [before, *before.alternatives] if before else []
    evidence = next((candidate.evidence for candidate in seen if candidate.value == value), None)
    return FieldValue(value=value, confidence=1.0, source="human", evidence=evidence)


def _line_item(item: TypedLineItem, conventions: Conventions, untouched: set[str | None]) -> LineItem:
    """A number that is sent back as we stored it stays: `1.250` would be ambiguous on a page with decimal commas."""
    numbers = item.model_dump(exclude={"description", "evidence"})
    stored = {
        name: typed if typed in untouched else _stored_form("amount", typed, conventions)
        for name, typed in numbers.items()
    }
    return LineItem(description=item.description or "", evidence=item.evidence, **stored)


def _stored_form(kind: FieldKind, typed: Typed, conventions: Conventions) -> str | None:
    if isinstance(typed, int | float):
        return normalise(kind, f"{Decimal(str(typed)):f}", Conventions(decimal_mark="."))
    return normalise(kind, typed, conventions) if typed and typed.strip() else None


def _value(analysis: Analysis, name: str) -> str | list[LineItem] | None:
    if name == "line_items":
        return analysis.line_items
    return analysis.document_type if name == "document_type" else analysis.value(name)


def _invalid(message: str) -> Invalid:
    return Invalid("invalid_correction", message)
