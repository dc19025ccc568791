"""The document graph, the gateway and the worker."""
