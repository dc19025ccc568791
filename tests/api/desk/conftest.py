"""A real Chromium on the shared server. A script error, or anything that the content policy blocks, fails the test."""

import shutil

import pytest
from playwright.async_api import async_playwright, expect

from tests.installation import PATIENCE

expect.set_options(timeout=PATIENCE * 1000 / 3)


@pytest.fixture(scope="session")
async def windows(server):
    """Two windows that share no cookies. Tests take turns with them, since opening one costs more than most tests."""
    chromium = shutil.which("chromium") or pytest.skip("the browser tests need chromium on the path")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium)
        yield [await browser.new_page(base_url=server.url) for _ in range(2)]
        await browser.close()


@pytest.fixture
async def open_desk(windows):
    """Opens a path in the next window, signed in as a user if one is given."""
    opened, faults = [], []

    def on_error(error):
        faults.append(error)

    def on_console(line):
        if "Content Security Policy" in line.text:
            faults.append(line.text)

    async def open_page(user, path="/desk/", locale="en-GB", viewport=None):
        opened.append(page := windows[len(opened)])
        page.on("pageerror", on_error)
        page.on("console", on_console)
        await page.set_extra_http_headers({"Accept-Language": locale})
        await page.set_viewport_size(viewport or {"width": 1280, "height": 720})
        if user:
            await page.request.post("/desk/sign-in", form={"key": user.key}, max_redirects=0)
        await page.goto(path)
        return page

    yield open_page
    for page in opened:
        await page.goto("/health")
        await page.evaluate("sessionStorage.clear()")
        await page.context.clear_cookies()
        page.remove_listener("pageerror", on_error)
        page.remove_listener("console", on_console)
    assert not faults


@pytest.fixture
def open_review(open_desk):
    """Opens a document's page, and waits until its first field has the focus."""

    async def open_page(user, record, **options):
        page = await open_desk(user, f"/desk/documents/{record['document_id']}", **options)
        await expect(page.locator("#fields :focus")).to_have_count(1)
        return page

    return open_page
