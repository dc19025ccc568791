"""The layout of compose.yaml: one Postgres, files in S3, a server that is also the MCP service, and a worker apart."""

import signal
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

import httpx
import psycopg
import pytest
from moto.server import ThreadedMotoServer
from psycopg.conninfo import conninfo_to_dict

from services.errors import Away
from services.files import Files
from tests.documents import invoice_pdf
from tests.installation import User, eventually

S3_SECRET = "s3-secret-of-the-test"
VENDOR = "Zanzibar Lanterns Ltd"


@contextmanager
def s3_server():
    """Gives the variables that lead to it."""
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    endpoint = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    httpx.put(f"{endpoint}/invoices").raise_for_status()
    yield {
        "AWS_ENDPOINT": endpoint,
        "AWS_ALLOW_HTTP": "true",
        "AWS_REGION": "us-east-1",
        "AWS_ACCESS_KEY_ID": "docagent",
        "AWS_SECRET_ACCESS_KEY": S3_SECRET,
    }
    server.stop()


class Cluster:
    def __init__(self, stack, installation, worker_home):
        self.stack, self.installation = stack, installation
        self.server = stack.enter_context(installation.serve("--no-worker"))
        self.admin, self.tools_key = self.server.user("admin"), installation.key("worker")
        tools = {"DOCAGENT_TOOLS_URL": f"{self.server.url}/mcp", "DOCAGENT_TOOLS_KEY": self.tools_key}
        apart = replace(installation, home=worker_home)
        self.worker = stack.enter_context(apart.start("worker", "--metrics-port", 0, ready="serving on", **tools))

    def restart_server(self):
        port = httpx.URL(self.server.url).port
        self.server = self.stack.enter_context(self.installation.serve("--no-worker", port=port))

    @contextmanager
    def caught_in_a_tool(self, data):
        """Uploads a document, and holds its first tool call up for as long as the block lasts."""
        with psycopg.connect(self.installation.database_url) as connection:
            connection.execute("LOCK contents IN EXCLUSIVE MODE")
            document_id = self.admin.upload(data, wait=0)["document_id"]
            waiting = "SELECT 1 FROM pg_locks WHERE relation = 'contents'::regclass AND NOT granted"
            eventually(lambda: connection.execute(waiting).fetchall())
            yield document_id

    def status(self, document_id):
        return self.installation.sql("SELECT status FROM documents WHERE id = %s", document_id)[0]["status"]

    def files_in_s3(self):
        return httpx.get(f"{self.installation.variables['AWS_ENDPOINT']}/invoices").text


@pytest.fixture(scope="module")
def cluster(new_installation, tmp_path_factory):
    with ExitStack() as stack:
        variables = {"DOCAGENT_STORAGE_URL": "s3://invoices/docagent", "DOCAGENT_LOG_LEVEL": "debug"}
        installation = replace(new_installation(), variables=variables | stack.enter_context(s3_server()))
        yield Cluster(stack, installation, tmp_path_factory.mktemp("worker"))


def test_a_file_goes_to_s3_and_leaves_it_with_its_document(cluster):
    data = invoice_pdf(vendor=VENDOR)
    record = cluster.admin.upload(data)
    path = f"/documents/{record['document_id']}"

    assert (record["status"], cluster.admin.http.get(f"{path}/file").content) == ("completed", data)
    assert f"docagent/{record['document_id']}" in cluster.files_in_s3()
    assert not (cluster.installation.home / "files").exists()
    cluster.admin.http.delete(path).raise_for_status()
    assert record["document_id"] not in cluster.files_in_s3()


async def test_a_bucket_that_does_not_exist_is_a_storage_that_is_away(cluster, monkeypatch):
    for name, value in cluster.installation.variables.items():
        monkeypatch.setenv(name, value)

    with pytest.raises(Away, match="DOCAGENT_STORAGE_URL"):
        await Files(cluster.installation.settings(storage_url="s3://mistyped")).put("probe", b"probe")


def test_a_worker_can_be_scraped_with_a_key_and_serves_nothing_else(cluster):
    cluster.admin.upload(invoice_pdf(number="M-1"))
    scraper = User(cluster.worker.url, cluster.admin.key).http

    assert eventually(lambda: 'docagent_runs_total{code="",status="completed"}' in scraper.get("/metrics").text)
    assert scraper.get("/documents").status_code == 404
    assert [httpx.get(cluster.worker.url + path).status_code for path in ("/metrics", "/health")] == [401, 200]


def test_a_run_outlasts_the_mcp_server_being_killed_in_the_middle_of_a_call(cluster):
    with cluster.caught_in_a_tool(invoice_pdf(vendor=VENDOR, number="K-1")) as document_id:
        cluster.server.process.kill()
        eventually(lambda: cluster.status(document_id) == "blocked")

    cluster.restart_server()

    eventually(lambda: cluster.status(document_id) == "completed")
    assert [step["tool"] for step in cluster.admin.steps(document_id)].count("save_analysis") == 1


def test_no_log_holds_a_key_a_secret_or_a_word_of_a_document(cluster):
    admin, word = cluster.admin, VENDOR.split()[0]
    waiting = admin.upload(invoice_pdf(vendor=VENDOR, total="191.00", number="L-1"), f"{word}.pdf", thread_id="logged")
    admin.resume("logged", {"decision": "approve", "corrections": {"total": word}})
    admin.resume("logged", {"decision": "reject", "comment": word})
    admin.post_file(f"%PDF-1.7\n1 0 obj <</{word} ({word}>> endobj trailer <</Root {word}>>".encode())
    admin.http.post("/threads", json={"metadata": {word: f"{word}\0"}})
    admin.http.get("/documents", params={"q": word, "key": admin.key})
    for params in ({"name": [word]}, {"name": word}, {"name": "read_page", "arguments": {"page": word}}):
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        admin.http.post("/mcp", json=call, headers={"Accept": "application/json, text/event-stream"})
    admin.http.post("/mcp", json={"jsonrpc": "2.0", "method": word}, headers={"Accept": "application/json"})
    with pytest.raises(psycopg.DataError):
        cluster.installation.sql("SELECT %s::text::numeric", word)

    assert waiting["status"] == "waiting_human"
    logs = [*cluster.installation.home.glob("*.log"), cluster.worker.log, postgres_log(cluster.installation)]
    written = "".join(log.read_text() for log in logs)
    assert eventually(lambda: '"thread_id": "logged"' in cluster.worker.log.read_text())
    assert [kept for kept in (word, admin.key, cluster.tools_key, S3_SECRET) if kept in written] == []
    stored = cluster.installation.sql("SELECT c::text FROM checkpoints c UNION SELECT b::text FROM checkpoint_blobs b")
    assert [key for key in (cluster.tools_key, cluster.tools_key.encode().hex()) if key in str(stored)] == []


def test_sigterm_lets_the_run_under_way_finish_and_takes_no_new_one(cluster):
    with cluster.caught_in_a_tool(invoice_pdf(number="D-1")) as under_way:
        cluster.worker.process.send_signal(signal.SIGTERM)
        eventually(lambda: "draining" in cluster.worker.log.read_text())
        later = cluster.admin.upload(invoice_pdf(number="D-2"), wait=0)["document_id"]

    assert cluster.worker.process.wait(60) == 0
    assert (cluster.status(under_way), cluster.status(later)) == ("completed", "queued")


def postgres_log(installation):
    return Path(conninfo_to_dict(installation.database_url)["host"]).resolve().with_suffix(".log")
