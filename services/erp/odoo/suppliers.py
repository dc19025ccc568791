"""Finds a bill's supplier among Odoo's contacts. None is ever created: who may be paid is decided in the ERP."""

import re

from services.erp.bill import Bill
from services.erp.delivery import Setback
from services.erp.odoo.client import Odoo, Row
from services.history.marks import tax_key
from services.values.names import LEGAL_FORM, name_key


async def find_supplier(odoo: Odoo, bill: Bill) -> int:
    """By tax number, or else by name. A contact with another tax number is another company."""
    name, tax_id = bill.values.get("vendor_name", ""), bill.values.get("vendor_tax_id", "")
    matches = await _by_tax_id(odoo, tax_key(tax_id))
    if not matches:
        matches = [row for row in await _by_name(odoo, name) if not (tax_id and row["vat"])]
    elif len(matches) > 1:
        matches = [row for row in matches if _is_named(row, name)] or matches
    who = f"“{name}”" + (f" with the tax number {tax_id}" if tax_id else "")
    if len(matches) > 1:
        raise Setback("refused", f"Odoo has {len(matches)} contacts that may be {who}. Merge them.", harmless=True)
    if not matches:
        raise Setback("refused", f"Odoo has no contact {who}. Create it.", harmless=True)
    return int(matches[0]["id"])


async def _by_tax_id(odoo: Odoo, key: str) -> list[Row]:
    """The pattern lets any punctuation stand between the characters."""
    rows = await _contacts(odoo, ["vat", "=ilike", f"%{'%'.join(filter(str.isalnum, key))}%"]) if key else []
    return [row for row in rows if tax_key(row["vat"]) == key]


async def _by_name(odoo: Odoo, name: str) -> list[Row]:
    word = max(re.findall(r"[^\W_]+", LEGAL_FORM.sub("", name)), key=len, default="")
    rows = await _contacts(odoo, ["name", "ilike", word]) if word else []
    return [row for row in rows if _is_named(row, name)]


async def _contacts(odoo: Odoo, condition: list[object]) -> list[Row]:
    """A company's people carry its tax number too, so only those without a parent count."""
    return await odoo.find("res.partner", [["parent_id", "=", False], condition], "name", "vat")


def _is_named(row: Row, name: str) -> bool:
    return name_key(row["name"] or "") == name_key(name)
