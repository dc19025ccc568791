"""The desk's inbox, with its summary, and the API's search: at 1,000 documents and at 100,000, on one server."""

import statistics
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

import psutil

from benchmarks.cpu import cpu_seconds
from benchmarks.seeding import VENDORS, seed
from services.db.embedded import EmbeddedPostgres
from services.db.migrate import migrate
from tests.installation import Installation

SIZES = {"small": 1_000, "large": 100_000}
ROUNDS = 15
LONG_AGO = date.today() - timedelta(days=1000)
SEARCHES = {
    "everything": {},
    "waiting": {"status": "waiting_human"},
    "a word on every page": {"q": "invoice"},
    "a word on no page": {"q": "zeppelin"},
    "common words and a rare one": {"q": "invoice total INV-777"},
    "the start of a year": {"q": "202"},
    "a vendor's name, as text": {"q": VENDORS[17]},
    "Korean text": {"q": "가온물산"},
    "a common word among the failed": {"q": "invoice", "status": "failed"},
    "a vendor among the completed": {"vendor": VENDORS[17], "status": "completed"},
    "a Korean vendor": {"vendor": "다솔"},
    "a number": {"number": "INV-777"},
    "an old year": {"date_from": LONG_AGO, "date_to": LONG_AGO + timedelta(days=365)},
    "an old year and a common word": {"q": "invoice", "date_to": LONG_AGO + timedelta(days=365)},
    "a range of totals": {"amount_min": "100", "amount_max": "101"},
    "vendor, date and total": {"vendor": "catering", "date_to": LONG_AGO, "amount_min": "5000"},
}


def milliseconds(client, path, params, processes):
    """The median on the clock, and the mean in CPU time."""
    timings, cpu_before = [], cpu_seconds(*processes)
    for _ in range(ROUNDS):
        began = time.perf_counter()
        client.get(path, params=params).raise_for_status()
        timings.append(time.perf_counter() - began)
    return 1000 * statistics.median(timings), 1000 * (cpu_seconds(*processes) - cpu_before) / ROUNDS


def measure(installation):
    [checkpointer] = installation.sql("SELECT pid FROM pg_stat_activity WHERE backend_type = 'checkpointer'")
    with installation.serve("--no-worker") as server:
        processes = psutil.Process(server.process.pid), psutil.Process(checkpointer["pid"]).parent()
        users = [server.user("reviewer", workspace) for workspace in SIZES]
        ways = {"/desk/": [user.at_the_desk() for user in users], "/documents": [user.http for user in users]}
        for path, clients in ways.items():
            print(f"{path + ', in ms':34}{'1,000':>8}{'100,000':>9}{'ratio':>7}{'CPU at 100,000':>16}")
            for name, params in SEARCHES.items():
                (few, _), (many, cpu) = (milliseconds(client, path, params, processes) for client in clients)
                print(f"{name:34}{few:8.0f}{many:9.0f}{many / few:7.1f}{cpu:16.0f}")


def main():
    with tempfile.TemporaryDirectory() as folder, EmbeddedPostgres(Path(folder)) as postgres:
        migrate(postgres.url)
        for workspace, count in SIZES.items():
            seed(postgres.url, count, workspace)
        measure(Installation(Path(folder), postgres.url))


if __name__ == "__main__":
    main()
