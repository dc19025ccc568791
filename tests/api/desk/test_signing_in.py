import os
import pty
import re
import subprocess
from uuid import uuid4

import httpx
import pytest
from playwright.async_api import expect

from api.desk import inbox, learned, review, run, signing_in
from api.desk.paths import sign_in_link
from tests.documents import invoice_pdf
from tests.installation import DOCAGENT, PATIENCE
from tests.manual import examples

ROUTES = [
    (method, "/desk" + re.sub(r"\{\w+\}", "{id}", route.path))
    for module in (inbox, learned, review, run, signing_in)
    for route in module.router.routes
    for method in route.methods
    if route.path != "/sign-in"
]


def cookie_of(client):
    return {"Cookie": f"docagent_session={client.cookies['docagent_session']}"}


def test_no_route_answers_without_a_session_and_a_key_is_none(reviewer):
    answers = {(method, path): reviewer.http.request(method, path.format(id=uuid4())) for method, path in ROUTES}
    assert {route: answer.status_code for route, answer in answers.items()} == dict.fromkeys(ROUTES, 401)


def test_no_change_is_made_without_the_sessions_own_token(reviewer):
    client, other = reviewer.at_the_desk(), reviewer.at_the_desk()
    client.headers["X-CSRF-Token"] = other.headers["X-CSRF-Token"]
    codes = {client.post(path.format(id=uuid4())).json()["error"]["code"] for verb, path in ROUTES if verb == "POST"}
    assert codes == {"stale_page"}


def test_a_session_is_no_key_to_the_api(reviewer):
    client = reviewer.at_the_desk()
    assert client.get("/documents", headers=cookie_of(client)).status_code == 401


@pytest.mark.parametrize(
    "ending",
    [
        "UPDATE api_keys SET revoked_at = now() WHERE workspace = %s",
        "UPDATE sessions SET expires_at = now() WHERE workspace = %s",
    ],
)
def test_a_session_ends_with_its_key_or_its_time(server, workspace, reviewer, ending):
    client = reviewer.at_the_desk()
    server.installation.sql(ending, workspace)
    assert client.get("/desk/").status_code == 401


def test_signing_out_ends_the_session_on_the_server(reviewer):
    client = reviewer.at_the_desk()
    cookie = cookie_of(client)
    assert client.get("/desk/", headers=cookie).status_code == 200
    client.post("/desk/sign-out").raise_for_status()
    assert client.get("/desk/", headers=cookie).status_code == 401


def test_only_a_persons_key_on_our_own_form_signs_in(server, workspace, reviewer):
    def attempt(key, **headers):
        form = {"key": key, "next": "//elsewhere.invalid/"}
        return httpx.post(f"{server.url}/desk/sign-in", data=form, headers=headers)

    assert attempt("wrong").status_code == 401
    assert attempt(server.installation.key("worker", workspace)).status_code == 403
    assert attempt(reviewer.key, origin="https://elsewhere.invalid").status_code == 403
    accepted = attempt(f" {reviewer.key} ", origin=server.url)
    assert accepted.headers["location"] == "/desk/"
    assert {"HttpOnly", "SameSite=lax"} <= set(accepted.headers["set-cookie"].split("; "))
    assert "Secure" in attempt(reviewer.key, origin=server.url.replace("http", "https")).headers["set-cookie"]


def test_another_workspace_sees_nothing_and_a_submitter_decides_nothing(server, submitter):
    record = submitter.upload(invoice_pdf(total="191.00"))
    path, parts = f"/desk/documents/{record['document_id']}", ("", "/run", "/file", "/pages/1", "/pages/1/picture")
    client, outside = submitter.at_the_desk(), server.user("admin", "other").at_the_desk()
    assert {outside.get(path + part).status_code for part in parts} == {404}
    assert {client.get(path + part).status_code for part in parts} == {200}
    assert "data-decide" not in client.get(path).text
    answer = {"interrupt_id": record["review"]["interrupt_id"], "decision": {"decision": "approve"}}
    assert client.post(f"{path}/decision", json=answer).status_code == 403


async def test_a_visitor_signs_in_and_arrives_where_they_were_going(open_desk, reviewer):
    page = await open_desk(None, "/desk/learned")
    await page.get_by_label("Key").fill(reviewer.key)
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("heading", level=1)).to_have_text("Learned")
    await page.goto("/")
    await expect(page.get_by_role("heading", level=1)).to_have_text("Inbox")


async def test_a_printed_link_works_once(open_desk, server, workspace):
    [command] = examples("review.md", "sign-in")
    link = server.installation.cli(*command, "--url", server.url, "--workspace", workspace).stdout.strip()
    await expect((await open_desk(None, link)).get_by_role("heading", level=1)).to_have_text("Inbox")
    await expect((await open_desk(None, link)).get_by_role("alert")).to_contain_text("used already")


@pytest.mark.parametrize("url", ["https://example.com", "https://example.com/", "https://example.com/desk/"])
def test_a_link_is_the_same_from_the_servers_address_or_the_desks(url):
    assert sign_in_link(url, "secret") == "https://example.com/desk/sign-in#secret"


def test_serve_prints_the_link_on_a_terminal_and_never_in_a_log(server):
    assert "docagent sign-in --url" in server.log.read_text()
    assert "sign-in#" not in server.log.read_text()
    screen, terminal = pty.openpty()
    command, home = [DOCAGENT, "serve", "--port", "0", "--no-worker"], server.installation
    process = subprocess.Popen(command, env=home.env, cwd=home.home, stderr=terminal)
    os.close(terminal)
    with os.fdopen(screen) as lines:
        try:
            address, secret = next(line for line in lines if "sign-in#" in line).split()[-1].split("#")
            assert httpx.post(address, data={"link": secret}, timeout=PATIENCE).status_code == 303
        finally:
            process.terminate()
            process.wait(PATIENCE)
