"""Goes through the examinations, and adds the one that needs a graph's own way to the tools."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack

from graph.engine import Engine, open_engine
from graph.gateway import Gateway
from services.access.callers import DEFAULT_WORKSPACE, Caller
from services.errors import DocagentError, Forbidden
from services.settings import Settings
from services.upkeep.examinations import EXAMINATIONS, Finding, Findings


async def examine(settings: Settings) -> AsyncIterator[Finding]:
    async with AsyncExitStack() as stack:
        try:
            engine = await stack.enter_async_context(open_engine(settings))
        except (DocagentError, OSError) as error:
            remedy = " Set DOCAGENT_DATA_DIR to a folder that you can write." if isinstance(error, OSError) else ""
            yield Finding(subject="Start", level="fault", message=f"{str(error).rstrip('.')}.{remedy}")
            return
        examinations = {subject: look(engine.backend) for subject, look in EXAMINATIONS.items()}
        for subject, findings in (examinations | {"Tools": _tools(engine)}).items():
            try:
                async for level, message in findings:
                    yield Finding(subject=subject, level=level, message=message)
            except DocagentError as error:
                yield Finding(subject=subject, level="fault", message=error.message)


async def _tools(engine: Engine) -> Findings:
    gateway = Gateway(engine.backend, engine.tools, Caller(DEFAULT_WORKSPACE, "worker", "doctor"), {"search_documents"})
    try:
        await gateway.call("search_documents", {"query": "docagent"}, reason="The doctor checks the connection.")
    except Forbidden:
        yield "fault", "DOCAGENT_TOOLS_KEY is not a worker's key. Make one with `docagent keys create --role worker`."
    else:
        where = "at DOCAGENT_TOOLS_URL" if engine.backend.settings.tools_url else "in this process"
        yield "ok", f"The MCP server {where} answers."
