import stat
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from services.db.embedded import EmbeddedPostgres
from services.db.migrate import migrate
from services.errors import Unavailable
from tests.installation import Installation


def show(postgres, setting):
    with psycopg.connect(postgres.url) as connection:
        return connection.execute(f"SHOW {setting}").fetchone()[0]


def test_it_runs_privately_in_a_deep_closed_folder_until_the_last_user_leaves(tmp_path):
    home = tmp_path / ("long, and with spaces " * 5)
    home.mkdir(mode=0o700)

    with EmbeddedPostgres(home) as staying:
        with EmbeddedPostgres(home) as leaving:
            assert (show(leaving, "fsync"), show(leaving, "listen_addresses")) == ("on", "")
        assert show(staying, "fsync") == "on"
        staying.stop()
        staying.ensure_running()
        assert show(staying, "fsync") == "on"

    assert not (home / "postgres" / "postmaster.pid").exists()
    assert stat.S_IMODE(home.stat().st_mode) == 0o700
    assert (home / "postgres").stat().st_uid != 0


def test_several_commands_may_be_the_first_at_once(tmp_path):
    installation = Installation(tmp_path)
    with ThreadPoolExecutor(3) as pool:
        keys = set(pool.map(lambda _: installation.cli("keys", "create", "--role", "admin").stdout, range(3)))

    assert len(keys) == len(installation.cli_json("keys", "list")) == 3


def test_a_database_from_a_later_release_is_left_alone(installation):
    installation.sql("UPDATE alembic_version SET version_num = '9999'; COMMENT ON TABLE alembic_version IS '9999'")

    with pytest.raises(Unavailable, match="newer docagent"):
        migrate(installation.database_url)
