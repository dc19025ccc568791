"""A mail or an archive is no document itself: each file in it becomes one, with a thread of its own."""

from collections.abc import Iterable
from dataclasses import replace
from uuid import UUID

from services.access.callers import Caller
from services.backend import Backend
from services.documents import analyses, intake, spool
from services.documents.store import Document
from services.domain.analysis import Analysis
from services.domain.pages import Attachment


async def open_bundle(backend: Backend, caller: Caller, bundle: Document) -> list[UUID]:
    """Its files may come to ten times its size, so they wait on disk and pass through memory one by one."""
    with spool.opened(backend.settings.home) as (path, file):
        async with backend.room.hold(bundle.size):
            largest = await backend.parsers.run(
                backend.settings.parse_seconds,
                spool.unpack_into,
                path,
                await backend.files.get(bundle.document_id),
                bundle.require_media_type(),
            )
        async with backend.room.hold(largest):
            return await adopt(backend, caller, bundle, spool.parts_in(file))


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
