"""What registration adds to a document's reasons for a review."""

from decimal import Decimal
from typing import NamedTuple

from services import history
from services.checks.amounts import amount
from services.db.pool import Queries
from services.documents.store import Document
from services.domain.analysis import Analysis, Reason
from services.domain.policy import Policy
from services.erp import ledger
from services.erp.bill import Bill
from services.erp.ledger import Entry

UNDONE = "Approving registers it in the ERP, which cannot be undone."


class Concerns(NamedTuple):
    reasons: list[Reason]
    grounds: dict[str, str]
    """For the one `approval_required`."""


def goes_to_erp(document: Document) -> bool:
    return bool(document.policy.erp.url) and document.require_analysis().payable


def concerns_erp(document: Document) -> bool:
    """Also a document that was sent, and has since changed its type or lost its ERP."""
    return goes_to_erp(document) or document.erp is not None


async def concerns(db: Queries, document: Document, *, doubted: bool) -> Concerns:
    """`doubted`: there are other reasons, so the document is not proven, and one review settles everything."""
    if not concerns_erp(document):
        return Concerns([], {})
    entry, twins = await ledger.look_up(db, document)
    reasons = _about_its_bill(document, entry) if entry else []
    if entry and (entry.status == "registered" or (entry.may_be_there and not goes_to_erp(document))):
        there = f"{_standing(entry)} Nothing decided here changes that."
        return Concerns(reasons, {"erp": there} if doubted or reasons else {})
    if not goes_to_erp(document):
        return Concerns([], {})
    reasons += map(_registered_before, twins)
    why = await _why_not_unattended(db, document, doubted=doubted or bool(reasons))
    if why is None:
        return Concerns(reasons, {})
    standing = _standing(entry) if entry and entry.may_be_there else ""
    return Concerns(reasons, {"erp": " ".join(filter(None, (UNDONE, why, standing)))})


async def _why_not_unattended(db: Queries, document: Document, *, doubted: bool) -> str | None:
    """None if no person is needed. Empty if one is, and nothing need be added to what the review says already."""
    analysis = document.require_analysis()
    if analysis.document_type == "receipt":
        return "It is a receipt, so it may be paid already."
    if _partly_settled(analysis):
        return "The amount due is not the total, so it may be paid already."
    if doubted or analysis.document_type != "invoice" or not _is_small(analysis, document.policy):
        return ""
    if not await history.approved_before(db, document):
        return "No person has approved this vendor with this bank account yet."
    return None


def _partly_settled(analysis: Analysis) -> bool:
    due = amount(analysis, "amount_due")
    return bool(amount(analysis, "prepaid")) or (due is not None and due != amount(analysis, "total"))


def _is_small(analysis: Analysis, policy: Policy) -> bool:
    limit = policy.approval_amounts.get(analysis.value("currency") or "", Decimal(0))
    total = amount(analysis, "total")
    return total is not None and 0 <= total < limit


def _about_its_bill(document: Document, entry: Entry) -> list[Reason]:
    reasons = []
    if entry.remark and entry.status == "registered":
        reasons.append(Reason(code="erp_differs", message=f"{entry.remark} Mend the bill there, then approve."))
    elif entry.remark and goes_to_erp(document):
        message = f"The ERP refused the document: {entry.remark} Correct it here or there, then approve."
        reasons.append(Reason(code="erp_refused", message=message))
    if entry.may_be_there and entry.fingerprint != Bill.of(document.require_analysis()).fingerprint():
        message = "Other values than these were sent to the ERP. No second bill is made: check and mend the one there."
        reasons.append(Reason(code="erp_differs", message=message))
    return reasons


def _registered_before(twin: Entry) -> Reason:
    message = (
        f"What looks like the same invoice was sent to the ERP on {twin.created_at:%Y-%m-%d}{_as(twin)}, "
        "and then deleted, rejected or cancelled here. Approve only if the ERP does not have it."
    )
    return Reason(code="registered_before", message=message, details={"document_id": str(twin.origin)})


def _standing(entry: Entry) -> str:
    if entry.status == "registered":
        return f"The ERP has this bill already{_as(entry)}."
    return "An earlier try got no clear answer, so the ERP may have this bill already."


def _as(entry: Entry) -> str:
    return f" as {entry.reference}" if entry.reference else ""
