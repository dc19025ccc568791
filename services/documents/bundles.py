"""A mail or an archive is no document itself: each file in it becomes one, with a thread of its own."""

from collections.abc import Iterable
from dataclasses import replace
from uuid import UUID

from services import formats
from services.access.callers import Caller
from services.backend import Backend
from services.documents import analyses, intake
from services.documents.store import Document
from services.domain.analysis import Analysis
from services.domain.pages import Attachment


async def open_bundle(backend: Backend, caller: Caller, bundle: Document) -> list[UUID]:
    data = await backend.files.get(bundle.document_id)
    parts = await backend.parsers.run(backend.settings.parse_seconds, formats.unpack, data, bundle.require_media_type())
    return await adopt(backend, caller, bundle, parts)


async def adopt(backend: Backend, caller: Caller, bundle: Document, parts: Iterable[Attachment]) -> list[UUID]:
    """Safe to repeat, since the same bytes give the same child."""
    sender = replace(caller, role="submitter", lease=None)
    submitted = [await intake.submit_unattended(backend, sender, *part, parent_id=bundle.document_id) for part in parts]
    children = list(dict.fromkeys(child.document_id for child in submitted))
    await backend.db.execute(
        "UPDATE documents SET children = %(children)s WHERE id = %(id)s", id=bundle.document_id, children=children
    )
    summary = f"Holds {len(children)} document{'' if len(children) == 1 else 's'}"
    analysis = Analysis(document_type="bundle", summary=summary, confidence=1)
    await analyses.add_version(backend.db, caller, bundle, analysis)
    return children
