"""The desk's inbox, with its summary, and the API's search: at 1,000 documents and at 100,000, on one server."""

import statistics
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

import httpx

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


def milliseconds(client, path, params):
    timings = []
    for _ in range(ROUNDS):
        began = time.perf_counter()
        client.get(path, params=params).raise_for_status()
        timings.append(1000 * (time.perf_counter() - began))
    return statistics.median(timings)


def signed_in(server, workspace):
    key = server.installation.key("reviewer", workspace)
    client = httpx.Client(base_url=server.url, headers={"x-api-key": key}, timeout=60)
    client.post("/desk/sign-in", data={"key": key})
    return client


def measure(installation):
    with installation.serve("--no-worker") as server:
        small, large = (signed_in(server, workspace) for workspace in SIZES)
        print(
            f"{'Median ms':34}{'inbox 1,000':>12}{'100,000':>9}{'ratio':>7}{'API 1,000':>12}{'100,000':>9}{'ratio':>7}"
        )
        for name, params in SEARCHES.items():
            pairs = [[milliseconds(each, path, params) for each in (small, large)] for path in ("/desk/", "/documents")]
            print(f"{name:34}" + "".join(f"{few:12.0f}{many:9.0f}{many / few:7.1f}" for few, many in pairs))


def main():
    with tempfile.TemporaryDirectory() as folder, EmbeddedPostgres(Path(folder)) as postgres:
        migrate(postgres.url)
        for workspace, count in SIZES.items():
            seed(postgres.url, count, workspace)
        measure(Installation(Path(folder), postgres.url))


if __name__ == "__main__":
    main()
