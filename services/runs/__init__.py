"""Threads, their runs, and the account of each step."""
