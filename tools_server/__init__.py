"""The MCP server: thin tools over services."""
