"""The plain build: LangGraph, its Postgres checkpointer and the MCP adapters as documented, around a tool that idles.

It has no HTTP, queue, files, reading or audit. `python -m benchmarks.plain DATABASE_URL` prints its runs a second.
"""

import asyncio
import logging
import sys
import time
from typing import TypedDict
from uuid import uuid4

from langchain_mcp_adapters.tools import load_mcp_tools
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.graph import StateGraph
from mcp.server.fastmcp import FastMCP
from mcp.shared.memory import create_connected_server_and_client_session
from pydantic import BaseModel

SECONDS = 8
AT_ONCE = 16
server = FastMCP("idle")


class Value(BaseModel):
    value: str = "1.00"
    confidence: float
    box: list[float]


class Answer(BaseModel):
    success: bool
    document_id: str
    fields: dict[str, Value]


class Progress(TypedDict, total=False):
    document_id: str
    answer: dict


@server.tool()
async def idle(document_id: str) -> Answer:
    fields = dict.fromkeys("abcdefgh", Value(confidence=1, box=[0, 0, 1, 1]))
    return Answer(success=True, document_id=document_id, fields=fields)


def five_steps(tool):
    async def call(state):
        request = {"type": "tool_call", "id": "1", "name": "idle", "args": {"document_id": state["document_id"]}}
        message = await tool.ainvoke(request)
        return {"answer": message.artifact["structured_content"]}

    async def skip(_):
        return {}

    steps = [("extract", call), ("ocr", skip), ("analyze", call), ("validate", call), ("save", call)]
    return StateGraph(Progress).add_sequence(steps).set_entry_point("extract")


async def rate(database_url):
    async with AsyncPostgresSaver.from_conn_string(database_url) as saver:
        await saver.setup()
        async with create_connected_server_and_client_session(server) as session:
            graph = five_steps(*await load_mcp_tools(session)).compile(saver)
            began, finished = time.perf_counter(), []

            async def keep_running():
                while time.perf_counter() < began + SECONDS:
                    thread = {"configurable": {"thread_id": str(uuid4())}}
                    finished.append(await graph.ainvoke({"document_id": "1"}, thread, durability="sync"))

            await asyncio.gather(*(keep_running() for _ in range(AT_ONCE)))
            return len(finished) / (time.perf_counter() - began)


if __name__ == "__main__":
    logging.disable(logging.INFO)
    print(f"{asyncio.run(rate(sys.argv[1])):.1f}")
