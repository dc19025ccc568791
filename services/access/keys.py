"""API keys. Only a digest is stored; a key is random enough to need no slow hash."""

import hashlib
import secrets
from datetime import datetime

from pydantic import BaseModel

from services.access.callers import Caller, Role
from services.access.workspaces import ensure_workspace
from services.db.pool import Queries
from services.errors import NotFound, Unauthenticated


class KeyInfo(BaseModel):
    id: str
    workspace: str
    role: Role
    name: str
    created_at: datetime
    revoked_at: datetime | None


def digest(secret: str) -> bytes:
    return hashlib.sha256(secret.encode(errors="replace")).digest()


async def create_key(db: Queries, workspace: str, role: Role, name: str = "") -> str:
    key_id = secrets.token_hex(6)
    key = f"dak_{key_id}_{secrets.token_urlsafe(32)}"
    await ensure_workspace(db, workspace)
    await db.execute(
        """INSERT INTO api_keys (id, digest, workspace, role, name)
           VALUES (%(id)s, %(digest)s, %(workspace)s, %(role)s, %(name)s)""",
        id=key_id,
        digest=digest(key),
        workspace=workspace,
        role=role,
        name=name,
    )
    return key


async def authenticate(db: Queries, key: str) -> Caller:
    row = await db.first(
        "SELECT id, workspace, role, name FROM api_keys WHERE digest = %(digest)s AND revoked_at IS NULL",
        digest=digest(key),
    )
    if row is None:
        message = "Send a valid key as `Authorization: Bearer KEY` or `x-api-key`. `docagent keys create` makes one."
        raise Unauthenticated("unauthenticated", message)
    return Caller(row["workspace"], row["role"], actor=f"{row['name']} (key {row['id']})".lstrip())


async def list_keys(db: Queries) -> list[KeyInfo]:
    return [KeyInfo(**row) for row in await db.all("SELECT * FROM api_keys ORDER BY created_at")]


async def revoke_key(db: Queries, id_or_key: str) -> None:
    revoked = await db.execute(
        "UPDATE api_keys SET revoked_at = coalesce(revoked_at, now()) WHERE id = %(id)s OR digest = %(digest)s",
        id=id_or_key,
        digest=digest(id_or_key),
    )
    if not revoked:
        raise NotFound("key_not_found", "There is no such key. `docagent keys list` shows their ids.")
