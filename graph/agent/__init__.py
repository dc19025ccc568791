"""The one agent loop: a model proposes tool calls, and we decide on, dispatch and account for each."""
