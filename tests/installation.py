"""A docagent installation for tests: its own database and data folder, and real processes on them."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from uuid import uuid4

import httpx
import psycopg
from langgraph_sdk import get_sync_client
from psycopg.rows import dict_row

from services.access.keys import digest
from services.settings import Settings

DOCAGENT = str(Path(sys.executable).with_name("docagent"))
PATIENCE = 90


def eventually(look, seconds=PATIENCE):
    """The first true answer of `look`, for what another process brings about."""
    deadline = time.monotonic() + seconds
    while not (answer := look()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return answer


@dataclass
class Installation:
    home: Path
    database_url: str | None = None
    """None: an embedded Postgres of its own."""
    variables: dict = field(default_factory=dict)

    @property
    def env(self):
        outside = {name: value for name, value in os.environ.items() if not name.startswith("DOCAGENT_")}
        ours = {"DOCAGENT_DATA_DIR": str(self.home), "DOCAGENT_DATABASE_URL": self.database_url or ""}
        return outside | ours | self.variables

    def settings(self, **changes):
        return Settings(_env_file=None, data_dir=self.home, database_url=self.database_url, **changes)

    def cli(self, *args, code=0, input=None):
        command = [DOCAGENT, *map(str, args)]
        done = subprocess.run(command, env=self.env, cwd=self.home, input=input, capture_output=True, text=True)
        assert done.returncode == code, done.stdout + done.stderr
        return done

    def cli_json(self, *args, code=0):
        return [json.loads(line) for line in self.cli(*args, "--json", code=code).stdout.splitlines()]

    def sql(self, query, *params):
        with psycopg.connect(self.database_url, autocommit=True, row_factory=dict_row) as connection:
            cursor = connection.execute(query, params or None)
            return cursor.fetchall() if cursor.description is not None else None

    def key(self, role, workspace="default"):
        """Quicker than `docagent keys create`."""
        key = uuid4().hex
        self.sql("INSERT INTO workspaces (name) VALUES (%s) ON CONFLICT DO NOTHING", workspace)
        self.sql("INSERT INTO api_keys VALUES (%s, %s, %s, %s, %s)", key[:12], digest(key), workspace, role, role)
        return key

    @contextmanager
    def start(self, *args, ready, **variables):
        """A command that runs until it is stopped, once its output matches `ready`."""
        log = self.home / f"{args[0]}-{uuid4().hex[:6]}.log"
        with log.open("w") as output:
            command = [DOCAGENT, *map(str, args)]
            process = subprocess.Popen(command, env=self.env | variables, cwd=self.home, stdout=output, stderr=output)
        try:
            eventually(lambda: re.search(ready, log.read_text()) or process.poll() is not None)
            assert process.poll() is None, log.read_text()
            yield Running(self, process, log)
        finally:
            process.send_signal(signal.SIGCONT)
            process.terminate()
            process.wait(PATIENCE)

    def serve(self, *args, port=0, **variables):
        return self.start("serve", "--port", port, *args, ready="serving on", **variables)

    def worker(self, **variables):
        return self.start("worker", ready="working the queue", **variables)


@dataclass
class Running:
    installation: Installation
    process: subprocess.Popen
    log: Path

    @property
    def url(self):
        return re.search(r"serving on (\S+)", self.log.read_text())[1]

    def user(self, role, workspace="default"):
        return User(self.url, self.installation.key(role, workspace))


def _client(url, **headers):
    """The server speaks plain HTTP, and loading certificates would cost more than most requests."""
    return httpx.Client(base_url=url, headers=headers, timeout=PATIENCE, verify=False)


class User:
    """Someone with a key: `http` for the document routes, and the stock `sdk` for threads."""

    def __init__(self, url, key):
        self.url, self.key = url, key
        self.http = _client(url, Authorization=f"Bearer {key}")

    @cached_property
    def sdk(self):
        return get_sync_client(url=self.url, api_key=self.key)

    def at_the_desk(self):
        """A plain HTTP client with a new session and its token, and no key."""
        client = _client(self.url)
        inbox = client.post("/desk/sign-in", data={"key": self.key}, follow_redirects=True).raise_for_status()
        client.headers["X-CSRF-Token"] = re.search(r'name="csrf-token" content="(\w+)"', inbox.text)[1]
        return client

    def post_file(self, data, name="invoice.pdf", wait=PATIENCE, **form):
        return self.http.post("/documents", params={"wait": wait}, files={"file": (name, data)}, data=form)

    def upload(self, *args, **kwargs):
        return self.post_file(*args, **kwargs).raise_for_status().json()

    def record(self, document_id):
        return self.http.get(f"/documents/{document_id}").raise_for_status().json()

    def steps(self, document_id):
        return self.http.get(f"/documents/{document_id}/steps").raise_for_status().json()["items"]

    def resume(self, thread_id, value):
        body = {"assistant_id": "document", "command": {"resume": value}}
        return self.http.post(f"/threads/{thread_id}/runs/wait", json=body)
