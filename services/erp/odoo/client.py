"""Odoo 19's JSON-2 API. Each call is a transaction of its own, which an error discards."""

from dataclasses import dataclass
from typing import Any

from pydantic_core import to_json

from services import webhooks
from services.domain.outlets import Erp
from services.erp.delivery import Setback, quote

MOST_ROWS = 500
SLOWEST_BYTES_A_SECOND = 500_000
OBJECTIONS = ("odoo.exceptions.UserError", "odoo.exceptions.ValidationError", "odoo.exceptions.RedirectWarning")

Row = dict[str, Any]


@dataclass(frozen=True)
class Odoo:
    erp: Erp

    async def call(self, model: str, method: str, **arguments: object) -> list[Any] | Row:
        erp = self.erp
        if not (erp.secret and (key := erp.secret.get_secret_value().strip()).isascii()):
            raise Setback("misconfigured", "Set erp.secret to an Odoo API key.", harmless=True)
        headers = {"Authorization": f"bearer {key}"} | ({"X-Odoo-Database": erp.database} if erp.database else {})
        context = {"allowed_company_ids": [erp.company_id]} if erp.company_id else {}
        url = f"{str(erp.url).rstrip('/').removesuffix('/odoo')}/json/2/{model}/{method}"
        body = to_json({"context": context, **arguments})
        try:
            reply = await webhooks.post(url, body, headers, erp.timeout_seconds + len(body) // SLOWEST_BYTES_A_SECOND)
        except webhooks.NoReply as error:
            raise Setback.silence(error) from None
        match reply.json():
            case list() | dict() as answer if reply.ok:
                return answer
            case {"name": name, "message": message} if not reply.ok:
                if name in OBJECTIONS:
                    raise Setback("refused", quote(message), harmless=True)
                raise Setback.status(reply, quote(message), harmless=True)
        raise Setback.status(reply, "That was no answer of Odoo's.", harmless=400 <= reply.status < 500)

    async def find(self, model: str, domain: list[list[object]], *fields: str, order: str = "id") -> list[Row]:
        rows = await self.call(model, "search_read", domain=domain, fields=fields, order=order, limit=MOST_ROWS)
        if not isinstance(rows, list):  # never to be taken for "there is none"
            raise Setback("misconfigured", "Check the ERP's address. That was no answer of Odoo's.", harmless=True)
        return rows

    async def create(self, model: str, values: Row) -> int:
        match await self.call(model, "create", vals_list=[values]):
            case [int(created)]:
                return created
        raise Setback("away", "Odoo did not say what it created.", harmless=False)
