import html
import re

from playwright.async_api import expect

from tests.documents import invoice_pdf
from tests.documents.einvoices import ubl_xml
from tests.documents.office import csv_file, invoice_rows
from tests.installation import eventually

OTHER_IBAN = "GB13BRMC40226571093846"
MARKUP = "<img src=x onerror=alert(1)>"


def settled(user, record, status):
    return eventually(lambda: (now := user.record(record["document_id"]))["status"] == status and now)


async def place_of(page, record, text):
    """The middle of a word of the first page, on the screen."""
    view = await (await page.request.get(f"/desk/documents/{record['document_id']}/pages/1")).json()
    x0, y0, x1, y1 = next(word["box"] for word in view["words"] if word["text"] == text)
    await expect(page.locator(".page svg").first).to_be_visible()
    paper = await page.locator(".page").first.bounding_box()
    scale = paper["width"] / view["width"]
    return paper["x"] + scale * (x0 + x1) / 2, paper["y"] + scale * (y0 + y1) / 2


async def test_a_reviewer_corrects_approves_and_rejects_by_keyboard(open_review, reviewer):
    first = reviewer.upload(invoice_pdf(total="191.00"), "first.pdf")
    second = reviewer.upload(invoice_pdf(number=None, date="2026-05-02"), "second.pdf")
    page = await open_review(reviewer, first)
    await expect(page.get_by_label("Total", exact=True)).to_be_focused()
    await page.keyboard.type("about 119")
    await page.keyboard.press("Control+Enter")
    await expect(page.locator("#notes-total")).to_contain_text("is not an amount")
    await page.keyboard.press("Control+A")
    await page.keyboard.type("119,00 €")
    await expect(page.locator("#verdict")).to_have_text("Every check holds.")
    await expect(page.locator("[data-field=total]")).to_contain_text("Will be saved as 119.00")
    await page.keyboard.press("Control+Enter")

    await expect(page.locator("#toast")).to_have_text("Approved first.pdf")
    assert settled(reviewer, first, "completed")["analysis"]["fields"]["total"]["value"] == "119.00"
    await expect(page.get_by_label("Number", exact=True)).to_be_focused()
    await page.keyboard.press("Alt+R")
    await page.keyboard.type("Ask them for a number.")
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("heading", level=1)).to_have_text("Inbox")
    settled(reviewer, second, "rejected")

    await page.goto(f"/desk/documents/{second['document_id']}")
    await expect(page.get_by_text("Ask them for a number.")).to_be_visible()
    await page.get_by_role("button", name="Reopen").click()
    await expect(page.get_by_text("Review requested")).to_be_visible()


async def test_the_page_shows_a_fields_evidence_and_fills_it(open_review, reviewer):
    record = reviewer.upload(invoice_pdf(number=None, note="Our mark ZK-7712, settle by 16 April 2026"))
    page = await open_review(reviewer, record, viewport={"width": 1300, "height": 900})
    await page.get_by_label("Vendor", exact=True).focus()
    x, y = await place_of(page, record, "Quill")
    box = await page.locator("rect.evidence").bounding_box()
    assert 0 < x - box["x"] < box["width"] and 0 < y - box["y"] < box["height"]

    await page.get_by_label("Due date").fill("")
    await page.mouse.click(*await place_of(page, record, "April"))
    await expect(page.get_by_label("Due date")).to_have_value("16 April 2026")
    await page.get_by_label("Number", exact=True).focus()
    await page.mouse.move(*await place_of(page, record, "Our"))
    await page.mouse.down()
    await page.mouse.move(*await place_of(page, record, "mark"))
    await page.mouse.up()
    await expect(page.get_by_label("Number", exact=True)).to_have_value("Our mark")
    await page.keyboard.press("Escape")
    await page.keyboard.type("ZK-7712")
    await page.get_by_role("button", name="Approve").click()
    await expect(page.locator("#toast")).to_contain_text("Approved")
    fields = settled(reviewer, record, "completed")["analysis"]["fields"]
    assert (fields["invoice_number"]["value"], fields["due_date"]["value"]) == ("ZK-7712", "2026-04-16")

    await page.get_by_role("link", name="Learned").click()
    await expect(page.locator(".vendor")).to_contain_text("Our mark")
    page.once("dialog", lambda dialog: dialog.accept())
    await page.get_by_role("button", name="Forget").click()
    await expect(page.get_by_text("Nothing has been learned yet")).to_be_visible()


async def test_lines_are_edited_and_summed_as_one_types(open_review, reviewer):
    record = reviewer.upload(invoice_pdf(total="191.00"))
    page = await open_review(reviewer, record)
    await page.keyboard.press("Alt+ArrowDown")
    await expect(page.get_by_label("Total", exact=True)).to_have_value("119.00")
    await page.get_by_label("Remove this line").last.click()
    await expect(page.locator("#notes-line_items")).to_contain_text("The lines add up to 90.00")
    await page.get_by_role("button", name="Add a line").click()
    await page.keyboard.type("Envelopes\n1\nten\n10,00")
    await expect(page.locator("#notes-line_items")).to_contain_text("Line 2 cannot be saved")
    await page.reload()
    await expect(page.get_by_label("Unit price").last).to_have_value("ten")
    await page.get_by_label("Unit price").last.fill("10")
    await expect(page.locator("#verdict")).to_have_text("Every check holds.")
    await page.keyboard.press("Control+Enter")
    await expect(page.locator("#toast")).to_contain_text("Approved")
    lines = settled(reviewer, record, "completed")["analysis"]["line_items"]
    assert [(line["description"], line["amount"]) for line in lines] == [
        ("Toner cartridge", "90.00"),
        ("Envelopes", "10.00"),
    ]


async def test_the_slower_of_two_reviewers_is_told_and_keeps_what_they_typed(open_review, reviewer, admin):
    record = reviewer.upload(invoice_pdf(total="191.00"))
    slower, faster = await open_review(reviewer, record), await open_review(admin, record)
    await slower.get_by_label("Total", exact=True).fill("120.00")
    await faster.get_by_label("Total", exact=True).fill("119.00")
    await faster.get_by_role("button", name="Approve").click()
    await expect(faster.locator("#toast")).to_contain_text("Approved")
    async with slower.expect_response("**/decision") as answer:
        await slower.get_by_role("button", name="Approve").click()
    assert (await answer.value).status == 409
    await expect(slower.get_by_role("alert")).to_contain_text(re.compile(r"admin .* approved this first"))
    await expect(slower.get_by_label("Total", exact=True)).to_have_value("120.00")
    assert settled(reviewer, record, "completed")["analysis"]["fields"]["total"]["value"] == "119.00"


async def test_a_correction_that_is_wrong_in_a_new_way_comes_back(open_review, reviewer):
    page = await open_review(reviewer, reviewer.upload(invoice_pdf(total="191.00")))
    await page.keyboard.type("911.00")
    await page.keyboard.press("Control+Enter")
    await expect(page.locator("#toast")).not_to_be_empty()
    await page.goto("/desk/next")
    await expect(page.locator("#notes-total")).to_contain_text("is 119.00, not 911.00")


async def test_a_twin_is_linked_and_the_old_account_stands_beside_the_new(open_review, reviewer):
    twin = reviewer.upload(invoice_pdf(), "twin.pdf")
    page = await open_review(reviewer, reviewer.upload(invoice_pdf(iban=OTHER_IBAN)))
    await expect(page.locator(".comparison dd")).to_have_text([twin["analysis"]["fields"]["iban"]["value"], OTHER_IBAN])
    link = page.locator("[data-code=duplicate]").get_by_role("link", name="twin.pdf")
    await expect(link).to_have_attribute("href", f"/desk/documents/{twin['document_id']}")


async def test_evidence_on_a_later_page_is_brought_into_sight_at_any_zoom(open_review, reviewer):
    items = tuple((f"Pallet {number}", "1", "10.00") for number in range(30))
    page = await open_review(reviewer, reviewer.upload(invoice_pdf(items=items, total="375.00")))
    await expect(page.locator(".page").last.locator("rect.evidence")).to_be_in_viewport()
    before = (await page.locator(".page").first.bounding_box())["width"]
    await page.keyboard.press("Alt+Equal")
    assert round((await page.locator(".page").first.bounding_box())["width"] / before, 2) == 1.25
    await page.get_by_label("Vendor", exact=True).focus()
    await expect(page.locator(".page").first.locator("rect.evidence")).to_be_in_viewport()
    await page.keyboard.press("PageDown")
    await expect(page.locator("#page-number")).to_have_text("2")
    await expect(page.get_by_alt_text("Page 2")).not_to_have_js_property("naturalWidth", 0)


async def test_sheets_and_xml_are_readable_and_their_text_stays_text(open_review, reviewer):
    items = ((MARKUP, "2", "50.00"),)
    sheet = reviewer.upload(csv_file(invoice_rows(items=items, total="191.00")), f"{MARKUP}.csv")
    xml = reviewer.upload(
        ubl_xml(items=((html.escape(MARKUP), "2", "50.00"),), number="X-7", total="191.00"), "invoice.xml"
    )
    page = await open_review(reviewer, sheet)
    await expect(page.locator(".page text", has_text="onerror")).to_be_visible()
    await expect(page.locator("rect.evidence")).to_be_visible()
    await page.get_by_label("Total", exact=True).fill(MARKUP)
    await expect(page.locator("#notes-total")).to_contain_text(MARKUP)
    await expect(page.locator("main img")).to_have_count(0)

    await page.keyboard.press("Alt+N")
    await expect(page).to_have_url(re.compile(xml["document_id"]))
    await expect(page.locator(".einvoice .evidence")).to_contain_text("191.00")
    await expect(page.locator(".einvoice").get_by_role("cell", name=MARKUP)).to_be_visible()
    original = await page.request.get(await page.get_by_role("link", name="Original").get_attribute("href"))
    assert original.headers["content-disposition"].startswith("attachment")
    assert original.headers["content-security-policy"] == "sandbox"
