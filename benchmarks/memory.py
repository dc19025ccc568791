"""A default server's memory over thousands of documents, and then under many large uploads at once. Linux only."""

import argparse
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from tests.documents import invoice_pdf
from tests.faults import bulk
from tests.installation import Installation, User

CLIENTS = 8
READINGS = 10
LARGE_UPLOADS = 30


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=5000)
    documents = parser.parse_args().documents
    with tempfile.TemporaryDirectory(prefix="docagent-memory-") as home, Installation(Path(home)).serve() as server:
        user = User(server.url, server.installation.cli("keys", "create", "--role", "submitter").stdout.strip())
        bulk.cap_memory(server.process.pid)
        _many_documents(user, psutil.Process(server.process.pid), documents)
        _large_files(user, server.process.pid)


def _many_documents(user: User, server: psutil.Process, documents: int) -> None:
    statuses: Counter[str] = Counter()
    print("documents  server MB  readers MB  open files")
    with ThreadPoolExecutor(CLIENTS) as clients:
        for start in range(0, documents, batch := documents // READINGS):
            files = [invoice_pdf(number=f"M-{10_000 + number}") for number in range(start, start + batch)]
            statuses.update(record["status"] for record in clients.map(user.upload, files))
            readers = sum(_megabytes(child) for child in server.children() if child.name() != "postgres")
            print(f"{start + batch:9}  {_megabytes(server):9}  {readers:10}  {server.num_fds():10}", flush=True)
    print(dict(statuses))


def _large_files(user: User, pid: int) -> None:
    files = [bulk.large_invoice(f"L-{number}") for number in range(10)]
    archives = [bulk.archive_of(files), bulk.archive_of(files[::-1]), bulk.archive_of(files * 2)]
    answers = bulk.upload_at_once(user, [*archives, *(files[n % len(files)] for n in range(LARGE_UPLOADS))])
    size = bulk.LARGE_MEGABYTES
    print(f"At once: {LARGE_UPLOADS} files of {size} MB, and archives of {size * 10}, {size * 10} and {size * 20} MB")
    records = [answer.json() for answer in answers]
    print(dict(Counter(record["error"]["code"] if record["error"] else record["status"] for record in records)))
    print(f"server's peak: {bulk.peak_megabytes(pid)} MB, under a cap of {bulk.CAP_BYTES // bulk.MEGABYTE} MB")


def _megabytes(process: psutil.Process) -> int:
    return int(process.memory_info().rss) // bulk.MEGABYTE


if __name__ == "__main__":
    main()
