"""Saves an analysis: once per version, and only if the checks hold inside the same transaction."""

from typing import Literal, NamedTuple
from uuid import UUID

from services import history
from services.access.callers import Caller
from services.backend import Backend
from services.documents import store
from services.documents.validation import validate
from services.domain.analysis import Reason
from services.erp.rules import concerns_erp
from services.errors import Conflict
from services.learning.approvals import learn_from


class Saving(NamedTuple):
    outcome: Literal["saved", "already_exists", "refused"]
    version: int | None
    reasons: tuple[Reason, ...] = ()
    register: bool = False


async def save(backend: Backend, caller: Caller, document_id: UUID, version: int | None) -> Saving:
    async with backend.db.transaction() as transaction:
        document = await store.lock(transaction, caller, document_id)
        document.require_analysis()
        current = document.analysis_version
        if document.saved_version == (version or current) and not document.hold:
            return Saving("already_exists", document.saved_version, register=concerns_erp(document))
        if version not in (None, current):
            raise Conflict("stale_version", f"Version {version} is not the current analysis, which is {current}.")
        await history.take_turn(transaction, document)
        verdict = await validate(transaction, document)
        if not verdict.passed:
            return Saving("refused", current, tuple(verdict.reasons))
        if document.thread and not caller.lease:
            raise Conflict("run_owns_document", f"The document is {document.status}, and only its run may save it.")
        await transaction.execute(
            """WITH stamped AS (
                   UPDATE analyses SET saved_at = coalesce(saved_at, now())
                   WHERE document_id = %(id)s AND version = %(version)s
               )
               UPDATE documents SET saved_version = %(version)s, hold = NULL, updated_at = now(),
                      status = CASE WHEN thread IS NULL THEN 'completed' ELSE status END
               WHERE id = %(id)s""",
            id=document_id,
            version=current,
        )
        if document.approval:
            await history.note_approval(transaction, document)
    await learn_from(backend, document)
    return Saving("saved", current, register=concerns_erp(document))
