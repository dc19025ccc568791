"""What approvals have taught, vendor by vendor."""

from fastapi import APIRouter, Request, Response

from api.desk.rendering import page
from api.http import learned
from api.http.auth import CurrentVisit
from services.learning.store import list_learned

router = APIRouter(prefix="/learned")
router.add_api_route("/{vendor_id}/forget", learned.forget, methods=["POST"], status_code=204)


@router.get("")
async def learned_page(request: Request, visit: CurrentVisit) -> Response:
    return page(request, "learned.html", vendors=await list_learned(visit.db, visit.caller))
