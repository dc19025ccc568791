import asyncio
from dataclasses import replace

import pytest

from services import history
from services.access.callers import Caller
from services.access.workspaces import change_policy, ensure_workspace
from services.documents import analyses, intake, saving, store
from services.domain.analysis import Analysis, FieldValue
from services.errors import Invalid
from tests.documents import invoice_pdf

OLD, NEW = "GB92HQSB20451730641958", "DE89370400440532013000"
USUAL = {
    "vendor_name": "Harlow Quill Ltd",
    "vendor_tax_id": "GB417305812",
    "invoice_number": "INV-1",
    "issue_date": "2026-03-17",
    "currency": "EUR",
    "total": "119.00",
    "iban": OLD,
}


def codes(document):
    return [reason.code for reason in document.review.reasons] if document.review else []


@pytest.fixture
def analysed(engine, caller):
    """A document with the given values, as a client of the tools has it before saving."""
    count = iter(range(1000))

    async def make(document_type="invoice", by=caller, **changes):
        backend = engine.backend
        submitted = await intake.submit(backend, by, "a.txt", f"document {next(count)}".encode(), start=False)
        document = await store.load(backend.db, by, submitted.document_id)
        values = {name: value for name, value in (USUAL | changes).items() if value}
        fields = {name: FieldValue(value=value, confidence=1, source="layout") for name, value in values.items()}
        analysis = Analysis(document_type=document_type, confidence=1, fields=fields)
        await analyses.add_version(backend.db, by, document, analysis)
        return document.document_id

    return make


@pytest.fixture
def save(engine, caller, analysed):
    """The reasons for which a document with the given values is not saved."""

    async def run(by=caller, **changes):
        return (await saving.save(engine.backend, by, await analysed(by=by, **changes), None)).reasons

    return run


@pytest.mark.parametrize(
    ("second", "is_twin"),
    [
        ({"invoice_number": "inv 1", "total": "5.00"}, True),
        ({"vendor_name": "HARLOW QUILL Limited", "vendor_tax_id": None}, True),
        ({"vendor_name": "HQ Office Supplies", "vendor_tax_id": "417 3058 12"}, True),
        ({"document_type": "receipt"}, True),
        ({"document_type": "receipt", "invoice_number": None, "total": "119"}, True),
        ({"document_type": "receipt", "invoice_number": None, "total": "119.01"}, False),
        ({"invoice_number": "INV-2"}, False),
        ({"vendor_name": "Another Ltd", "vendor_tax_id": None}, False),
        ({"document_type": "credit_note"}, False),
        ({"document_type": "quote"}, False),
    ],
)
async def test_twins_share_vendor_and_number_or_without_a_number_date_and_total(save, second, is_twin):
    assert await save() == ()
    assert [reason.code for reason in await save(**second)] == ["duplicate"] * is_twin


async def test_an_invoice_is_the_twin_of_its_unnumbered_receipt(save):
    await save(document_type="receipt", invoice_number=None)
    [reason] = await save()
    assert "vendor, date and total" in reason.message


async def test_another_workspace_has_no_twins_here(engine, workspace, save):
    await ensure_workspace(engine.backend.db, f"{workspace}-other")
    await save(by=Caller(f"{workspace}-other", "admin", "stranger"), iban=NEW)
    assert await save() == ()


async def test_of_six_copies_racing_exactly_one_is_saved(process):
    copies = await asyncio.gather(*(process(invoice_pdf(note=f"Copy {letter}")) for letter in "abcdef"))
    [saved] = [copy for copy in copies if copy.status == "completed"]
    assert all(set(codes(copy)) == {"duplicate"} for copy in copies if copy is not saved)


async def test_a_save_waits_for_a_twin_that_is_being_saved_and_then_sees_it(engine, caller, analysed):
    db, earlier = engine.backend.db, await analysed(invoice_number="INV-0")
    later = await analysed()
    async with db.transaction() as transaction:
        assert (await saving.save(replace(engine.backend, db=transaction), caller, later, None)).outcome == "saved"
        document = await store.load(db, caller, earlier)
        document.analysis.fields["invoice_number"].value = "INV-1"
        await analyses.add_version(db, caller, document.model_copy(update={"analysis": None}), document.analysis)
        racing = asyncio.create_task(saving.save(engine.backend, caller, earlier, None))
        while not racing.done() and not await db.first("SELECT 1 FROM pg_locks WHERE NOT granted"):
            pass
    assert [reason.details["document_id"] for reason in (await racing).reasons] == [str(later)]


async def test_twins_approved_in_turn_ask_again_unless_the_twin_was_shown(process, decide):
    first = await process(invoice_pdf(total="120.00"), "first.pdf")
    second = await process(invoice_pdf(), "second.pdf")
    assert "duplicate" not in codes(first)
    assert second.review.reasons[0].details == {"document_id": str(first.document_id), "filename": "first.pdf"}

    assert (await decide(second)).status == "completed"
    first = await decide(first)
    assert "duplicate" in codes(first)
    assert (await decide(first)).status == "completed"


async def test_a_twin_that_was_shown_while_it_waited_is_not_asked_about_again(process, decide):
    first, second = await process(invoice_pdf(total="120.00")), await process(invoice_pdf())
    assert [(await decide(each)).status for each in (first, second)] == ["completed", "completed"]


async def test_a_rejected_document_is_no_twin_and_vouches_for_no_account(process, decide):
    await process(invoice_pdf(number="A-1"))
    await decide(await process(invoice_pdf(iban=NEW)), "reject")
    assert codes(await process(invoice_pdf(iban=NEW, note="Again"))) == ["bank_account_changed"]


@pytest.mark.parametrize("vendor", [{}, {"vendor_tax_id": None}, {"vendor_name": "Another Name"}])
async def test_a_changed_account_is_noticed_by_name_or_tax_id(save, vendor):
    await save()
    [reason] = await save(invoice_number="INV-2", iban=NEW, **vendor)
    assert (reason.code, reason.details["old"], reason.details["new"]) == ("bank_account_changed", OLD, NEW)


async def test_a_known_name_cannot_borrow_a_strangers_account(save):
    await save()
    await save(vendor_name="Stranger", vendor_tax_id="12-3456789", iban=NEW)
    [reason] = await save(invoice_number="INV-2", vendor_tax_id="12-3456789", iban=NEW)
    assert reason.code == "bank_account_changed"


@pytest.mark.parametrize(
    ("before", "after", "changed"),
    [
        ({"bank_account": "110-234-567890"}, {"bank_account": "신한 110234567890"}, False),
        ({"bank_account": "110-234-567890"}, {"bank_account": "110-234-567891"}, True),
        ({"bank_account": "110-234-567890"}, {"iban": NEW}, True),
        ({"iban": OLD}, {"bank_account": "30641958"}, False),
        ({"iban": OLD}, {"iban": OLD, "bank_account": "99887766"}, True),
        ({"iban": OLD}, {}, False),
        ({}, {"iban": NEW}, False),
    ],
)
async def test_domestic_accounts_count_too(save, before, after, changed):
    await save(**{"iban": None} | before)
    reasons = await save(**{"iban": None, "invoice_number": "INV-2"} | after)
    assert [reason.code for reason in reasons] == ["bank_account_changed"] * changed


async def test_an_approved_account_is_known_from_then_on(engine, process, decide):
    unattended = await process(invoice_pdf(number="A-1"))
    await decide(await process(invoice_pdf(number="A-2", iban=NEW)))
    later = await process(invoice_pdf(number="A-3", iban=NEW))
    assert later.status == "completed"
    assert await history.approved_before(engine.backend.db, later)
    assert not await history.approved_before(engine.backend.db, unattended)


@pytest.mark.parametrize(
    ("values", "required"),
    [
        ({"total": "1000.00"}, False),
        ({"total": "1000.01"}, True),
        ({"currency": "USD", "total": "1.00"}, True),
        ({"document_type": "receipt", "currency": None}, True),
        ({"document_type": "quote", "total": "5000"}, False),
    ],
)
async def test_approval_amounts_are_per_currency_and_others_always_ask(engine, caller, save, values, required):
    await change_policy(engine.backend.db, caller, "approval_amounts.eur", ["1000"])
    assert [reason.code for reason in await save(**values)] == ["approval_required"] * required


@pytest.mark.parametrize(("currency", "amount"), [("euros", "5"), ("EUR", "-1"), ("EUR", "NaN"), ("EUR", "1,000")])
async def test_a_malformed_approval_amount_is_refused(engine, caller, currency, amount):
    with pytest.raises(Invalid, match="approval_amounts"):
        await change_policy(engine.backend.db, caller, f"approval_amounts.{currency}", [amount])
