"""The routes for whoever runs the service: metrics, and deleting a document."""

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from pydantic import BaseModel

from api.http.auth import CurrentVisit
from services.documents import store
from services.upkeep import deletion
from services.upkeep.deletion import Deletion

router = APIRouter(tags=["upkeep"])


class Deletions(BaseModel):
    items: list[Deletion]


@router.delete("/documents/{document_id}")
async def delete_document(visit: CurrentVisit, document_id: str) -> Deletion:
    """Remove the file, its text, results, thread and checkpoints for good. A run under way is stopped."""
    return await deletion.delete_document(visit.backend, visit.caller, store.parse_id(document_id))


@router.get("/deletions")
async def list_deletions(visit: CurrentVisit) -> Deletions:
    """Who deleted which document, and when."""
    return Deletions(items=await deletion.list_deletions(visit.db, visit.caller))


@router.get("/metrics", response_class=Response)
async def metrics(visit: CurrentVisit) -> Response:
    """Prometheus metrics of the whole installation. They name no workspace and no document."""
    visit.caller.require("admin", "read metrics")
    return Response(await visit.backend.metrics.exposition(visit.db), media_type=CONTENT_TYPE_PLAIN_0_0_4)
