"""A served installation with inputs of a chosen size, and a client for each way in."""

import itertools
import tempfile
from contextlib import contextmanager
from pathlib import Path

from services.db.embedded import EmbeddedPostgres
from tests.documents import invoice_pdf
from tests.installation import Installation, eventually

FILES = 4
ITEMS = 24
"""They fill one page."""


class Stage:
    def __init__(self, server, scale):
        self.server, self.scale = server, scale
        self.installation, self.user = server.installation, server.user("admin")
        self.cli, self.home = self.installation.cli, self.installation.home
        self._numbers = itertools.count(70_000)
        self._desk = self.user.at_the_desk()

    def invoice(self, **changes):
        return invoice_pdf(number=f"S-{next(self._numbers)}", **changes)

    def long_invoice(self, **changes):
        items = [(f"Spare part {n} for the press", "2", "4.50") for n in range(ITEMS * self.scale)]
        return self.invoice(items=items, **changes)

    def invoices(self):
        return {f"{n}.pdf": self.invoice() for n in range(FILES * self.scale)}

    def waiting(self):
        """The record of a long invoice that does not add up."""
        return self.user.upload(self.long_invoice(total="1.00"))

    def folder(self, name, files):
        (self.home / name).mkdir(parents=True)
        for filename, data in files.items():
            (self.home / name / filename).write_bytes(data)
        return self.home / name

    def http(self, path, method="GET", **request):
        return self.user.http.request(method, path, **request).raise_for_status()

    def desk(self, path, method="GET", **request):
        return self._desk.request(method, f"/desk{path}", **request).raise_for_status()

    def mcp(self, tool, **arguments):
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
        result = self.http("/mcp", "POST", json=call, headers={"Accept": "application/json"}).json()["result"]
        assert not result["isError"], result

    def take_in(self, files):
        """Upload them, and wait until all that comes of them rests."""
        for name, data in files.items():
            self.user.upload(data, name)
        self.settle()

    def settle(self):
        eventually(lambda: not self.installation.sql("SELECT FROM runs WHERE status IN ('pending', 'running')"))


@contextmanager
def open_stage(scale):
    with (
        tempfile.TemporaryDirectory() as home,
        EmbeddedPostgres(Path(home)) as postgres,
        Installation(Path(home), postgres.url).serve() as server,
    ):
        yield Stage(server, scale)
