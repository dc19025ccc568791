"""The `/export` routes."""

from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from api.http.auth import CurrentVisit
from services.access.callers import Caller
from services.backend import Backend
from services.errors import Invalid
from services.export.selection import Export, Wanted, open_export

router = APIRouter(prefix="/export", tags=["export"])


class Download(Response):
    """Keeps the export open for as long as it streams. A download that breaks off leaves its documents new."""

    def __init__(self, backend: Backend, caller: Caller, wanted: Wanted) -> None:
        super().__init__()
        self._opening = open_export(backend.db, caller, wanted)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with self._opening as export:
            headers = {
                "Content-Disposition": f'attachment; filename="{export.filename}"',
                "Cache-Control": "no-store",
                "X-Export-Count": str(export.count),
            } | ({"X-Export-Batch": str(export.batch)} if export.batch else {})
            await StreamingResponse(_deliver(export), 200, headers, export.media_type)(scope, receive, send)


async def _deliver(export: Export) -> AsyncIterator[bytes]:
    async for chunk in export.chunks():
        yield chunk
    await export.delivered()


@router.get("", response_class=Response)
async def get_export(visit: CurrentVisit, wanted: Annotated[Wanted, Query()]) -> Response:
    """Completed payable documents, unless the filters say otherwise. Credit notes are negative."""
    if wanted.new:
        raise Invalid("invalid_export", "Exporting new documents marks them, so it takes a POST.")
    return Download(visit.backend, visit.caller, wanted)


@router.post("", response_class=Response)
async def post_export(visit: CurrentVisit, wanted: Annotated[Wanted, Query()]) -> Response:
    """The same, and with `new=true` only the documents that no such export has given."""
    return Download(visit.backend, visit.caller, wanted)
