from contextlib import asynccontextmanager
from dataclasses import replace
from uuid import uuid4

import httpx
import pytest
from mcp import ClientSession, StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client

from services.documents import intake
from services.runs.steps import steps_of_document
from tests.documents import invoice_pdf
from tests.installation import DOCAGENT
from tools_server.tools import TOOLS
from tools_server.transports import connect_in_process


@asynccontextmanager
async def stock_client(transport, server, user, workspace):
    if transport == "stdio":
        args = ["mcp", "--workspace", workspace]
        streams = stdio_client(StdioServerParameters(command=DOCAGENT, args=args, env=server.installation.env))
    else:
        http = httpx.AsyncClient(headers={"x-api-key": user.key}, timeout=60)
        streams = streamable_http_client(f"{server.url}/mcp", http_client=http)
    async with streams as (reader, writer, *_), ClientSession(reader, writer) as session:
        await session.initialize()
        yield session


@pytest.mark.parametrize("transport", ["stdio", "http"])
async def test_a_stock_client_lists_the_tools_and_takes_a_document_through(transport, server, submitter, workspace):
    document = {"document_id": submitter.upload(invoice_pdf(), start="false")["document_id"]}
    async with stock_client(transport, server, submitter, workspace) as session:

        async def call(tool, arguments=document):
            result = await session.call_tool(tool, arguments)
            assert not result.isError, result.content
            return result.structuredContent

        tools = (await session.list_tools()).tools
        assert {tool.name: tool.annotations for tool in tools} == {name: t.annotations for name, t in TOOLS.items()}
        assert all(tool.outputSchema and "Use it" in tool.description for tool in tools)

        assert (await call("extract_document_content"))["page_count"] == 1
        assert "Toner cartridge" in (await call("read_page"))["text"]
        assert (await call("analyze_document"))["analysis"]["fields"]["total"]["value"] == "119.00"
        assert (await call("validate_analysis"))["passed"]
        assert [(await call("save_analysis"))["already_exists"] for _ in range(2)] == [False, True]
        tagging = document | {"tags": ["q1"]}
        assert [(await call("update_document", tagging))["already_exists"] for _ in range(2)] == [False, True]
        assert (await call("get_analysis"))["analysis_version"] == 1
        [match] = (await call("search_documents", {"query": "toner"}))["items"]
        assert (match["status"], (await call("get_document"))["tags"]) == ("completed", ["q1"])
    assert len(submitter.steps(document["document_id"])) == 10


async def test_what_failed_its_checks_cannot_be_saved_or_edited_from_outside(engine, caller, process):
    document = {"document_id": str((await process(invoice_pdf(total="130.00"))).document_id)}
    async with connect_in_process(engine.backend, caller) as session:
        saving = await session.call_tool("save_analysis", document)
        editing = await session.call_tool("update_document", document | {"status": "completed"})
        reading = await session.call_tool("analyze_document", document | {"again": True})

    assert (saving.structuredContent["success"], saving.structuredContent["reason"]) == (False, "CHECKS_FAILED")
    assert editing.isError
    assert reading.structuredContent["analysis_version"] == 1
    assert not await engine.backend.db.all("SELECT FROM saved_documents WHERE workspace = %(w)s", w=caller.workspace)


async def test_only_the_workers_key_may_act_for_another(engine, caller):
    submitted = await intake.submit(engine.backend, caller, "a.pdf", invoice_pdf(), start=False)
    document = {"document_id": str(submitted.document_id)}
    behalf = {"step_id": str(uuid4()), "reason": "", "workspace": caller.workspace, "role": "admin", "actor": "x"}
    async with connect_in_process(engine.backend, replace(caller, workspace="default")) as session:
        plain = await session.call_tool("get_document", document)
        posing = await session.call_tool("get_document", document, meta={"docagent": behalf})

    assert plain.content[0].text.startswith("document_not_found")
    assert posing.content[0].text.startswith("forbidden")
    steps = await steps_of_document(engine.backend.db, "default", submitted.document_id)
    assert [step.status for step in steps] == ["error", "denied"]


async def test_anyone_can_send_a_completed_document_to_a_person(engine, caller, process, run_thread):
    document_id = (await process(invoice_pdf())).document_id
    request = {"document_id": str(document_id), "note": "We never ordered toner."}
    async with connect_in_process(engine.backend, replace(caller, role="submitter")) as session:
        results = [await session.call_tool("request_human_review", request) for _ in range(2)]

    assert [result.structuredContent["already_exists"] for result in results] == [False, True]
    [reason] = (await run_thread(document_id)).review.reasons
    assert "We never ordered toner." in reason.message
