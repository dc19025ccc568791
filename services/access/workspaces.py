"""Workspaces and their policy."""

import json
import re
from collections.abc import Sequence

from psycopg.types.json import Jsonb
from pydantic import TypeAdapter, ValidationError

from services.access.callers import Caller
from services.db.pool import Queries
from services.domain.policy import Policy
from services.domain.secrets import unmask
from services.domain.text import Name
from services.errors import Invalid, describe
from services.inputs import parse_input

REVEALED = {"reveal_secrets": True}
"""The serialisation context under which a policy is stored."""
_OPENS_AS_JSON = re.compile(r"""\{|\[\s*["'{\]]""")  # not as a name may, such as [주]한빛


async def ensure_workspace(db: Queries, name: str) -> bool:
    """Returns whether it is new."""
    try:
        TypeAdapter(Name).validate_python(name)
    except ValidationError as error:
        raise Invalid("invalid_workspace", f"A workspace's name {describe(error.errors())}.") from error
    return bool(await db.execute("INSERT INTO workspaces (name) VALUES (%(name)s) ON CONFLICT DO NOTHING", name=name))


async def get_policy(db: Queries, workspace: str) -> Policy:
    row = await db.first("SELECT policy FROM workspaces WHERE name = %(name)s", name=workspace)
    return Policy.model_validate(row["policy"] if row else {})


async def set_policy(db: Queries, caller: Caller, policy: Policy) -> None:
    caller.require("admin", "set policy")
    stored = await get_policy(db, caller.workspace)
    given, before = (each.model_dump(mode="json", context=REVEALED) for each in (policy, stored))
    policy = parse_input(Policy, unmask(given, before), "invalid_policy")
    await db.execute(
        "UPDATE workspaces SET policy = %(policy)s WHERE name = %(name)s",
        name=caller.workspace,
        policy=Jsonb(policy.model_dump(mode="json", exclude_defaults=True, context=REVEALED)),
    )


async def change_policy(db: Queries, caller: Caller, key: str, typed: Sequence[str]) -> None:
    """Set the part named by a dotted key to what a person typed or, given nothing, back to its default."""
    async with db.transaction() as transaction:
        await transaction.execute(
            "SELECT FROM workspaces WHERE name = %(name)s FOR NO KEY UPDATE", name=caller.workspace
        )
        policy = await get_policy(transaction, caller.workspace)
        await set_policy(transaction, caller, _changed(policy, key, typed))


def _changed(policy: Policy, key: str, typed: Sequence[str]) -> Policy:
    whole = part = policy.model_dump(mode="json", context=REVEALED)
    *parents, last = key.split(".")
    for name in parents:
        if not isinstance(part.get(name), dict):
            part[name] = {}
        part = part[name]
    if not typed:
        if last not in part:
            raise Invalid("invalid_policy", f"There is no setting {key}. `docagent config show` lists them.")
        del part[last]
        return Policy.model_validate(whole)
    problems = []
    for meaning in _meanings(typed):
        part[last] = meaning
        try:
            return Policy.model_validate(whole)
        except ValidationError as error:
            problems.append(error.errors())
    nearest = min(problems, key=len)
    raise Invalid("invalid_policy", f"{describe(nearest)}. `docagent config show` lists the settings.")


def _meanings(typed: Sequence[str]) -> list[object]:
    """One word may be JSON, a value or a list of one. The policy's schema decides."""
    match typed:
        case [word] if _OPENS_AS_JSON.match(word):
            return [_json(word)]
        case [word]:
            return [word, [word]]
    return [list(typed)]


def _json(text: str) -> object:
    try:
        return json.loads(text)
    except ValueError as error:
        raise Invalid("invalid_policy", f"The value begins like JSON, but is none: {error}.") from None
