"""Asking a person, and recording the answer."""
