"""One piece of news about a document, as data for a webhook and as text for a person."""

from datetime import datetime
from uuid import UUID

from pydantic import BaseModel

from services.documents.store import Document
from services.domain.analysis import Analysis
from services.domain.outlets import Event
from services.domain.record import Problem, Review

HEADLINES: dict[Event, str] = {
    "review_needed": "Review needed",
    "completed": "Completed",
    "failed": "Failed",
    "refused": "Could not be read",
    "blocked": "Held up",
}
WORD_JOINER = "\u2060"


class News(BaseModel):
    """Holds the document as it stood when the news was made."""

    id: UUID
    destination: str
    event: Event
    analysis: Analysis | None
    review: Review | None
    error: Problem | None
    created_at: datetime
    attempts: int

    def data(self, document: Document) -> dict[str, object]:
        return {
            "document_id": document.document_id,
            "thread_id": document.thread_id,
            "workspace": document.workspace,
            "filename": document.filename,
            "status": "waiting_human" if self.event == "review_needed" else self.event,
            "values": self.analysis.values() if self.analysis else None,
            "review": self.review,
            "error": self.error,
            "erp": document.erp,
            "url": _link(document),
        }

    def title(self, document: Document) -> str:
        return _inert(f"{HEADLINES[self.event]}: {document.filename}")

    def text(self, document: Document) -> str:
        lines = [(self.analysis and self.analysis.summary) or document.filename]
        lines += [f"- {reason.message}" for reason in self.review.reasons] if self.review else []
        lines += [self.error.message] if self.error else []
        lines += [f"In the ERP as {document.erp.reference}."] if document.erp and document.erp.reference else []
        return "\n".join([*map(_inert, lines), _link(document) or f"Document {document.document_id}"])


def _link(document: Document) -> str | None:
    base = document.policy.desk_url
    return f"{base.rstrip('/').removesuffix('/desk')}/desk/documents/{document.document_id}" if base else None


def _inert(text: str) -> str:
    """A stranger wrote the document. In a chat, its words must not call people or turn into a link."""
    for live in ("@", "://", "](", "<!"):
        text = text.replace(live, f"{live[0]}{WORD_JOINER}{live[1:]}")
    return " ".join(text.split())
