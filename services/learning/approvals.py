"""Learns from a document that was saved on a person's approval. Nothing else teaches."""

import structlog

from services.backend import Backend
from services.documents import jobs
from services.documents.contents import load_content
from services.documents.store import Document
from services.errors import DocagentError
from services.learning import store

log = structlog.get_logger()


async def learn_from(backend: Backend, document: Document) -> None:
    """A lesson that cannot be drawn costs one more review, so it never fails the save."""
    approved, approval = document.require_analysis(), document.approval
    name = approved.value("vendor_name")
    if not (approval and approval.version == document.analysis_version and approved.payable and name):
        return
    try:
        stored = await load_content(backend.db, document.document_id)
        known = await store.under_name(backend.db, document.workspace, name)
        lessons, terms = await backend.parsers.run(
            backend.settings.parse_seconds, jobs.teach, stored.packed, approved, document.policy, known
        )
    except DocagentError as error:
        log.warning("nothing learned", document_id=str(document.document_id), code=error.code)
        return
    if lessons and terms:
        await store.keep(backend.db, document, lessons, terms, approval.actor)
