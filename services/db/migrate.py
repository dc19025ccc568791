"""Brings a database up to date on start. Safe when several processes start at once."""

import time
from importlib.metadata import version
from pathlib import Path

import psycopg
from psycopg import sql
from psycopg.rows import DictRow, dict_row

from services.errors import Unavailable

MIGRATION_LOCK = 0x646F6361
_PACKAGED = Path(__file__).with_name("alembic")
SCRIPTS = _PACKAGED if _PACKAGED.exists() else Path(__file__).parents[2] / "alembic"


def migrate(url: str) -> None:
    """A stamp on the version table spares an up-to-date database the import of Alembic, which takes half a second."""
    newest = max(script.stem for script in (SCRIPTS / "versions").glob("*.py"))
    stamp = f"{newest}, checkpointer {version('langgraph-checkpoint-postgres')}"
    with psycopg.connect(url, autocommit=True, row_factory=dict_row, connect_timeout=10) as connection:
        # A session that waits for the lock would deadlock the checkpointer's CREATE INDEX CONCURRENTLY: poll.
        while _stamp(connection) != stamp:
            if _value(connection, f"SELECT pg_try_advisory_lock({MIGRATION_LOCK}, 0)"):
                _upgrade(url, connection)
                connection.execute(sql.SQL("COMMENT ON TABLE alembic_version IS {}").format(stamp))
            else:
                time.sleep(0.1)


def migrate_to(url: str, revision: str) -> None:
    """For a restore, which loads rows at the revision that they were written with."""
    with psycopg.connect(url, autocommit=True, row_factory=dict_row) as connection:
        _upgrade(url, connection, revision)


def _stamp(connection: psycopg.Connection[DictRow]) -> object:
    return _value(connection, "SELECT obj_description(to_regclass('alembic_version'), 'pg_class')")


def _value(connection: psycopg.Connection[DictRow], query: str) -> object:
    [row] = connection.execute(query)
    [value] = row.values()
    return value


def _upgrade(url: str, connection: psycopg.Connection[DictRow], revision: str = "head") -> None:
    from alembic import command
    from alembic.config import Config
    from alembic.util import CommandError
    from langgraph.checkpoint.postgres import PostgresSaver

    config = Config(attributes={"url": url})
    config.set_main_option("script_location", str(SCRIPTS).replace("%", "%%"))
    try:
        command.upgrade(config, revision)
    except CommandError as error:
        message = f"The database was written by a newer docagent, or by another program ({error}). Upgrade docagent."
        raise Unavailable("database_too_new", message) from error
    PostgresSaver(connection).setup()
