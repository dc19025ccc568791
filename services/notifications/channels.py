"""Delivers news to one destination: as a signed webhook, or through Apprise to mail and chat."""

import asyncio

from services import webhooks
from services.documents.store import Document
from services.domain.outlets import Destination
from services.notifications.news import News

WEBHOOK_SECONDS = 15


async def deliver(destination: Destination, news: News, document: Document) -> str | None:
    """Returns what went wrong, if anything did."""
    url = destination.url.get_secret_value()
    if not destination.is_webhook:
        return await asyncio.to_thread(_through_apprise, url, news.title(document), news.text(document))
    try:
        reply = await webhooks.send_signed(
            url,
            destination.secret,
            key=str(news.id),
            kind=f"document.{news.event}",
            at=news.created_at,
            data=news.data(document),
            seconds=WEBHOOK_SECONDS,
        )
    except webhooks.NoReply as error:
        return str(error)
    return None if reply.ok else f"it answered {reply.status}"


def _through_apprise(url: str, title: str, text: str) -> str | None:
    import apprise

    sender = apprise.Apprise(asset=apprise.AppriseAsset(app_id="docagent", app_desc="docagent", async_mode=False))
    if not sender.add(url):
        return "Apprise does not understand its address"
    return None if sender.notify(text, title, body_format=apprise.NotifyFormat.TEXT) else "it did not take the message"
