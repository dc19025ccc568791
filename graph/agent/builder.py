"""The agent loop."""

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from graph.agent import nodes
from graph.agent.definition import MOST_STEPS
from graph.agent.state import AgentState
from graph.agent.workbench import Workbench

MOST_GRAPH_STEPS = 3 * MOST_STEPS
"""Never what stops an agent: its definition's limits come first."""


async def next_action(state: AgentState) -> str:
    return state["action"]


def build_agent_graph() -> CompiledStateGraph[AgentState, Workbench]:
    graph = StateGraph(AgentState, context_schema=Workbench)
    graph.add_node("begin", nodes.begin)
    graph.add_node("think", nodes.think)
    graph.add_node("act", nodes.act)
    graph.add_node("ask_a_person", nodes.ask_a_person)

    graph.add_edge(START, "begin")
    graph.add_conditional_edges("begin", next_action, {"THINK": "think", "ACT": "act"})
    graph.add_conditional_edges("think", next_action, {"ACT": "act", "DONE": END})
    graph.add_conditional_edges(
        "act", next_action, {"ACT": "act", "THINK": "think", "ASK": "ask_a_person", "DONE": END}
    )
    graph.add_edge("ask_a_person", "act")
    return graph.compile()
