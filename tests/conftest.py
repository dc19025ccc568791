"""Real parts for tests: one Postgres, a server on it, and an engine in this process. Each test has a workspace."""

import gc
from uuid import uuid4

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

from api.cli.command import YOUNG_OBJECTS
from graph.engine import open_engine
from services.access.callers import Caller
from services.access.workspaces import ensure_workspace
from services.db.embedded import EmbeddedPostgres
from services.db.migrate import migrate
from tests.installation import Installation
from tests.office import Office
from tests.outside.odoo import FakeOdoo
from tests.outside.receiver import Receiver
from tests.scripted_model import scripted_model

gc.set_threshold(YOUNG_OBJECTS)


@pytest.fixture(scope="session")
def new_installation(tmp_path_factory):
    """Makes installations, each with an empty, migrated database."""
    with EmbeddedPostgres(tmp_path_factory.mktemp("pg")) as postgres:

        def create_database(name, template):
            with psycopg.connect(postgres.url, autocommit=True) as connection:
                connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
            return make_conninfo(postgres.url, dbname=name)

        def create(template="migrated"):
            return Installation(tmp_path_factory.mktemp("home"), create_database(f"t{uuid4().hex}", template))

        migrate(create_database("migrated", "template0"))
        yield create


@pytest.fixture
def installation(new_installation):
    return new_installation()


@pytest.fixture(scope="session")
def server(new_installation):
    """A default `docagent serve`."""
    with new_installation().serve() as running:
        yield running


@pytest.fixture
def workspace():
    return f"w{uuid4().hex[:10]}"


@pytest.fixture
def submitter(server, workspace):
    return server.user("submitter", workspace)


@pytest.fixture
def reviewer(server, workspace):
    return server.user("reviewer", workspace)


@pytest.fixture
def admin(server, workspace):
    return server.user("admin", workspace)


@pytest.fixture(scope="session")
async def engine(new_installation):
    """With no worker: a test runs its own threads."""
    async with open_engine(new_installation().settings()) as opened:
        yield opened


@pytest.fixture
def configure(engine, monkeypatch):
    """Changes the engine's settings for one test, also for the MCP server inside it."""

    def change(**settings):
        for name, value in settings.items():
            monkeypatch.setattr(engine.backend.settings, name, value)

    return change


@pytest.fixture
def model(configure):
    """A scripted model, which the engine uses."""
    with scripted_model() as server:
        configure(model_url=server.url)
        yield server


@pytest.fixture
async def caller(engine, workspace):
    await ensure_workspace(engine.backend.db, workspace)
    return Caller(workspace, "admin", "tester")


@pytest.fixture
def office(engine, caller):
    return Office(engine, caller)


@pytest.fixture
def cli_json(engine, caller):
    """Runs a command on the office's workspace, so that a test need start no process to set the scene."""
    same = Installation(engine.backend.settings.home, engine.backend.database_url)
    return lambda *args: same.cli_json(*args, "--workspace", caller.workspace)


@pytest.fixture
def process(office):
    return office.receive


@pytest.fixture
def run_thread(office):
    return office.run


@pytest.fixture
def decide(office):
    return office.decide


@pytest.fixture
def receiver():
    with Receiver().open() as running:
        yield running


@pytest.fixture
def odoo():
    with FakeOdoo().open() as running:
        yield running
