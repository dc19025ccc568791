"""A document's pages: extracted once, stored, and read by id."""

from uuid import UUID

from pydantic import BaseModel

from services.backend import Backend
from services.db.pool import Queries
from services.documents import jobs
from services.documents.store import Document
from services.domain.pages import Page
from services.errors import Conflict, NotFound

NO_PAGES = "The document has no pages. Call extract_document_content first or, for a bundle, read its children."


class StoredContent(BaseModel):
    packed: jobs.PackedContent
    page_count: int
    unread_pages: list[int]
    """Scanned pages that OCR has not read yet."""
    reread_pages: list[int]


async def extract(backend: Backend, document: Document) -> jobs.Extraction:
    media_type = document.require_media_type()
    async with backend.room.hold(document.size):
        data = await backend.files.get(document.document_id)
        extraction = await backend.parsers.run(backend.settings.parse_seconds, jobs.extract, data, media_type)
    await backend.db.execute(
        """INSERT INTO contents VALUES (%(id)s, %(content)s, %(page_count)s, %(scanned_pages)s)
           ON CONFLICT (document_id) DO UPDATE
           SET content = excluded.content, page_count = excluded.page_count, scanned_pages = excluded.scanned_pages""",
        id=document.document_id,
        **extraction._asdict(),
    )
    return extraction


async def load_content(db: Queries, document_id: UUID) -> StoredContent:
    row = await db.first(
        """SELECT content, page_count, scanned_pages, pages, numbers, reread
           FROM contents c, LATERAL (
               SELECT array_agg(page) AS pages, array_agg(number) AS numbers,
                      array_agg(number) FILTER (WHERE reading = 2) AS reread
               FROM ocr_pages WHERE document_id = c.document_id) o
           WHERE document_id = %(id)s""",
        id=document_id,
    )
    if row is None:
        raise Conflict("not_extracted", NO_PAGES)
    return StoredContent(
        packed=jobs.PackedContent(row["content"], row["pages"] or []),
        page_count=row["page_count"],
        unread_pages=sorted(set(row["scanned_pages"]) - set(row["numbers"] or ())),
        reread_pages=row["reread"] or [],
    )


async def load_page(backend: Backend, document: Document, number: int) -> tuple[Page, int]:
    """One page, and how many there are."""
    stored = await load_content(backend.db, document.document_id)
    if not 1 <= number <= stored.page_count:
        raise NotFound("page_not_found", f"There is no page {number}: the document has {stored.page_count}.")
    pages = await backend.parsers.run(backend.settings.parse_seconds, jobs.pick_pages, stored.packed, [number])
    return jobs.unpack_page(pages[number]), stored.page_count
