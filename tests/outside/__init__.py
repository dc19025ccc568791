"""Other systems for tests to talk to, each a real server on a port of its own."""
