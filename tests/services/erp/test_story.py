"""With real processes, which die along the way."""

from tests.documents import invoice_pdf
from tests.installation import PATIENCE, User, eventually
from tests.outside.receiver import SECRET, Receiver


def test_an_invoice_waits_for_hours_and_is_registered_once_through_restarts_and_a_kill(installation, receiver, odoo):
    """The same story in two workspaces: one has a webhook as its ERP, from the environment, and one has Odoo."""
    erps = {"default": receiver, "books": odoo}
    with Receiver().open() as listener:
        with installation.serve(DOCAGENT_ERP_URL=receiver.url, DOCAGENT_ERP_SECRET=SECRET) as server:
            admins = {name: server.user("admin", name) for name in erps}
            admins["books"].http.put("/policy", json={"erp": odoo.erp}).raise_for_status()
            shown = admins["default"].http.get("/policy")
            news = {"notifications": {"team": {"url": listener.url, "secret": SECRET}}}
            admins["default"].http.put("/policy", json=shown.json() | news).raise_for_status()
            assert SECRET not in shown.text
            records = {name: admin.upload(invoice_pdf(total="191.00")) for name, admin in admins.items()}
            for record in records.values():
                assert record["analysis"]["confidence"] < 0.8
                assert record["review"]["reasons"][-1]["code"] == "approval_required"
            eventually(lambda: installation.sql("SELECT 1 FROM notifications WHERE sent_at IS NOT NULL"))
        for table in ("documents", "runs"):
            installation.sql(f"UPDATE {table} SET updated_at = updated_at - interval '5 hours'")

        receiver.script.extend([(503, {}), "hang"])
        odoo.script.append("hang")
        approval = {"resume": {"decision": "approve", "corrections": {"total": "119.00"}}}
        with installation.serve() as server:
            clients = {name: User(server.url, admin.key).sdk for name, admin in admins.items()}
            blocked = clients["default"].runs.wait(records["default"]["thread_id"], "document", command=approval)
            assert blocked["status"] == "blocked"
            assert receiver.held.wait(PATIENCE), "it tries again by itself"
            clients["books"].runs.create(records["books"]["thread_id"], "document", command=approval)
            assert odoo.held.wait(PATIENCE)
            server.process.kill()
        installation.sql("UPDATE procrastinate_workers SET last_heartbeat = now() - interval '1 minute'")

        with installation.serve() as server:
            eventually(lambda: len(listener.messages) == 2)
            eventually(lambda: not installation.sql("SELECT 1 FROM documents WHERE status <> 'completed'"))
            done = {name: server.user("submitter", name).record(records[name]["document_id"]) for name in erps}

    assert [record["erp"]["reference"] for record in done.values()] == ["BILL-1", "account.move/1"]
    assert [bill["total"] for bill in receiver.bills] == ["119.00"]
    assert [bill["amount_total"] for bill in odoo.bills] == [119]
    assert len(odoo.tables["ir.attachment"]) == 1
    assert [message["type"] for message in listener.messages.values()] == [
        "document.review_needed",
        "document.completed",
    ]
    assert len(listener.calls) == 2
    assert not any(SECRET in log.read_text() for log in installation.home.glob("*.log"))
