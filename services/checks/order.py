"""Which reasons a reviewer sees first."""

from collections.abc import Iterable

from services.domain.analysis import Reason

WORST_FIRST = (
    "hidden_text",
    "xml_mismatch",
    "bank_account_changed",
    "duplicate",
    "marked_void",
    "multiple_documents",
    "issued_by_own_company",
    "addressed_to_another",
    "totals_mismatch",
    "rule_failed",
    "missing_field",
    "ambiguous_date",
    "implausible_date",
    "invalid_identifier",
    "low_confidence",
    "approval_required",
)
_RANK = {code: rank for rank, code in enumerate(WORST_FIRST)}
_OTHERS = _RANK["missing_field"]


def worst_first(reasons: Iterable[Reason]) -> list[Reason]:
    """Signs of fraud, then wrong sums, then doubts. Equal reasons appear once."""
    unique = {(reason.code, reason.field, reason.message): reason for reason in reasons}
    return sorted(unique.values(), key=lambda reason: _RANK.get(reason.code, _OTHERS))
