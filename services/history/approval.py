"""When a document that is in order still needs a person's yes."""

from collections.abc import Mapping
from decimal import Decimal
from uuid import UUID

from services.db.pool import Queries
from services.documents.store import Document
from services.domain.analysis import Analysis, Reason
from services.domain.policy import Policy
from services.history.marks import Marks


def approval_required(grounds: Mapping[str, str]) -> list[Reason]:
    """One reason for all the grounds, each a sentence under a name. None without any."""
    message = " ".join(grounds.values())
    return [Reason(code="approval_required", message=message, details=dict(grounds))] if grounds else []


def grounds_in_amount(analysis: Analysis, policy: Policy) -> dict[str, str]:
    """We know no exchange rates, so once any amount is set, a currency without one always needs approval."""
    total, currency = analysis.value("total"), analysis.value("currency")
    if not (policy.approval_amounts and analysis.payable and total):
        return {}
    if currency is None:
        return {"amount": "The currency is unknown, so the total cannot be held against an approval amount."}
    if (limit := policy.approval_amounts.get(currency)) is None:
        return {"amount": f"No approval amount is set for {currency}, so every total in it needs approval."}
    if abs(Decimal(total)) > limit:
        return {"amount": f"The total, {total} {currency}, is above the approval amount of {limit:f} {currency}."}
    return {}


async def note_approval(transaction: Queries, document: Document) -> None:
    """For a version that is being saved on a person's approval."""
    await transaction.execute(
        """INSERT INTO marks SELECT unnest(%(marks)s::uuid[]), seq, version, id FROM documents WHERE id = %(id)s
           ON CONFLICT DO NOTHING""",
        id=document.document_id,
        marks=[mark for either in _approved_marks(document) for mark in either],
    )


async def approved_before(db: Queries, document: Document) -> bool:
    """Whether a person has approved this vendor, and each account that this document names, on a saved document."""
    wanted = _approved_marks(document)
    rows = await db.all(
        """SELECT wanted FROM unnest(%(marks)s::uuid[]) wanted, LATERAL (
               SELECT FROM saved_marks WHERE mark = wanted AND document_id <> %(id)s LIMIT 1) approved""",
        id=document.document_id,
        marks=[mark for either in wanted for mark in either],
    )
    found = {row["wanted"] for row in rows}
    return all(found.intersection(either) for either in wanted)


def _approved_marks(document: Document) -> list[list[UUID]]:
    marks = Marks(document.workspace, document.require_analysis())
    return [marks.vendor("approved"), *(marks.account(field, "approved") for field in marks.accounts())]
