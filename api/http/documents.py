"""The `/documents` routes."""

from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Depends, Form, Query, Request, Response, UploadFile
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from api.http.auth import CurrentVisit
from services.documents import intake, store
from services.documents.search import Search, search
from services.domain.record import Record, RecordPage
from services.domain.text import Name
from services.errors import Invalid
from services.runs import control, runs
from services.runs.report import Report, report
from services.runs.steps import Step, steps_of_document

LONGEST_WAIT_SECONDS = 3600

router = APIRouter(prefix="/documents", tags=["documents"])


async def _document(visit: CurrentVisit, document_id: str) -> store.Document:
    return await store.load(visit.db, visit.caller, store.parse_id(document_id))


CurrentDocument = Annotated[store.Document, Depends(_document)]


class Steps(BaseModel):
    items: list[Step]


async def take_in(
    visit: CurrentVisit, file: UploadFile, thread_id: str | None = None, *, start: bool = True
) -> intake.Submitted:
    async with visit.backend.room.hold(file.size or 0):  # until then, a large file waits on disk
        name, data = file.filename or "", await file.read()
        return await intake.submit(visit.backend, visit.caller, name, data, thread_id=thread_id, start=start)


@router.post("")
async def upload(
    request: Request,
    visit: CurrentVisit,
    file: UploadFile,
    thread_id: Annotated[Name | None, Form()] = None,
    start: Annotated[bool, Form()] = True,
    wait: Annotated[float, Query(ge=0, le=LONGEST_WAIT_SECONDS, description="Seconds to wait for the run.")] = 0,
    query_thread_id: Annotated[Name | None, Query(alias="thread_id")] = None,
    query_start: Annotated[bool, Query(alias="start")] = True,
) -> Record:
    """Answers once the file and its job are durable. The same bytes again give the existing record."""
    if len((await request.form()).getlist("file")) > 1:
        raise Invalid("several_files", "Send one file a request, or several in a ZIP archive. None was taken.")
    submitted = await take_in(visit, file, thread_id or query_thread_id, start=start and query_start)
    if wait and submitted.thread:
        await runs.wait_for_rest(visit.backend, submitted.thread, wait, is_new=submitted.is_new)
    return await store.load(visit.db, visit.caller, submitted.document_id)


@router.get("")
async def list_documents(visit: CurrentVisit, wanted: Annotated[Search, Query()]) -> RecordPage:
    return await search(visit.db, visit.caller, wanted)


@router.get("/{document_id}")
async def get_document(document: CurrentDocument) -> Record:
    return document


@router.get("/{document_id}/file", response_class=Response)
async def get_file(visit: CurrentVisit, document: CurrentDocument) -> Response:
    """The original bytes, always as a download: an uploaded file never runs as a page."""
    headers = {
        "Content-Type": document.require_media_type(),
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(document.filename, safe='')}",
        "Content-Security-Policy": "sandbox",
        "X-Content-Type-Options": "nosniff",
    }
    size, chunks = await visit.backend.files.stream(document.document_id)
    return StreamingResponse(chunks, headers=headers | {"Content-Length": str(size)})


@router.get("/{document_id}/steps")
async def get_steps(visit: CurrentVisit, document: CurrentDocument) -> Steps:
    return Steps(items=await steps_of_document(visit.db, document.workspace, document.document_id))


@router.get("/{document_id}/report")
async def get_report(visit: CurrentVisit, document: CurrentDocument) -> Report:
    """What is done, where and why the run stopped, what must not happen yet, and the next action."""
    document.require_thread()
    return await report(visit.db, visit.caller, document.thread_id or "")


@router.post("/{document_id}/retry")
async def retry(visit: CurrentVisit, document: CurrentDocument) -> Record:
    """Have a failed or blocked run go on from its checkpoint or, as a reviewer, reopen a rejected or cancelled one."""
    await control.start(
        visit.backend, visit.caller, document.thread_id or str(document.document_id), document.document_id
    )
    return await store.load(visit.db, visit.caller, document.document_id)


@router.post("/{document_id}/cancel")
async def cancel(visit: CurrentVisit, document: CurrentDocument) -> Record:
    await control.cancel(visit.backend, visit.caller, document.require_thread())
    return await store.load(visit.db, visit.caller, document.document_id)
