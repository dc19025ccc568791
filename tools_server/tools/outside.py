"""Tools that reach other systems. Only the workspace's policy says which: no argument names an address."""

from services.access.callers import Caller
from services.backend import Backend
from services.domain.analysis import Reason
from services.domain.record import Registration
from services.erp import sending
from services.notifications import outbox
from tools_server.tool import DocumentInput, WriteResult, tool

FOR_A_PERSON = {"needs_approval": "APPROVAL_REQUIRED", "refused": "ERP_REFUSED", "differs": "ERP_DIFFERS"}


class ErpResult(WriteResult):
    erp: Registration | None
    reasons: list[Reason]


@tool(writes=True, outside=True)
async def create_erp_record(backend: Backend, caller: Caller, args: DocumentInput) -> ErpResult:
    """Register a saved payable document in the ERP, which cannot be undone. Use it when save_analysis suggests it.

    It answers APPROVAL_REQUIRED unless a person has approved or the unattended rule holds. No file gets two bills.
    """
    outcome, erp, reasons = await sending.register(backend, caller, args.document_id)
    result = ErpResult(already_exists=outcome == "already_exists", erp=erp, reasons=list(reasons))
    if outcome == "not_wanted":
        result.success, result.reason = False, "NO_ERP_OR_NOT_PAYABLE"
    elif outcome in FOR_A_PERSON:
        result.success, result.reason, result.suggested_action = False, FOR_A_PERSON[outcome], "REVIEW"
    return result


class NotificationResult(WriteResult):
    sent: list[outbox.Outcome]
    failed: list[outbox.Outcome]
    """These are tried again later."""


@tool(writes=True, outside=True)
async def send_notification(backend: Backend, caller: Caller, args: DocumentInput) -> NotificationResult:
    """Tell the configured destinations where a document stands. Use it to have that go out now: none is told twice.

    It takes neither an address nor a text.
    """
    outcomes = await outbox.send(backend, caller, args.document_id)
    if outcomes is None:
        return NotificationResult(success=False, reason="NO_DESTINATION", sent=[], failed=[])
    sent, failed = [each for each in outcomes if not each.problem], [each for each in outcomes if each.problem]
    return NotificationResult(
        success=not failed,
        reason="NOT_DELIVERED" if failed else None,
        already_exists=not outcomes,
        sent=sent,
        failed=failed,
    )
