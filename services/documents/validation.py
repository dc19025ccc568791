"""Whether a document's current analysis may be saved."""

from typing import NamedTuple

from services import checks, history
from services.db.pool import Queries
from services.documents.store import Document
from services.domain.analysis import Reason
from services.erp import rules as erp_rules

ACCEPTED_WHATEVER_THE_VALUE = {"approval_required", "low_confidence"}


class Verdict(NamedTuple):
    reasons: list[Reason]
    """Every reason for a review, worst first."""
    passed: bool
    """There is none, or a person has accepted them all."""


async def validate(db: Queries, document: Document) -> Verdict:
    analysis = document.require_analysis()
    reasons = checks.check(analysis, document.policy) + await history.check(db, document)
    erp = await erp_rules.concerns(db, document, doubted=bool(reasons or document.hold or document.approval))
    grounds = history.grounds_in_amount(analysis, document.policy) | erp.grounds
    reasons += erp.reasons + history.approval_required(grounds)
    if document.hold:
        reasons.append(document.hold)
    approval = document.approval
    accepted = approval.reasons if approval and approval.version == document.analysis_version else []
    passed = {_identity(reason) for reason in reasons} <= {_identity(reason) for reason in accepted}
    return Verdict(checks.worst_first(reasons), passed)


def _identity(reason: Reason) -> tuple[str, str | None, str]:
    """The message holds the figures, so a correction that is wrong in a new way makes a new reason."""
    if reason.code == "bank_account_changed":  # which of the vendor's accounts it is shown beside may change
        return reason.code, reason.field, reason.details["new"]
    if reason.code == "approval_required" and "erp" in reason.details:  # the person must have been told of the ERP
        return reason.code, reason.field, "erp"
    return reason.code, reason.field, "" if reason.code in ACCEPTED_WHATEVER_THE_VALUE else reason.message
