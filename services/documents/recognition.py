"""Runs OCR over a document's pages in parallel. Each page is stored as it finishes, so none is paid for twice."""

import asyncio
from collections import defaultdict

from services.access.callers import Caller
from services.backend import Backend
from services.documents import jobs, store
from services.documents.contents import StoredContent, load_content, load_page
from services.domain.analysis import Box
from services.ocr.doubts import WHOLE_PAGE

PAGE_SECONDS = 300


async def recognise(
    backend: Backend, caller: Caller, document: store.Document, *, second: bool, page: int | None = None
) -> list[int]:
    """Read the scanned pages, or look again at what the analysis doubts or at one `page`. Returns those newly read."""
    stored = await load_content(backend.db, document.document_id)
    wanted = _doubted(document, stored) if second else {number: [] for number in stored.unread_pages}
    if page and not stored.unread_pages:
        wanted = await _whole(backend, document, stored, page)
        second = True
    if not wanted:
        return []
    data = await backend.files.get(document.document_id)
    pages = await backend.parsers.run(backend.settings.parse_seconds, jobs.pick_pages, stored.packed, list(wanted))
    waiting = iter(pages.items())

    async def take_turns() -> None:
        """Asks for one page at a time, so that a long scan queues fairly with short ones."""
        for number, before in waiting:
            page = await backend.recognisers.run(
                PAGE_SECONDS, jobs.recognise, data, document.require_media_type(), before, wanted[number]
            )
            await backend.db.execute(
                """INSERT INTO ocr_pages VALUES (%(id)s, %(number)s, %(reading)s, %(page)s)
                   ON CONFLICT (document_id, number) DO UPDATE SET reading = excluded.reading, page = excluded.page
                   WHERE ocr_pages.reading < excluded.reading""",
                id=document.document_id,
                number=number,
                reading=2 if second else 1,
                page=page,
            )
            await store.load(backend.db, caller, document.document_id)  # raises once the run is cancelled

    try:
        async with asyncio.TaskGroup() as group:
            for _ in range(backend.recognisers.size):
                group.create_task(take_turns())
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
    return sorted(wanted)


async def _whole(backend: Backend, document: store.Document, stored: StoredContent, page: int) -> dict[int, list[Box]]:
    has_a_picture = (await load_page(backend, document, page))[0].kind in ("text", "scan")
    return {page: [WHOLE_PAGE]} if has_a_picture and page not in stored.reread_pages else {}


def _doubted(document: store.Document, stored: StoredContent) -> dict[int, list[Box]]:
    boxes = defaultdict(list)
    for region in document.doubts or ():
        if region.page not in stored.reread_pages:
            boxes[region.page].append(region.box)
    return boxes
