"""All that an evaluation takes from the live installation, over a connection that cannot write."""

from pathlib import Path
from typing import NamedTuple

from services.access.workspaces import get_policy
from services.backend import open_database
from services.db.embedded import EmbeddedPostgres
from services.db.pool import Queries, new_pool
from services.domain.policy import Policy
from services.evaluation.cases import Case, reviewed_cases
from services.files import Files
from services.settings import Settings


class Live(NamedTuple):
    policy: Policy
    reviewed: list[Case]


async def look_at_live(settings: Settings, workspace: str, most_reviewed: int, folder: Path) -> Live:
    """Where nothing has been installed yet, nothing is."""
    if not settings.database_url and not EmbeddedPostgres(settings.data_dir.expanduser()).folder.exists():
        return Live(Policy(), [])
    async with open_database(settings) as (url, _), new_pool(url, 1) as pool, Queries(pool).transaction() as db:
        await db.execute("SET TRANSACTION READ ONLY")
        await db.execute("SET LOCAL idle_in_transaction_session_timeout = 0")  # files are fetched meanwhile
        if not (await db.one("SELECT to_regclass('workspaces') AS found"))["found"]:
            return Live(Policy(), [])
        reviewed = await reviewed_cases(db, Files(settings), workspace, most_reviewed, folder) if most_reviewed else []
        return Live(await get_policy(db, workspace), reviewed)
