import asyncio
import email
import email.policy
from types import SimpleNamespace

import pytest
from aiosmtpd.smtp import SMTP
from pydantic import ValidationError

from graph.notifier import send_news_before_leaving
from services.access.workspaces import change_policy, get_policy
from services.documents import intake
from services.domain.policy import Policy
from services.runs.steps import steps_of_document
from tests.documents import invoice_pdf


@pytest.fixture
async def news(office, receiver):
    """Sends what is due, and gives the kinds of all news that has arrived."""
    await office.configure(notifications={"hook": receiver.erp}, desk_url="https://docs.example.com/")

    async def send(*, later=False):
        if later:
            await office.backend.db.execute("UPDATE notifications SET due_at = now() WHERE due_at IS NOT NULL")
        await send_news_before_leaving(office.engine, office.caller.workspace)
        return [message["type"].removeprefix("document.") for message in receiver.messages.values()]

    return send


@pytest.fixture
async def mail_server():
    mails = []

    async def keep(server, session, envelope):
        mails.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    handler = SimpleNamespace(handle_DATA=keep)
    server = await asyncio.get_running_loop().create_server(lambda: SMTP(handler, hostname="test"), "127.0.0.1", 0)
    yield server.sockets[0].getsockname()[1], mails
    server.close()


async def test_each_rest_is_told_once_and_in_order(office, receiver, news):
    waiting = await office.receive(total="191.00")
    await office.approve(waiting, total="119.00")

    assert await news() == await news(later=True) == ["review_needed", "completed"]
    asked, done = receiver.bills
    assert (asked["values"]["total"], done["values"]["total"]) == ("191.00", "119.00")
    assert asked["review"]["interrupt_id"] == waiting.review.interrupt_id
    assert asked["url"] == f"https://docs.example.com/desk/documents/{waiting.document_id}"
    assert len(receiver.calls) == 2
    steps = await steps_of_document(office.backend.db, office.caller.workspace, waiting.document_id)
    assert steps[-1].tool == "send_notification"


async def test_a_refusal_and_a_failure_are_told_with_their_cause(office, receiver, news):
    await intake.submit_unattended(office.backend, office.caller, "empty.pdf", b"")
    await news()
    lost = await intake.submit(office.backend, office.caller, "lost.pdf", invoice_pdf())
    await office.backend.files.delete(lost.document_id)
    await office.run(lost)

    assert await news() == ["refused", "failed"]
    assert receiver.bills[1]["error"]["code"] == "file_missing"


async def test_a_destination_that_is_away_holds_up_nothing_and_hears_later(office, receiver, news):
    receiver.script.append((500, {}))

    assert (await office.receive()).status == "completed"
    assert await news() == []
    assert await news(later=True) == ["completed"]
    assert (len(receiver.calls), len(set(receiver.calls))) == (2, 1)


@pytest.mark.parametrize(
    ("status", "retry_after", "minutes"),
    [(429, "600", 10), (503, "Fri, 31 Dec 2100 23:59:59 GMT", 240), (503, "soon", 0), (410, "0", None)],
)
async def test_a_receiver_says_when_to_try_again_or_not_to(office, receiver, news, status, retry_after, minutes):
    receiver.script.append((status, {}, ("Retry-After", retry_after)))
    document = await office.receive()

    await news()

    query = (
        "SELECT round(extract(epoch FROM due_at - now()) / 60) AS wait FROM notifications WHERE document_id = %(id)s"
    )
    assert await office.backend.db.one(query, id=document.document_id) == {"wait": minutes}


async def test_a_block_is_told_only_if_it_lasts(office, odoo, news):
    await office.configure(erp=odoo.erp | {"secret": "expired"})
    lasting, passing = [await office.receive(number=number) for number in ("INV-1", "INV-2")]
    await office.approve(lasting)
    await office.cancel(await office.approve(passing))

    assert "blocked" not in await news()
    assert (await news(later=True)).count("blocked") == 1


async def test_an_outside_caller_can_neither_repeat_news_nor_direct_it(office, receiver):
    document = await office.receive()
    assert (await office.call("send_notification", document))["reason"] == "NO_DESTINATION"
    await office.configure(notifications={"all": receiver.erp, "few": receiver.erp | {"events": ["failed"]}})

    results = await asyncio.gather(*(office.call("send_notification", document) for _ in range(3)))

    assert sorted(result["already_exists"] for result in results) == [False, True, True]
    assert "invalid_arguments" in await office.call("send_notification", document, url=receiver.url)
    assert len(receiver.calls) == 1


async def test_mail_goes_through_apprise_and_a_documents_words_stay_inert(office, mail_server):
    port, mails = mail_server
    url = f"mailto://127.0.0.1:{port}?from=docagent@example.com&to=books@example.com"
    await change_policy(office.backend.db, office.caller, "notifications.books.url", [url])
    await office.receive(name="세금계산서 @everyone <b>.pdf", total="191.00")

    await send_news_before_leaving(office.engine, office.caller.workspace)

    [mail] = mails
    assert mail["subject"].startswith("Review needed: 세금계산서")
    assert "@everyone" not in mail["subject"]
    assert "is 119.00, not 191.00" in mail.get_body().get_content()
    assert "example.com" not in (await get_policy(office.backend.db, office.caller.workspace)).model_dump_json()


async def test_process_sends_its_news_although_it_has_no_worker(office, receiver, cli_json, tmp_path):
    (tmp_path / "a.pdf").write_bytes(invoice_pdf())
    await office.configure(notifications={"hook": receiver.erp})

    cli_json("process", tmp_path)

    assert [news["status"] for news in receiver.bills] == ["completed"]


@pytest.mark.parametrize(
    "policy",
    [
        {"notifications": {"a": {"url": "books@example.com"}}},
        {"notifications": {"a": {"url": "https://"}}},
        {"notifications": {"a": {"url": "https://example.com", "secret": "whsec_x"}}},
        {"erp": {"url": "erp.example.com"}},
        {"erp": {"url": "https://example.com:port"}},
    ],
)
def test_an_address_or_secret_that_cannot_work_is_refused_when_it_is_set(policy):
    with pytest.raises(ValidationError):
        Policy.model_validate(policy)
