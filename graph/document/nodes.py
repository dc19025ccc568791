"""The nodes. Each calls one tool through the gateway, and returns a state update."""

from typing import Any

from langgraph.runtime import Runtime
from langgraph.types import interrupt

from graph.document.state import FORMAT_VERSION, DocumentState
from graph.gateway import Gateway
from services.domain.decision import Decision
from services.errors import Stopped

TOOLS = frozenset(
    {
        "extract_document_content",
        "run_ocr",
        "analyze_document",
        "validate_analysis",
        "request_human_review",
        "save_analysis",
        "create_erp_record",
        "get_analysis",
    }
)


async def extract(state: DocumentState, runtime: Runtime[Gateway]) -> DocumentState:
    result = await _call(
        state, runtime, "extract_document_content", why="Every reading starts with the file's own text."
    )
    start: DocumentState = {"format_version": FORMAT_VERSION, "action": result["suggested_action"]}
    if result["reason"] == "BUNDLE":
        bundle = await _call(state, runtime, "get_analysis", why="The file was unpacked into documents of their own.")
        return start | _analysis(bundle) | {"status": "completed"}
    why = "The pages have text." if result["success"] else "NO_TEXT_FOUND: there are pages without text."
    return start | {"status": "running", "second_reading": False, "why": why}


async def ocr(state: DocumentState, runtime: Runtime[Gateway]) -> DocumentState:
    second = state["second_reading"]
    await _call(state, runtime, "run_ocr", second_reading=second)
    if second:
        return {"read_again": True, "why": "OCR has looked again at what was doubtful."}
    return {"why": "OCR has given the pages text."}


async def analyze(state: DocumentState, runtime: Runtime[Gateway]) -> DocumentState:
    result = await _call(state, runtime, "analyze_document", again=state.get("read_again", False))
    if not result["success"]:
        raise Stopped("no_text", "Pages of the document are still without text after OCR.")
    if result["reason"] == "BUNDLE":
        return _analysis(result) | {"read_again": False, "status": "completed", "action": None}
    return _analysis(result) | {"read_again": False, "action": "VALIDATE", "why": "No value is saved unchecked."}


async def validate(state: DocumentState, runtime: Runtime[Gateway]) -> DocumentState:
    result = await _call(state, runtime, "validate_analysis", known_version=state["analysis_version"])
    update = _analysis(result)
    if result["suggested_action"] == "OCR" and not state["second_reading"]:
        return update | {"action": "OCR", "second_reading": True, "why": "A second reading may settle the doubts."}
    if result["open_fields"] and runtime.context.backend.settings.has_model and not state.get("investigated"):
        look: DocumentState = {"action": "LOOK", "open_fields": result["open_fields"]}
        return update | _needs_review(result["reasons"]) | look
    if not result["passed"]:
        return update | _needs_review(result["reasons"])
    why = "A person has accepted every reason." if result["reasons"] else "Every check holds."
    return update | {"action": "SAVE", "why": why}


async def request_review(state: DocumentState, runtime: Runtime[Gateway]) -> DocumentState:
    await _call(state, runtime, "request_human_review", **(state["review"] or {}))
    return {"status": "waiting_human"}


async def human_review(state: DocumentState) -> DocumentState:
    """Runs again from the top on resume, so nothing may come before `interrupt`."""
    question = {"document_id": state["document_id"], "analysis_version": state["analysis_version"]}
    answer: Decision = interrupt(question | (state["review"] or {}), response_schema=Decision)
    return {
        "status": "rejected" if answer.decision == "reject" else "running",
        "review": None,
        "decision": answer.model_dump(mode="json"),
        "action": answer.decision.upper(),
        "read_again": answer.decision == "retry",
        "investigated": False,
        "why": "The checks run again on what the reviewer approved.",
    }


async def save(state: DocumentState, runtime: Runtime[Gateway]) -> DocumentState:
    result = await _call(state, runtime, "save_analysis", analysis_version=state["analysis_version"])
    if result["suggested_action"] == "REGISTER":
        return {"action": "REGISTER", "why": "The result is saved, and belongs in the ERP."}
    return {"status": "completed", "action": None} if result["success"] else _needs_review(result["reasons"])


async def register(state: DocumentState, runtime: Runtime[Gateway]) -> DocumentState:
    result = await _call(state, runtime, "create_erp_record")
    update: DocumentState = {"erp": result["erp"]}
    if result["suggested_action"] == "REVIEW":
        return update | _needs_review(result["reasons"])
    return update | {"status": "completed", "action": None}


async def _call(
    state: DocumentState, runtime: Runtime[Gateway], tool: str, *, why: str | None = None, **arguments: object
) -> dict[str, Any]:
    return await runtime.context.call(
        tool, {"document_id": state["document_id"], **arguments}, reason=why or state["why"]
    )


def _analysis(result: dict[str, Any]) -> DocumentState:
    if result["analysis"] is None:
        return {}
    return {"analysis": result["analysis"], "analysis_version": result["analysis_version"]}


def _needs_review(reasons: list[dict[str, Any]]) -> DocumentState:
    codes = ", ".join(dict.fromkeys(reason["code"] for reason in reasons))
    return {"action": "REVIEW", "review": {"reasons": reasons}, "why": f"A person must decide: {codes}."}
