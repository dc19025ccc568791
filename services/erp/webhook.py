"""Any HTTP endpoint as the ERP. It tells a retry from a new bill by the `webhook-id`."""

from pydantic_core import to_json

from services import webhooks
from services.erp.delivery import Delivery, Made, Setback, quote

EVENT = "document.register"
REFUSALS = (400, 409, 413, 422)
MAY_HAVE_ACTED = (408, 409)
"""A conflict is how some receivers say that they have the bill."""
MESSAGE_KEYS = ("message", "detail", "error", "errors", "title")


async def send(delivery: Delivery) -> Made:
    erp, entry, document = delivery.erp, delivery.entry, delivery.document
    data = delivery.bill.flat() | {
        "document_id": document.document_id,
        "thread_id": document.thread_id,
        "workspace": document.workspace,
        "filename": document.filename,
        "approved_by": document.approval.actor if document.approval else None,
    }
    async with delivery.irreversible():
        try:
            reply = await webhooks.send_signed(
                str(erp.url),
                erp.secret,
                key=entry.key,
                kind=EVENT,
                at=entry.created_at,
                data=data,
                seconds=erp.timeout_seconds,
            )
        except webhooks.NoReply as error:
            raise Setback.silence(error) from None
        if not reply.ok:
            raise _setback(reply)
    match reply.json():
        case {"id": str() | int() as reference}:
            return Made(quote(reference) or None)
    return Made(None)


def _setback(reply: webhooks.Reply) -> Setback:
    harmless = 400 <= reply.status < 500 and reply.status not in MAY_HAVE_ACTED
    body = reply.json()
    if reply.status in REFUSALS:
        said = _message(body) if body else quote(reply.body.decode(errors="replace"))
        return Setback("refused", said or f"It answered {reply.status} and gave no reason.", harmless=harmless)
    return Setback.status(reply, _message(body) if body else "", harmless=harmless)


def _message(body: object) -> str:
    if isinstance(body, dict) and (key := next((key for key in MESSAGE_KEYS if body.get(key)), None)):
        return _message(body[key])
    return quote(body if isinstance(body, str) else to_json(body).decode())
