"""The routes for what approvals have taught."""

from uuid import UUID

from fastapi import APIRouter
from pydantic import BaseModel

from api.http.auth import CurrentVisit
from services.learning import store

router = APIRouter(prefix="/learned", tags=["learning"])


class LearnedList(BaseModel):
    items: list[store.Learned]


@router.get("")
async def list_learned(visit: CurrentVisit) -> LearnedList:
    return LearnedList(items=await store.list_learned(visit.db, visit.caller))


@router.delete("/{vendor_id}", status_code=204)
async def forget(visit: CurrentVisit, vendor_id: UUID) -> None:
    await store.forget(visit.db, visit.caller, vendor_id)
