"""What a label says an amount is. A vague label allows several roles, and arithmetic picks among them."""

from functools import lru_cache
from typing import Literal

from services.reading.page.labels import NEUTRAL, Label, concepts
from services.values.vocabulary import Concepts

Role = Literal["subtotal", "net", "charge", "discount", "withheld", "tax", "tip", "rounding", "total", "paid", "due"]
"""`subtotal` is the sum of the lines; `net` is the amount that tax is charged on."""
Roles = dict[Role, float]

STRAY_WORD = 0.85
_NOT_A_SUM = concepts(
    "previous carried early phone tax_id iban bank_code company_id capital page quantity unit street change ledger days"
)
_NOT_A_SUM_ALONE = concepts("number date account reference code order")
_SUM = concepts("total amount price")
_OWN_DOCUMENT = concepts("grand invoice credit_note receipt document quote order corrective")
_OF_SUMS = concepts("""subtotal net base gross including excluding tax rate balance paid discount withheld charge
    rounding tip due until about currency payment card tendered contained delivery item""")
_EXPECTED = NEUTRAL | _SUM | _OWN_DOCUMENT | _OF_SUMS


def roles_of(label: Label) -> Roles:
    roles, strays = _roles(label.concepts)
    weight = label.weight * STRAY_WORD ** (label.unknown + strays)
    return {role: score * weight for role, score in roles.items()}


@lru_cache(maxsize=4096)
def _roles(found: Concepts) -> tuple[Roles, int]:
    strays = sum(":" not in name for name in found - _EXPECTED)
    if "paid" in found:
        found -= {"street"}  # `Paid via`
    if {"total", "amount"} <= found:
        found -= {"quantity"}  # `Total usage charges`
    if found & _NOT_A_SUM or (found & _NOT_A_SUM_ALONE and not found & {"total", "due", "balance", "amount", "paid"}):
        return {}, 0
    strays += 2 * ("price" in found and "total" not in found)
    if {"due", "including"} <= found and not found & {"tax", "discount", "charge", "withheld", "paid", "rounding"}:
        return {}, 0  # what is due after a date, with a late fee
    return _adjustment(found) or _settlement(found) or _sum(found), strays


def _adjustment(found: Concepts) -> Roles:
    if {"net", "including", "discount"} <= found:
        return {"net": 1.0}
    if found & {"total", "subtotal"} and found & {"including", "excluding"} and "tax" not in found:
        return {"total": 0.8, "subtotal": 0.7} if "including" in found else {"subtotal": 0.8}
    if "total" in found and {"including", "tax"} <= found and found & {"charge", "rounding"}:
        return {"total": 0.9, "charge": 0.5}
    if "tax" in found and "charge" in found and not found & {"including", "excluding"}:
        return {"tax": 0.8, "charge": 0.8}
    if {"discount", "paid"} <= found and "excluding" not in found:
        return {"paid": 1.0}  # a payment never lowers the total
    if {"due", "charge", "amount"} <= found:
        return {}  # `Fees payable`
    if {"charge", "amount", "excluding", "tax"} <= found:
        return {"charge": 1.0, "net": 0.8}  # `Fees before tax`
    if {"total", "charge", "amount"} <= found:
        return {"charge": 1.0, "subtotal": 0.7}  # `Total fees`
    adjustments: tuple[Role, ...] = ("withheld", "rounding", "discount", "tip", "charge")
    for role in adjustments:
        if role in found:
            return {role: 1.0, "paid": 0.4} if role == "discount" else {role: 1.0}
    if found == {"delivery", "total"}:
        return {"charge": 0.9, "total": 0.5}
    return {"charge": 0.9} if "delivery" in found and not found & {"total", "due"} else {}


def _settlement(found: Concepts) -> Roles:
    with_tax = "gross" in found or ({"including", "tax"} <= found and "excluding" not in found)
    if "tax" in found and not with_tax:
        return {}
    if "due" in found:
        return {"due": 1.0, "total": 0.95 if with_tax else 0.9 if "total" in found else 0.8}
    if "balance" in found:
        return {"due": 0.95, "total": 0.55}
    if "paid" in found:
        return {"paid": 1.0, "total": 0.6 if found & _SUM else 0.3}
    if found & {"payment", "card", "tendered"} and "terms" not in found:
        return {"paid": 0.7, "total": 0.7 if "total" in found else 0.5 if found & _SUM else 0.3}
    return {}


def _sum(found: Concepts) -> Roles:
    if "net" in found or {"excluding", "tax"} <= found:
        return {"net": 1.0, "total": 0.4} if found & _SUM and "tax" not in found else {"net": 1.0}
    if {"including", "contained", "tax"} <= found:
        return {"tax": 0.9}
    if "gross" in found or {"including", "tax"} <= found:
        if "subtotal" in found:
            return {"subtotal": 0.8, "total": 0.6}
        if "gross" in found:
            return {"total": 1.0 if found & _SUM else 0.8, "subtotal": 0.4}
        return {"total": 1.0, "tax": 0.4} if found & _SUM else {"tax": 0.9, "total": 0.5}
    if "base" in found:
        return {"net": 0.9}
    if "subtotal" in found:
        return {"subtotal": 1.0}
    if "tax" in found:
        return {"tax": 1.0} if "contained" not in found else {"tax": 0.5}
    if "total" in found:
        if "item" in found:
            return {"subtotal": 0.9, "total": 0.55}
        return {"total": 1.0} if found & _OWN_DOCUMENT else {"total": 0.86, "subtotal": 0.6}
    if found & _SUM:
        return {"total": 0.96} if found & _OWN_DOCUMENT else {"total": 0.5, "subtotal": 0.4}
    return {}
