"""Each feature through each way in, on a small input and on one ten times as large.

    python -m benchmarks.interfaces [GROUP...]

Small is 4 files, an invoice of 24 items, a scan of one page or 1,000 stored documents. The CPU time is that of all
processes, Postgres included, so a busy machine changes it little. A growth above 10 is worse than linear.

A group prepares its inputs and yields a way in, a feature and the action to time. `once` marks one that cannot repeat.
"""

import json
import sys
import time
from functools import partial

from benchmarks.cpu import cpu_seconds
from benchmarks.seeding import seed
from benchmarks.stage import ITEMS, open_stage
from tests.documents import merge, scan
from tests.documents.einvoices import ubl_xml
from tests.documents.office import invoice_rows, mail_file, xlsx_file, zip_file
from tests.installation import Installation, eventually
from tests.manual import DOCS
from tests.outside.receiver import Receiver
from tests.scripted_model import calls, says, scripted_model

SCALES = (1, 10)
STORED = 1000
SHORTEST_SECONDS = 0.2
"""CPU time is counted in hundredths of a second, so a quick action is repeated for this long."""
APPROVE = {"decision": "approve"}


class once(partial):
    pass


def start_up(stage):
    """The same at both sizes."""
    folder = stage.folder("alone", {"warm.pdf": stage.invoice(), "timed.pdf": stage.invoice()})
    alone = Installation(folder)
    alone.cli("process", "warm.pdf")
    yield "CLI", "--help", once(alone.cli, "--help")
    yield "CLI", "process one PDF, no server", once(alone.cli, "process", "timed.pdf")


def intake(stage):
    stage.take_in(stage.invoices())
    yield "CLI", "process a folder", once(stage.cli, "process", stage.folder("batch", stage.invoices()))
    yield "CLI", "watch a folder", once(_watch, stage, stage.folder("watched", stage.invoices()))
    items = [(f"Part {n}", "2", "4.50") for n in range(ITEMS * stage.scale)]
    stage.take_in({"warm.pdf": scan(merge(stage.invoice(), stage.invoice()))})  # a page for each OCR process
    for feature, files in {
        "upload files": stage.invoices(),
        "a long PDF": {"a.pdf": stage.long_invoice()},
        "a sheet": {"a.xlsx": xlsx_file(invoice_rows(number="X-100", items=items))},
        "an e-invoice": {"a.xml": ubl_xml(number="E-100", items=items)},
        "an archive": {"a.zip": zip_file(stage.invoices())},
        "a mail": {"a.eml": mail_file(stage.invoices())},
        "a stack": {"a.pdf": merge(*stage.invoices().values())},
        "a scanned stack": {"a.pdf": scan(merge(*(stage.invoice() for _ in range(stage.scale))))},
    }.items():
        yield "HTTP", feature, once(stage.take_in, files)
    yield "desk", "upload files", once(_drop, stage, stage.invoices())


def tools(stage):
    document_id = stage.user.upload(stage.long_invoice(), start="false")["document_id"]
    call = partial(stage.mcp, document_id=document_id)
    for tool in ("extract_document_content", "analyze_document", "validate_analysis", "save_analysis"):
        yield "MCP", tool, once(call, tool)
    for tool in ("get_document", "get_analysis", "read_page"):
        yield "MCP", tool, partial(call, tool)
    yield "MCP", "update_document", once(call, "update_document", tags=["q1"])
    yield "MCP", "request_human_review", once(call, "request_human_review")
    stage.settle()


def review(stage):
    record = stage.waiting()
    path, thread = f"/documents/{record['document_id']}", record["thread_id"]
    lines = {"corrections": {"line_items": record["analysis"]["line_items"]}}
    answer = {"interrupt_id": record["review"]["interrupt_id"], "decision": APPROVE | lines}
    yield "HTTP", "report", partial(stage.http, f"{path}/report")
    yield "HTTP", "thread history", partial(stage.user.sdk.threads.get_history, thread, limit=50)
    for feature, page in {"review": "", "words": "/pages/1", "picture": "/pages/1/picture", "run": "/run"}.items():
        stage.desk(path + page)
        yield "desk", f"{feature} page", partial(stage.desk, path + page)
    yield "desk", "check as you type", partial(stage.desk, f"{path}/check", "POST", json=answer)
    yield "desk", "approve", once(stage.desk, f"{path}/decision", "POST", json=answer)
    yield "desk", "learned page", partial(stage.desk, "/learned")
    resume = partial(stage.user.sdk.runs.wait, stage.waiting()["thread_id"], "document", command={"resume": APPROVE})
    yield "HTTP", "approve", once(resume)
    yield "CLI", "review approve", once(stage.cli, "review", "approve", stage.waiting()["thread_id"])
    yield "CLI", "runs show", once(stage.cli, "runs", "show", thread)
    yield "HTTP", "delete", once(stage.http, path, "DELETE")


def outside(stage):
    clerk = stage.server.user("admin", "with-erp")
    with Receiver().open() as receiver:
        clerk.http.put("/policy", json={"erp": receiver.erp, "notifications": {"all": receiver.erp}}).raise_for_status()
        threads = [clerk.upload(data)["thread_id"] for data in stage.invoices().values()]
        yield "HTTP", "approve, register, notify", once(_approve_all, clerk, threads)


def own_types(stage):
    example = DOCS / "examples/insurance-claim"
    stage.cli("types", "add", example / "schema.toml", "--workspace", "claims")
    claim = (example / "claim.txt").read_bytes() + b"\nA further remark on the damage." * 50 * stage.scale
    yield "HTTP", "an own type", once(stage.server.user("submitter", "claims").upload, claim, "claim.txt")


def upkeep(stage):
    files = stage.invoices()
    labelled = stage.folder("labelled/files", files).parent
    labels = (json.dumps({"file": name, "fields": {"total": "119.00"}}) for name in files)
    (labelled / "labels.jsonl").write_text("\n".join(labels))
    yield "CLI", "eval", once(stage.cli, "eval", labelled)
    yield "CLI", "backup", once(stage.cli, "backup", "all.zip")
    yield "CLI", "restore", once(Installation(stage.folder("restored", {})).cli, "restore", stage.home / "all.zip")


def stored(stage):
    """Last, since these documents have no files to back up."""
    seed(stage.installation.database_url, STORED * stage.scale)
    yield "HTTP", "search", partial(stage.http, "/documents?q=freight")
    yield "HTTP", "search threads", partial(stage.user.sdk.threads.search, status="interrupted")
    yield "HTTP", "metrics", partial(stage.http, "/metrics")
    yield "HTTP", "export CSV", partial(stage.http, "/export")
    yield "MCP", "search_documents", partial(stage.mcp, "search_documents", query="freight")
    yield "desk", "inbox", partial(stage.desk, "/")
    yield "desk", "export JSON Lines", partial(stage.desk, "/export?format=jsonl")
    for command in ("runs list", "review list", "export all.xlsx", "call search_documents"):
        yield "CLI", command, once(stage.cli, *command.split())
    with scripted_model() as model:
        model.will(calls("search_documents", {"query": "freight"}), says("Found."))
        asker = Installation(stage.home, stage.installation.database_url, {"DOCAGENT_MODEL_URL": model.url})
        yield "CLI", "chat", once(asker.cli, "chat", "Who ships for us?")


GROUPS = (start_up, intake, tools, review, outside, own_types, upkeep, stored)


def _watch(stage, folder):
    saved = partial(stage.installation.sql, "SELECT FROM documents WHERE status = 'completed'")
    expected = len(saved()) + len(list(folder.iterdir()))
    with stage.installation.start("watch", folder, "--quiet", 0, "--every", 0.1, "--no-worker", ready="watching"):
        eventually(lambda: len(saved()) == expected)


def _drop(stage, files):
    for file in files.items():
        stage.desk("/documents", "POST", files={"file": file})
    stage.settle()


def _approve_all(clerk, threads):
    for thread in threads:
        assert clerk.resume(thread, APPROVE).json()["erp"]["status"] == "registered"


def measure(action):
    """Milliseconds for one call: on the clock, and of CPU."""
    used, began, count = cpu_seconds(), time.perf_counter(), 0
    while not count or (not isinstance(action, once) and time.perf_counter() - began < SHORTEST_SECONDS):
        action()
        count += 1
    return 1000 * (time.perf_counter() - began) / count, max(1000 * (cpu_seconds() - used), 10) / count


def main():
    groups = [group for group in GROUPS if group.__name__ in sys.argv or not sys.argv[1:]]
    with open_stage(SCALES[0]) as small, open_stage(SCALES[1]) as large:
        print(f"{'Way':6}{'Feature':28}{'ms, small':>10}{'large':>8}{'CPU, small':>12}{'large':>8}{'growth':>8}")
        for group in groups:
            for (way, feature, few), (*_, many) in zip(group(small), group(large), strict=True):
                (wall, cpu), (more_wall, more_cpu) = measure(few), measure(many)
                figures = f"{wall:10.0f}{more_wall:8.0f}{cpu:12.0f}{more_cpu:8.0f}{more_cpu / cpu:8.1f}"
                print(f"{way:6}{feature:28}{figures}", flush=True)


if __name__ == "__main__":
    main()
