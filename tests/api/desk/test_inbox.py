from playwright.async_api import expect

from tests.documents import invoice_pdf
from tests.documents.korean import tax_invoice_pdf
from tests.documents.office import zip_file

DROP = """files => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
}"""


async def test_dropped_files_appear_and_come_to_rest_without_a_reload(open_desk, submitter):
    page, clean = await open_desk(submitter), invoice_pdf()
    files = {"clean.pdf": clean, "wrong.pdf": invoice_pdf(number="INV-7", total="191.00"), "empty.pdf": b""}
    await page.evaluate(DROP, [[name, list(data)] for name, data in files.items()])
    await expect(page.get_by_role("row").filter(has_text="clean.pdf")).to_contain_text("Completed")
    await expect(page.get_by_role("row").filter(has_text="wrong.pdf")).to_contain_text("Sums do not add up")
    await expect(page.locator("#uploads")).to_contain_text("Added 2 of 3")
    await expect(page.locator("#uploads li")).to_contain_text("The file is empty")
    await expect(page.locator("#touchless")).to_have_text("50%")
    await expect(page.locator("#waiting")).to_have_text("1")

    async with page.expect_file_chooser() as chooser:
        await page.get_by_role("button", name="Upload").click()
    await (await chooser.value).set_files({"name": "again.pdf", "mimeType": "application/pdf", "buffer": clean})
    await page.get_by_role("link", name="here already").click()
    await expect(page).to_have_title("clean.pdf · docagent")


async def test_a_dropped_folder_gives_the_files_at_every_depth_but_no_litter(open_desk, submitter, tmp_path):
    (tmp_path / "march/__MACOSX").mkdir(parents=True)
    (tmp_path / "a.pdf").write_bytes(invoice_pdf(number="A-1"))
    (tmp_path / "march/b.pdf").write_bytes(invoice_pdf(number="B-2"))
    for litter in (".DS_Store", "Thumbs.db", "march/~$list.xlsx", "march/__MACOSX/b.pdf"):
        (tmp_path / litter).touch()
    page = await open_desk(submitter)

    browser = await page.context.new_cdp_session(page)  # a script cannot make a folder's entry
    dragged = {"x": 300, "y": 300, "data": {"items": [], "files": [str(tmp_path)], "dragOperationsMask": 1}}
    for event in ("dragEnter", "dragOver", "drop"):
        await browser.send("Input.dispatchDragEvent", dragged | {"type": event})

    await expect(page.locator("#uploads")).to_contain_text("Added 2 of 2")
    assert {item["filename"] for item in submitter.http.get("/documents").json()["items"]} == {"a.pdf", "b.pdf"}


async def test_the_list_and_the_export_follow_the_search(open_desk, submitter):
    submitter.upload(invoice_pdf())
    submitter.upload(tax_invoice_pdf())
    page = await open_desk(submitter)
    vendors = page.locator(".records a")
    await page.get_by_role("searchbox").fill("누리")
    await expect(vendors).to_have_text(["(주)가온누리상사"])
    await page.get_by_role("searchbox").fill("")
    await page.get_by_role("button", name="Filters").click()
    await page.get_by_label("Total up to").fill("a lot")
    await expect(page.get_by_role("alert")).to_contain_text("is not an amount")
    await page.get_by_label("Total up to").fill("1,000")
    await expect(vendors).to_have_text(["Harlow Quill Stationery Ltd"])

    await page.get_by_text("Export").click()
    async with page.expect_download() as download:
        await page.get_by_role("link", name="CSV").click()
    _, row = (await (await download.value).path()).read_text(encoding="utf-8-sig").splitlines()
    assert "INV-2041" in row


async def test_a_bundle_lists_what_it_held(open_desk, submitter):
    bundle = submitter.upload(zip_file({"march.pdf": invoice_pdf(), "blank.pdf": b""}), "post.zip")
    page = await open_desk(submitter, f"/desk/documents/{bundle['document_id']}")
    await expect(page.get_by_role("row").filter(has_text="march.pdf")).to_contain_text("Completed")
    await page.get_by_role("link", name="blank.pdf").click()
    await expect(page.get_by_text("The file is empty", exact=True)).to_be_visible()
    await expect(page.get_by_role("link", name="that this came in")).to_be_visible()


def test_a_filter_that_makes_no_sense_is_named(submitter):
    client = submitter.at_the_desk()
    for query in ({"status": "lost"}, {"cursor": "x"}, {"date_from": "soon"}, {"q": "x" * 501}):
        assert "A value cannot be read" in client.get("/desk/", params=query).raise_for_status().text
