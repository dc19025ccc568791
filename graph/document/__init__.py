"""The graph that takes a document from its file to a saved result."""
