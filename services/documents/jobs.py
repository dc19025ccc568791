"""The work that child processes do. Pages travel and are stored packed, so the server never spends time on words."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

from pydantic import BaseModel

from services import checks, formats, ocr, reading
from services.doctypes.classification import read_as_own_type
from services.documents.terms import index_terms
from services.domain.analysis import Analysis, Box
from services.domain.hints import Hints
from services.domain.lessons import Lessons
from services.domain.pages import Content, Page, Region
from services.domain.policy import Policy
from services.learning import applying, teaching


class PackedContent(NamedTuple):
    content: bytes
    ocr_pages: list[bytes]

    def unpack(self) -> Content:
        content = Content.model_validate_json(zlib.decompress(self.content))
        recognised = {page.number: page for page in map(unpack_page, self.ocr_pages)}
        content.pages = [recognised.get(page.number, page) for page in content.pages]
        return content


class Extraction(NamedTuple):
    content: bytes
    page_count: int
    scanned_pages: list[int]
    is_blank: bool


class Reading(NamedTuple):
    analysis_json: str
    doubts: list[Region]
    terms: list[str]


def pack(model: BaseModel) -> bytes:
    return zlib.compress(model.model_dump_json().encode(), level=1)


def unpack_page(packed: bytes) -> Page:
    return Page.model_validate_json(zlib.decompress(packed))


def extract(data: bytes, media_type: str) -> Extraction:
    content = formats.extract(data, media_type)
    scanned = [page.number for page in content.pages if page.needs_ocr]
    is_blank = not (content.einvoice or any(page.words for page in content.pages))
    return Extraction(pack(content), len(content.pages), scanned, is_blank)


def pick_pages(packed: PackedContent, numbers: list[int]) -> dict[int, bytes]:
    wanted = set(numbers)
    return {page.number: pack(page) for page in packed.unpack().pages if page.number in wanted}


def recognise(data: bytes, media_type: str, page: bytes, boxes: list[Box]) -> bytes:
    """A first reading of the page or, given boxes, a second reading of those."""
    before = unpack_page(page)
    return pack(ocr.reread(data, media_type, before, boxes) if boxes else ocr.recognise(data, media_type, before))


def read(packed: PackedContent, policy: Policy, vendors: Sequence[Lessons] = ()) -> Reading:
    content = packed.unpack()
    general = reading.read(content, Hints(company=policy.company))
    own = read_as_own_type(content, general, policy.document_types)
    analysis = own or applying.apply(content, general, policy, vendors)
    scanned = any(page.kind == "scan" for page in content.pages)
    doubts = ocr.regions_to_reread(content, analysis, checks.check(analysis, policy) if scanned else [])
    words = (word.text for page in content.pages for word in page.words)
    lines = (item.description for item in analysis.line_items)
    return Reading(analysis.model_dump_json(), doubts, index_terms([*analysis.values().values(), *words, *lines]))


def teach(
    packed: PackedContent, approved: Analysis, policy: Policy, known: Lessons | None
) -> tuple[Lessons | None, list[str]]:
    """The lessons, and the search terms by which the vendor's next document finds them."""
    content = packed.unpack()
    lessons = teaching.teach(content, approved, policy, known)
    printed = set(index_terms(word.text for page in content.pages for word in page.words))
    return lessons, [term for term in index_terms(lessons.signs if lessons else ()) if term in printed]
