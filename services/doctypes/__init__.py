"""The user's own document types: their schema, their rules, and reading them. Pure functions."""
