"""Sends documents through real workers while killing them, freezing one and crashing Postgres, and counts the harm."""

import os
import random
import signal
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

import httpx
import psycopg

from services.db.embedded import EmbeddedPostgres
from services.runs.leases import HOLDERS, lock_key
from tests.documents import invoice_pdf
from tests.installation import Installation, eventually

TRUE_TOTAL, MISPRINTED_TOTAL = "119.00", "191.00"
CLIENTS = 6
SETTLE_SECONDS = 180

# The database itself witnesses each claim and each save, so the count does not rest on what a worker reports.
WITNESS = """
CREATE TABLE witnessed (event text, id uuid, at timestamptz DEFAULT clock_timestamp());
CREATE FUNCTION witness() RETURNS trigger LANGUAGE plpgsql
    AS 'BEGIN INSERT INTO witnessed VALUES (TG_NAME, NEW.id); RETURN NULL; END';
CREATE TRIGGER claim AFTER UPDATE ON runs FOR EACH ROW
    WHEN (NEW.lease IS DISTINCT FROM OLD.lease AND NEW.lease IS NOT NULL) EXECUTE FUNCTION witness();
CREATE TRIGGER save AFTER UPDATE OF saved_version ON documents FOR EACH ROW EXECUTE FUNCTION witness()"""


def fate_of(number):
    """One document in five does not add up. Of those, half are corrected, and the others rejected or left waiting."""
    return {2: "approve", 7: "reject", 12: "approve", 17: "wait"}.get(number % 20)


STATUS_OF_FATE = {None: "completed", "approve": "completed", "reject": "rejected", "wait": "waiting_human"}


@dataclass
class Harm:
    statuses: Counter = field(default_factory=Counter)
    lost: list = field(default_factory=list)
    saved_twice: list = field(default_factory=list)
    stuck: list = field(default_factory=list)
    wrong: list = field(default_factory=list)
    """At rest, but not in the status or with the saved total that they should have."""
    server_errors: int = 0
    takeover_seconds: dict = field(default_factory=lambda: {"kill": [], "freeze": []})
    """For each run that was under way on a struck worker: from the fault until another worker claimed it."""
    logs: str = ""


def weather(home: Path, *, documents: int, workers: int, kills: int, seed: int = 0) -> Harm:
    faults = ["kill"] * kills + ["freeze", "crash_postgres"]
    random.Random(seed).shuffle(faults)
    with ExitStack() as stack:
        postgres = stack.enter_context(EmbeddedPostgres(home))
        storm = Storm(stack, postgres, random.Random(seed), workers)
        for index, fault in enumerate(faults):
            storm.wave(range(index * documents // len(faults), (index + 1) * documents // len(faults)), fault)
        return storm.survey()


class Storm:
    def __init__(self, stack, postgres, chance, workers):
        self.stack, self.postgres, self.chance = stack, postgres, chance
        self.installation = Installation(postgres.folder.parent)
        self.sql = replace(self.installation, database_url=postgres.url).sql
        self.harm, self.ids, self.struck, self.frozen = Harm(), {}, [], []
        self.names = (f"worker-{number}" for number in count())
        self.background = ThreadPoolExecutor(workers)
        self.starting = [self.background.submit(self.start_worker) for _ in range(workers)]
        server = stack.enter_context(self.installation.serve("--no-worker"))
        stack.callback(self.background.shutdown)
        server.installation = replace(self.installation, database_url=postgres.url)
        self.user, self.workers, self.sent = server.user("reviewer"), {}, []
        self.sql(WITNESS)

    def start_worker(self):
        name = next(self.names)
        return name, self.stack.enter_context(self.installation.worker(PGAPPNAME=name)).process

    def wave(self, numbers, fault):
        self.workers |= dict(started.result() for started in self.starting)
        self.starting.clear()
        files = {n: invoice_pdf(number=f"F-{1000 + n}", total=fate_of(n) and MISPRINTED_TOTAL) for n in numbers}
        with ThreadPoolExecutor(CLIENTS) as clients:
            sent = [clients.submit(self.upload, *file) for file in files.items()]
            decided = clients.submit(self.review)
            getattr(self, fault)()
            for request in (*sent, decided):
                request.result()
        self.thaw()

    def upload(self, number, data):
        answer = self.insist(lambda: self.user.post_file(data, wait=0, thread_id=f"t{number}"))
        self.ids[number] = answer.raise_for_status().json()["document_id"]

    def review(self):
        waiting = self.insist(lambda: self.user.http.get("/documents?status=waiting_human&limit=1000"))
        for record in waiting.json()["items"]:
            if (fate := fate_of(int(record["thread_id"][1:]))) in ("approve", "reject"):
                decision = {"decision": fate, "corrections": {"total": TRUE_TOTAL} if fate == "approve" else None}
                body = {"assistant_id": "document", "command": {"resume": decision}}
                path = f"/threads/{record['thread_id']}/runs"
                self.insist(lambda path=path, body=body: self.user.http.post(path, json=body))

    def insist(self, request):
        """As a client should: ask again after a 503."""

        def answered():
            with suppress(httpx.TransportError):
                answer = request()
                self.harm.server_errors += answer.status_code == 500
                return answer.status_code < 500 and answer

        return eventually(answered)

    def kill(self):
        _, process = self.catch_at_work("kill")
        process.kill()
        self.starting.append(self.background.submit(self.start_worker))

    def freeze(self):
        self.frozen.append(self.catch_at_work("freeze"))
        runs = [run for fault, _, run in self.struck if fault == "freeze"]
        eventually(lambda: not self.sql("SELECT 1 FROM runs WHERE id = ANY(%s) AND status = 'running'", runs))

    def thaw(self):
        """Its runs have been finished by others, and it wakes in the middle of them."""
        for name, process in self.frozen:
            process.send_signal(signal.SIGCONT)
            self.workers[name] = process
        self.frozen.clear()

    def crash_postgres(self):
        """The docagent processes must notice, and start it again."""
        eventually(lambda: self.sql("SELECT 1 FROM runs WHERE status = 'running'"))
        kill_postgres(self.postgres)
        eventually(self.database_answers)

    def database_answers(self):
        with suppress(psycopg.OperationalError):
            return self.sql("SELECT 1")

    def catch_at_work(self, fault):
        """Stop a random worker at a moment when it has a run under way, and note which runs those are."""
        query = f"""SELECT key, now() AS at FROM ({HOLDERS}) holders JOIN pg_stat_activity USING (pid)
                    WHERE application_name = %s"""

        def caught():
            name, process = self.chance.choice(sorted(self.workers.items()))
            if not self.sql(query, name):
                return None
            process.send_signal(signal.SIGSTOP)
            held = {row["key"]: row["at"] for row in self.sql(query, name)}
            running = self.sql("SELECT id, thread FROM runs WHERE status = 'running'")
            if struck := [(fault, held[key], r["id"]) for r in running if (key := lock_key(r["thread"])) in held]:
                self.struck += struck
                return name, self.workers.pop(name)
            process.send_signal(signal.SIGCONT)
            return None

        return eventually(caught)

    def survey(self):
        deadline = time.monotonic() + SETTLE_SECONDS
        while (open_ended := self.open_ended()) and time.monotonic() < deadline:
            self.review()
            time.sleep(0.2)
        harm = self.harm
        harm.stuck = open_ended
        found = self.sql(
            """SELECT d.id::text, d.status, d.error, s.total::text,
                      (SELECT count(*) FROM witnessed WHERE event = 'save' AND id = d.id) AS saves
               FROM documents d LEFT JOIN saved_documents s ON s.document_id = d.id"""
        )
        rows = {row["id"]: row for row in found}
        harm.statuses = Counter(row["status"] for row in found)
        harm.saved_twice = [row for row in found if row["saves"] > 1 or row["id"] not in self.ids.values()]
        for number, document_id in self.ids.items():
            status = STATUS_OF_FATE[fate_of(number)]
            if not (row := rows.get(document_id)) or not (self.installation.home / "files" / document_id).exists():
                harm.lost.append(number)
            elif (row["status"], row["total"]) != (status, TRUE_TOTAL if status == "completed" else None):
                harm.wrong.append(row)
        query = "SELECT min(at) - %s AS pause FROM witnessed WHERE event = 'claim' AND id = %s AND at > %s"
        for fault, at, run in self.struck:
            if pause := self.sql(query, at, run, at)[0]["pause"]:  # none if its last statement was already on its way
                harm.takeover_seconds[fault].append(pause.total_seconds())
        harm.logs = "".join(log.read_text() for log in self.installation.home.glob("*.log"))
        return harm

    def open_ended(self):
        """Documents that are under way or still to be decided, and jobs that nobody has finished."""
        rows = self.sql("SELECT name, status FROM documents d JOIN threads t ON t.id = d.thread")
        under_way = [row for row in rows if row["status"] in ("queued", "running", "blocked")]
        waiting = [row for row in rows if row["status"] == "waiting_human"]
        undecided = [row for row in waiting if fate_of(int(row["name"][1:])) in ("approve", "reject")]
        return under_way + undecided + self.sql("SELECT args, status FROM procrastinate_jobs")


def kill_postgres(postgres):
    os.kill(int((postgres.folder / "postmaster.pid").read_text().split()[0]), signal.SIGKILL)
