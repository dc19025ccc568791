"""A real Chromium on the shared server. A script error, or anything that the content policy blocks, fails the test."""

import re
import shutil

import httpx
import pytest
from playwright.async_api import async_playwright, expect

from tests.installation import PATIENCE

expect.set_options(timeout=PATIENCE * 1000 / 3)


@pytest.fixture(scope="session")
async def browser():
    async with async_playwright() as playwright:
        yield await playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
async def open_desk(browser, server):
    """Opens a path in a browser of its own, signed in as a user if one is given."""
    contexts, faults = [], []

    async def open_page(user, path="/desk/", **options):
        contexts.append(await browser.new_context(base_url=server.url, **{"locale": "en-GB", **options}))
        if user:
            await contexts[-1].request.post("/desk/sign-in", form={"key": user.key}, max_redirects=0)
        page = await contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        await page.goto(path)
        return page

    yield open_page
    for context in contexts:
        await context.close()
    assert not faults


@pytest.fixture
def open_review(open_desk):
    """Opens a document's page, and waits until its first field has the focus."""

    async def open_page(user, record, **options):
        page = await open_desk(user, f"/desk/documents/{record['document_id']}", **options)
        await expect(page.locator("#fields :focus")).to_have_count(1)
        return page

    return open_page


@pytest.fixture
def sign_in(server):
    """A plain HTTP client with a user's session and its token."""

    def client_of(user):
        client = httpx.Client(base_url=server.url, timeout=PATIENCE)
        inbox = client.post("/desk/sign-in", data={"key": user.key}, follow_redirects=True).raise_for_status()
        client.headers["X-CSRF-Token"] = re.search(r'name="csrf-token" content="(\w+)"', inbox.text)[1]
        return client

    return client_of
