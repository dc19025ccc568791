"""Kinds of text that callers send, held to what Postgres, URLs and terminals can carry."""

from typing import Annotated

from pydantic import StringConstraints

Text = Annotated[str, StringConstraints(max_length=10_000, pattern=r"^[^\x00]*$")]
Name = Annotated[str, StringConstraints(min_length=1, max_length=254, pattern=r"^[^/\x00-\x1f\x7f-\x9f]+$")]
"""A thread id, a workspace or a tag."""
