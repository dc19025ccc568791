"""The document graph."""

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from graph.document import nodes
from graph.document.investigation import investigate
from graph.document.state import DocumentState
from graph.gateway import Gateway


async def next_action(state: DocumentState) -> str:
    """Async only because LangGraph would send a plain function to a thread."""
    return state["action"] or "DONE"


def build_document_graph() -> CompiledStateGraph[DocumentState, Gateway]:
    graph = StateGraph(DocumentState, context_schema=Gateway)
    graph.add_node("extract", nodes.extract)
    graph.add_node("ocr", nodes.ocr)
    graph.add_node("analyze", nodes.analyze)
    graph.add_node("validate", nodes.validate)
    graph.add_node("investigate", investigate)
    graph.add_node("request_review", nodes.request_review)
    graph.add_node("human_review", nodes.human_review)
    graph.add_node("save", nodes.save)
    graph.add_node("register", nodes.register)

    graph.add_edge(START, "extract")
    graph.add_conditional_edges("extract", next_action, {"OCR": "ocr", "ANALYZE": "analyze", "DONE": END})
    graph.add_edge("ocr", "analyze")
    graph.add_conditional_edges("analyze", next_action, {"VALIDATE": "validate", "DONE": END})
    graph.add_conditional_edges(
        "validate", next_action, {"OCR": "ocr", "LOOK": "investigate", "REVIEW": "request_review", "SAVE": "save"}
    )
    graph.add_conditional_edges("investigate", next_action, {"VALIDATE": "validate", "REVIEW": "request_review"})
    graph.add_edge("request_review", "human_review")
    graph.add_conditional_edges("human_review", next_action, {"APPROVE": "validate", "RETRY": "extract", "REJECT": END})
    graph.add_conditional_edges("save", next_action, {"REVIEW": "request_review", "REGISTER": "register", "DONE": END})
    graph.add_conditional_edges("register", next_action, {"REVIEW": "request_review", "DONE": END})
    return graph.compile()
