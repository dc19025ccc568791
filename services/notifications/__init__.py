"""News of documents, for the destinations that a workspace's policy names."""
