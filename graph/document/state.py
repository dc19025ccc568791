"""A document thread's state: ids, flags and the small result, as plain JSON. Pages stay in storage."""

from typing import Any, TypedDict

from services.domain.record import Status

FORMAT_VERSION = 1


class DocumentState(TypedDict, total=False):
    format_version: int
    document_id: str
    filename: str
    status: Status
    analysis: dict[str, Any]
    analysis_version: int
    review: dict[str, Any] | None
    decision: dict[str, Any]
    erp: dict[str, Any] | None
    action: str | None
    """What the last step calls for. The routers go by it."""
    why: str
    """The reason for the next step, which the audit keeps."""
    second_reading: bool
    """OCR has been asked to look again, which happens once."""
    open_fields: dict[str, str]
    """What `investigate` may propose values for."""
    investigated: bool
    read_again: bool
    """The stored analysis is out of date."""
