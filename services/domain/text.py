"""Kinds of text that callers send, held to what Postgres, URLs and terminals can carry."""

from typing import Annotated

from pydantic import GetPydanticSchema, StringConstraints
from pydantic_core import core_schema


def _should(rule: str) -> GetPydanticSchema:
    """Whoever breaks the constraints reads the rule in words, not a regular expression."""
    return GetPydanticSchema(
        lambda kind, inner: core_schema.custom_error_schema(inner(kind), "rule", custom_error_message=f"should {rule}")
    )


Text = Annotated[str, StringConstraints(max_length=10_000, pattern=r"^[^\x00]*$")]
Name = Annotated[
    str,
    StringConstraints(min_length=1, max_length=254, pattern=r"^[^/\x00-\x1f\x7f-\x9f]+$"),
    _should("be text of 1 to 254 characters, with no / and no control character"),
]
"""A thread id, a workspace or a tag."""
Cursor = Annotated[str, StringConstraints(pattern=r"^[0-9]{0,18}$"), _should("be the next_cursor of the answer before")]
