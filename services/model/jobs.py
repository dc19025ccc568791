"""The work on a document's words and pictures that model reading leaves to child processes."""

import base64
import io

from services import formats
from services.documents.jobs import PackedContent
from services.domain.analysis import Analysis
from services.domain.policy import Policy
from services.model import question, weighing
from services.model.messages import Request

PICTURE_SIDE = 1400


def prepare(
    packed: PackedContent, analysis: Analysis, fields: question.Wanted, data: bytes | None, media_type: str
) -> Request | None:
    """With the file's `data`, pages go as pictures too. None if there are no words that could bear an answer out."""
    pages = packed.unpack().pages
    shown = question.pages_to_show(pages, analysis, fields) if pages else []
    if not shown:
        return None
    request = question.request_for(fields, shown)
    if data:
        pictured = (page.number for page in shown if page.kind in ("text", "scan"))
        request.messages[-1].images = [_data_url(data, media_type, number) for number in pictured]
    return request


def weigh(
    packed: PackedContent, analysis: Analysis, proposal: weighing.Proposal, policy: Policy, blind: bool
) -> Analysis:
    return weighing.weigh(analysis, proposal, packed.unpack().pages, policy, blind=blind)


def _data_url(data: bytes, media_type: str, page: int) -> str:
    buffer = io.BytesIO()
    formats.render(data, media_type, page, PICTURE_SIDE).save(buffer, "JPEG", quality=80)
    return f"data:image/jpeg;base64,{base64.b64encode(buffer.getvalue()).decode()}"
