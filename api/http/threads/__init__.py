"""The part of LangGraph's server API that the stock `langgraph-sdk` needs to drive a thread."""
