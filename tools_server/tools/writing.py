"""Tools that write. Each is validated and safe to repeat. None approves a review."""

from pydantic import Field

from services.access.callers import Caller
from services.backend import Backend
from services.documents import saving, store
from services.domain.analysis import Reason
from services.domain.text import Name, Text
from services.reviews import requests
from tools_server.tool import DocumentInput, WriteResult, tool
from tools_server.tools.lookup import VersionInput


class SaveResult(WriteResult):
    analysis_version: int | None
    reasons: list[Reason]


@tool(writes=True)
async def save_analysis(backend: Backend, caller: Caller, args: VersionInput) -> SaveResult:
    """Save the analysis as the document's result. Use it after validate_analysis.

    It answers CHECKS_FAILED for what has neither passed the checks nor been approved. Earlier versions are kept.
    """
    outcome, version, reasons, register = await saving.save(backend, caller, args.document_id, args.analysis_version)
    result = SaveResult(already_exists=outcome == "already_exists", analysis_version=version, reasons=list(reasons))
    if outcome == "refused":
        result.success, result.reason, result.suggested_action = False, "CHECKS_FAILED", "REVIEW"
    elif register:
        result.suggested_action = "REGISTER"
    return result


class UpdateInput(DocumentInput):
    tags: list[Name] | None = Field(None, max_length=100, description="Replaces the tags.")
    notes: Text | None = Field(None, description="Replaces the notes.")


@tool(writes=True)
async def update_document(backend: Backend, caller: Caller, args: UpdateInput) -> WriteResult:
    """Set a document's tags or notes. Use it to label or comment: values change only through a review."""
    changed = await store.annotate(backend.db, caller, args.document_id, args.tags, args.notes)
    return WriteResult(already_exists=not changed)


class ReviewInput(DocumentInput):
    note: Text = Field("", description="What the reviewer should look at.")
    reasons: list[Reason] = Field([], description="Counts only when the document's own run calls.")


@tool(writes=True)
async def request_human_review(backend: Backend, caller: Caller, args: ReviewInput) -> WriteResult:
    """Send a document to a person. Use it when checks fail, or when something looks wrong although they pass."""
    if caller.lease:
        await requests.open_review(backend.db, caller, args.document_id, args.reasons)
        return WriteResult()
    return WriteResult(already_exists=not await requests.hold_for_review(backend, caller, args.document_id, args.note))
