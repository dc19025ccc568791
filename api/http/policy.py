"""The routes for a workspace's policy."""

from fastapi import APIRouter

from api.http.auth import CurrentVisit
from services.access import workspaces
from services.domain.policy import Policy

router = APIRouter(prefix="/policy", tags=["policy"])


@router.get("")
async def get_policy(visit: CurrentVisit) -> Policy:
    visit.caller.require("admin", "read policy")
    return await workspaces.get_policy(visit.db, visit.caller.workspace)


@router.put("")
async def put_policy(visit: CurrentVisit, policy: Policy) -> Policy:
    await workspaces.set_policy(visit.db, visit.caller, policy)
    return policy
