"""The route by which a reviewer splits a stack."""

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from api.http.auth import CurrentVisit
from api.http.documents import CurrentDocument
from services.documents import store
from services.documents.splitting import split_by_hand
from services.domain.limits import MAX_PAGES
from services.domain.record import Record
from services.domain.text import Name

router = APIRouter(prefix="/documents", tags=["documents"])


class Split(BaseModel):
    model_config = ConfigDict(extra="forbid")

    first_pages: list[int] = Field(max_length=MAX_PAGES, description="The pages on which the documents begin.")
    interrupt_id: Name | None = None


@router.post("/{document_id}/split")
async def split(visit: CurrentVisit, document: CurrentDocument, body: Split) -> Record:
    """Answer the open review by splitting the file. It completes as a bundle, with a child for each document."""
    await split_by_hand(visit.backend, visit.caller, document.document_id, body.first_pages, body.interrupt_id)
    return await store.load(visit.db, visit.caller, document.document_id)
