"""The record: the one shape of a document on the command line, over HTTP and in a thread's values."""

from datetime import datetime
from typing import Literal, Self
from uuid import UUID

from pydantic import BaseModel

from services.domain.analysis import Analysis, Reason
from services.errors import DocagentError

Status = Literal[
    "queued", "running", "waiting_human", "blocked", "completed", "rejected", "failed", "cancelled", "refused"
]


class Problem(BaseModel):
    code: str
    message: str

    @classmethod
    def of(cls, error: DocagentError) -> Self:
        return cls(code=error.code, message=error.message)


class Review(BaseModel):
    interrupt_id: str | None = None
    reasons: list[Reason]


class Record(BaseModel):
    thread_id: str | None = None
    document_id: UUID | None = None
    """Absent only for a file that was turned away at the door."""
    filename: str
    media_type: str | None = None
    status: Status
    analysis: Analysis | None = None
    analysis_version: int | None = None
    review: Review | None = None
    error: Problem | None = None
    parent_id: UUID | None = None
    children: list[UUID] = []
    tags: list[str] = []
    notes: str = ""
    created_at: datetime | None = None
    updated_at: datetime | None = None

    @property
    def rests(self) -> bool:
        return self.status not in ("queued", "running")


class RecordPage(BaseModel):
    items: list[Record]
    next_cursor: str | None
