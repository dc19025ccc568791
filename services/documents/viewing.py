"""A page as a person is shown it: its picture, its words, and the values that a click on them could mean."""

import io
from collections.abc import Iterable

from pydantic import BaseModel

from services import ocr
from services.backend import Backend
from services.documents.contents import load_content, load_page
from services.documents.jobs import PackedContent
from services.documents.store import Document
from services.domain.analysis import Analysis, Conventions
from services.domain.pages import Page, Word
from services.errors import Conflict
from services.reading.page.document import Document as Reading
from services.reading.page.spans import Span
from services.values.amounts import stored

PICTURE_SIDE = 2200
JPEG_QUALITY = 85
MOST_WORDS = 10_000


class Patch(BaseModel):
    """A text and where it stands, in the page's units."""

    text: str
    box: tuple[float, float, float, float]
    bold: bool = False
    cell: str | None = None


class PageView(BaseModel):
    width: float
    height: float
    has_picture: bool
    is_cut: bool
    """It has more words than a browser draws with ease, so those in the middle are left out."""
    words: list[Patch]
    hidden: list[Patch]
    phrases: list[Patch]
    dates: list[Patch]
    amounts: list[Patch]


class Original(BaseModel):
    """What there is to show of a file: pages, or the statements of an XML invoice, or nothing yet."""

    page_count: int = 0
    stated: Analysis | None = None


async def original(backend: Backend, document: Document) -> Original:
    try:
        content = await load_content(backend.db, document.document_id)
    except Conflict:
        return Original()
    if content.page_count:
        return Original(page_count=content.page_count)
    return Original(stated=await backend.parsers.run(backend.settings.parse_seconds, einvoice_of, content.packed))


async def page_view(backend: Backend, document: Document, number: int) -> PageView:
    page, _ = await load_page(backend, document, number)
    conventions = document.analysis.conventions if document.analysis else Conventions()
    return await backend.parsers.run(backend.settings.parse_seconds, view_of, page, conventions)


async def page_picture(backend: Backend, document: Document, number: int) -> bytes:
    """A JPEG that we drew ourselves, so nothing of the uploaded file reaches the browser."""
    page, _ = await load_page(backend, document, number)
    async with backend.room.hold(document.size):
        data, media_type = await backend.files.get(document.document_id), document.require_media_type()
        return await backend.parsers.run(backend.settings.parse_seconds, picture_of, data, media_type, page)


def einvoice_of(packed: PackedContent) -> Analysis | None:
    return packed.unpack().einvoice


def picture_of(data: bytes, media_type: str, page: Page) -> bytes:
    picture = io.BytesIO()
    ocr.upright_image(data, media_type, page, PICTURE_SIDE).save(picture, "JPEG", quality=JPEG_QUALITY)
    return picture.getvalue()


def view_of(page: Page, conventions: Conventions) -> PageView:
    half = MOST_WORDS // 2
    words = page.words[:half] + page.words[half:][-half:]
    reading = Reading.of([page.model_copy(update={"words": words})], conventions.decimal_mark)
    values = (Span(phrase, _after_label(phrase.text), len(phrase.text)) for phrase in reading.phrases)
    return PageView(
        width=page.width,
        height=page.height,
        has_picture=page.kind in ("text", "scan"),
        is_cut=len(words) < len(page.words),
        words=[_as_patch(word) for word in words],
        hidden=[_as_patch(word) for word in page.hidden[:MOST_WORDS]],
        phrases=[_over(span.text, span.words) for span in values],
        dates=[_over(day.text, day.words) for days in reading.dates.values() for day in days],
        amounts=[_over(stored(amount.value), amount.words) for row in reading.amounts.values() for amount in row],
    )


def _after_label(text: str) -> int:
    return len(text) - len(text.rpartition(": ")[2])


def _as_patch(word: Word) -> Patch:
    return _over(word.text, [word]).model_copy(update={"bold": word.bold, "cell": word.cell})


def _over(text: str, words: Iterable[Word]) -> Patch:
    x0, y0, x1, y1 = zip(*((word.x0, word.y0, word.x1, word.y1) for word in words), strict=True)
    return Patch(text=text, box=(min(x0), min(y0), max(x1), max(y1)))
