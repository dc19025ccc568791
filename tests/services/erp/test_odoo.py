import asyncio
import base64
from decimal import Decimal

import pytest

from services.erp.bill import Bill
from services.erp.odoo.lines import bill_lines
from tests.documents import invoice_pdf
from tests.installation import eventually
from tests.office import codes
from tests.outside.odoo import objection


@pytest.fixture
async def send(office, odoo):
    await office.configure(erp=odoo.erp)

    async def approve(**changes):
        return await office.approve(await office.receive(**changes))

    return approve


@pytest.mark.parametrize("file_field", ["datas", "raw"])
async def test_an_invoice_becomes_a_draft_bill_with_its_lines_and_file(send, odoo, file_field):
    odoo.file_field = file_field
    done = await send(due_date="2026-04-16")

    [bill], [attachment] = odoo.bills, odoo.tables["ir.attachment"]
    assert (done.status, done.erp.reference, done.erp.warning) == ("completed", "account.move/1", None)
    expected = {"move_type": "in_invoice", "partner_id": 1, "ref": "INV-2041", "currency_id": 1, "amount_total": 119}
    assert bill.items() >= (expected | {"invoice_date": "2026-03-17", "invoice_date_due": "2026-04-16"}).items()
    assert str(done.document_id) in bill["invoice_origin"]
    toner = {"name": "Toner cartridge", "quantity": 2, "price_unit": 45, "tax_ids": [[6, 0, [3]]]}
    assert (len(bill["invoice_line_ids"]), bill["invoice_line_ids"][0]) == (2, [0, 0, toner])
    assert (attachment["res_id"], base64.b64decode(attachment[file_field])) == (1, invoice_pdf(due_date="2026-04-16"))


async def test_a_credit_note_becomes_a_refund_for_a_supplier_found_by_name(send, odoo):
    await send(title="Credit note", tax_id=None)

    assert [(b["move_type"], b["partner_id"], b["amount_total"]) for b in odoo.bills] == [("in_refund", 1, 119)]


async def test_a_namesake_with_another_tax_number_is_not_the_supplier(office, send, odoo):
    odoo.tables["res.partner"][0]["vat"] = "GB999999973"
    refused = await send()
    assert "Odoo has no contact" in refused.review.reasons[0].message

    created = odoo.add("res.partner", name="HQS", vat="417305812", parent_id=False)

    assert (await office.approve(refused)).status == "completed"
    assert [bill["partner_id"] for bill in odoo.bills] == [created]


async def test_a_bill_entered_by_hand_is_neither_adopted_nor_doubled(send, odoo):
    odoo.add("account.move", commercial_partner_id=1, move_type="in_invoice", ref="INV-2041", state="posted")

    refused = await send()

    assert (codes(refused)[0], refused.erp.reference, len(odoo.bills)) == ("erp_refused", None, 1)


async def test_odoos_own_objection_and_an_inactive_currency_reach_a_person(send, odoo):
    odoo.script.append(objection("The period is locked"))

    assert "The period is locked" in (await send()).review.reasons[0].message
    assert "GBP is not active" in (await send(number="INV-9", currency="GBP")).review.reasons[0].message


async def test_a_tax_that_odoo_lacks_is_shown_to_a_person(office, send, odoo):
    differing = await send(tax_rate="7")
    assert "Odoo makes the tax 0.00, but the document says 7.00" in differing.review.reasons[0].message

    done = await office.approve(differing)

    assert (done.status, [bill["amount_total"] for bill in odoo.bills]) == ("completed", [107])


async def test_of_several_companies_one_must_be_named_and_its_tax_is_used(office, send, odoo):
    theirs = odoo.add_tax(19, company_id=[2, "Sister"])
    blocked = await send()
    assert ("Set erp.company_id" in blocked.error.message, odoo.bills) == (True, [])

    await office.configure(erp=odoo.erp | {"company_id": 2})

    assert (await office.retry(blocked)).status == "completed"
    assert odoo.bills[0]["invoice_line_ids"][0][2]["tax_ids"] == [[6, 0, [theirs]]]


async def test_no_bill_is_sent_again_while_odoo_may_still_be_making_the_first(office, send, odoo):
    await office.configure(erp=odoo.erp | {"timeout_seconds": 1})
    odoo.script.append("late")
    blocked = await send()
    await office.configure(erp=odoo.erp)

    assert "still be at work" in (await office.retry(blocked)).error.message
    odoo.release.set()
    await asyncio.to_thread(eventually, lambda: odoo.bills)

    assert ((await office.retry(blocked)).status, len(odoo.bills)) == ("completed", 1)


def item(amount, rate=None, **more):
    return {"description": "Item", "amount": amount, "tax_rate": rate, **more}


def taxed(*groups):
    return [dict(zip(("rate", "base", "amount"), group, strict=True)) for group in groups]


@pytest.mark.parametrize(
    ("total", "tax", "items", "tax_lines", "expected"),
    [
        ("226", "26", [item("100", "19"), item("100", "7")], [], [(100, 19), (100, 7)]),
        ("226", "26", [item("150"), item("50")], taxed(("19", "100", "19"), ("7", "100", "7")), [(100, 19), (100, 7)]),
        ("119", "19", [item("119")], [], [(100, 19)]),
        ("130.90", "20.90", [item("100")], [], [(100, 19), (10, 19)]),
        ("124", "19", [item("100")], [], [(100, 19), (5, 0)]),
        ("107.10", "17.10", [item("100")], [], [(100, 19), (-10, 19)]),
        ("1.19", "0.19", [item("1", quantity="8", unit_price="0.125")], [], [(1, 19)]),
        ("50", "0", [item("50"), item(None)], [], [(50, 0)]),
    ],
    ids=["rates by line", "rates in sum", "tax included", "taxed freight", "tip", "discount", "fine price", "no tax"],
)
def test_the_lines_give_the_documents_own_tax_and_total(total, tax, items, tax_lines, expected):
    bill = Bill(values={"total": total, "tax_total": tax}, line_items=items, tax_lines=tax_lines)

    lines = bill_lines(bill, {Decimal(19), Decimal(7)}, Decimal("0.01"))

    assert [(line.price, line.rate) for line in lines] == expected


async def test_a_swiss_supplier_is_found_with_or_without_the_suffix_of_its_number(send, odoo):
    supplier = odoo.add("res.partner", name="HQS", vat="CHE-394.922.718 MWST", parent_id=False)
    await send(tax_id="CHE-394.922.718")
    assert [bill["partner_id"] for bill in odoo.bills] == [supplier]
