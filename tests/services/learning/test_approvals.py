import io
from dataclasses import replace

import pytest
from PIL import Image

from services.access.workspaces import ensure_workspace
from services.documents import intake
from services.documents import store as documents
from services.errors import Forbidden, NotFound
from services.learning import store
from services.reviews.requests import hold_for_review
from tests.documents import invoice_pdf
from tests.documents.office import invoice_rows, xlsx_file
from tests.documents.vendors import VENDORS
from tests.office import codes

LOGO = VENDORS[0]


def pdf(index, **changes):
    return LOGO.invoice(index, **changes)[0]


@pytest.fixture
async def taught(process, decide):
    return await decide(await process(pdf(0)), vendor_name=LOGO.name)


async def test_an_approval_names_the_vendor_of_its_next_invoice(taught, process):
    later = await process(pdf(1))
    name = later.analysis.fields["vendor_name"]
    assert (later.status, name.value, name.source) == ("completed", LOGO.name, "learned")


async def test_a_workbook_whose_logo_names_its_vendor_waits_only_once(process, decide):
    def workbook(number):
        logo = io.BytesIO()
        Image.new("1", (150, 150)).save(logo, "PNG")
        rows = invoice_rows(vendor="Fine Paper Goods", number=number)
        return xlsx_file(rows, lambda _, sheet: sheet.insert_image("F1", "logo.png", {"image_data": logo}))

    first = await process(workbook("X-1"), "first.xlsx")
    assert "unread_picture" in codes(first)
    await decide(first, vendor_name="Harlow Quill Ltd")

    later = await process(workbook("X-2"), "later.xlsx")

    assert (codes(later), later.analysis.value("vendor_name")) == ([], "Harlow Quill Ltd")


async def test_a_recognised_vendors_changed_account_is_noticed(taught, process):
    later = await process(pdf(1, iban=VENDORS[1].iban))
    assert [reason.code for reason in later.review.reasons] == ["bank_account_changed"]


async def test_only_an_approval_that_ends_in_a_save_teaches(engine, caller, process, decide):
    assert (await process(invoice_pdf())).status == "completed"
    asked_again = await decide(await process(pdf(0)), vendor_name=LOGO.name, total="1.00")
    assert (await decide(asked_again, "reject")).status == "rejected"
    assert await store.list_learned(engine.backend.db, caller) == []


async def test_lessons_stay_in_their_workspace(engine, caller, taught):
    db, other = engine.backend.db, replace(caller, workspace=f"{caller.workspace}-other")
    await ensure_workspace(db, other.workspace)
    [learned] = await store.list_learned(db, caller)
    submitted = await intake.submit(engine.backend, other, "a.pdf", pdf(1), start=False)
    document = (await documents.load(db, other, submitted.document_id)).model_copy(update={"has_lessons": True})
    [row] = await db.all("SELECT terms FROM lessons WHERE id = %(id)s", id=learned.id)
    assert await store.candidates(db, document, row["terms"]) == []
    with pytest.raises(NotFound):
        await store.forget(db, other, learned.id)


async def test_a_reviewer_can_forget_a_vendor(engine, caller, taught, process):
    with pytest.raises(Forbidden):
        await store.forget(engine.backend.db, replace(caller, role="submitter"), LOGO.name)
    await store.forget(engine.backend.db, caller, LOGO.name.upper())
    assert (await process(pdf(1))).status == "waiting_human"


async def test_correcting_a_learned_name_replaces_the_lesson(engine, caller, taught, process, run_thread, decide):
    second = await process(pdf(1))
    await hold_for_review(engine.backend, caller, second.document_id, "")
    await decide(await run_thread(second.document_id), vendor_name="Aldermoor Sawmills GmbH")
    assert (await process(pdf(2))).analysis.value("vendor_name") == "Aldermoor Sawmills GmbH"
