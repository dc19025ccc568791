"""Sign-ins to the review desk: by a key, or by a link that works once. Only digests are stored."""

import secrets
from datetime import timedelta
from typing import Literal

from services.access.callers import Caller
from services.access.keys import authenticate, digest
from services.db.pool import Queries
from services.errors import Forbidden, Unauthenticated

LIFETIMES = {"link": timedelta(minutes=15), "cookie": timedelta(hours=12)}


async def create_link(db: Queries, caller: Caller) -> str:
    """The secret of a link whose first visitor becomes this caller."""
    return await _open(db, "link", caller)


async def sign_in_with_link(db: Queries, secret: str) -> str:
    row = await db.first(
        """DELETE FROM sessions WHERE digest = %(digest)s AND kind = 'link' AND expires_at > now()
           RETURNING workspace, role, actor""",
        digest=digest(secret),
    )
    if row is None:
        raise Unauthenticated("link_spent", "The link was used, or is too old. `docagent sign-in` prints a new one.")
    return await _open(db, "cookie", Caller(**row))


async def sign_in_with_key(db: Queries, key: str) -> str:
    caller = await authenticate(db, key)
    if caller.role == "worker":
        raise Forbidden("worker_key", "A worker key is for /mcp only.")
    return await _open(db, "cookie", caller, digest(key))


async def resume(db: Queries, secret: str) -> Caller:
    """Whose session this is. It ends when it expires, or with the key that opened it."""
    row = await db.first(
        """SELECT s.workspace, s.role, s.actor FROM sessions s LEFT JOIN api_keys k ON k.digest = s.key_digest
           WHERE s.digest = %(digest)s AND s.kind = 'cookie' AND s.expires_at > now() AND k.revoked_at IS NULL""",
        digest=digest(secret),
    )
    if row is None:
        raise Unauthenticated("signed_out", "You are not signed in. Sign in again.")
    return Caller(**row)


async def sign_out(db: Queries, secret: str) -> None:
    await db.execute("DELETE FROM sessions WHERE digest = %(digest)s", digest=digest(secret))


def csrf_token(secret: str) -> str:
    """Known only to pages that were served with the session's cookie, which it does not give away."""
    return digest(f"csrf {secret}").hex()


async def _open(db: Queries, kind: Literal["link", "cookie"], caller: Caller, key_digest: bytes | None = None) -> str:
    secret = secrets.token_urlsafe(32)
    await db.execute(
        """WITH swept AS (DELETE FROM sessions WHERE expires_at < now())
           INSERT INTO sessions
           VALUES (%(digest)s, %(kind)s, %(workspace)s, %(role)s, %(actor)s, %(key_digest)s, now() + %(lifetime)s)""",
        digest=digest(secret),
        kind=kind,
        workspace=caller.workspace,
        role=caller.role,
        actor=caller.actor,
        key_digest=key_digest,
        lifetime=LIFETIMES[kind],
    )
    return secret
