"""What approvals have taught about one vendor."""

from typing import Literal

from pydantic import BaseModel

from services.domain.analysis import Box, Conventions


class Place(BaseModel):
    """Where a field stands on the vendor's documents of one type."""

    document_type: str
    field: str
    side: Literal["after", "below", "fixed"]
    label: str = ""
    column: int = 0
    """How many other values stand between the label and this one."""
    box: Box | None = None
    """On the first page, for a value that has no label."""
    shape: str | None = None
    """Of a reference: `A-9` is letters, a hyphen and digits."""
    negated: bool = False
    overrules: bool = False
    """The reader was sure of another value, and wrong."""
    cleared: bool = False
    """What stands here is not this field."""


class Substitution(BaseModel):
    """A value that the page does not print, as when `$` means CAD. It holds while the page looks the same."""

    field: Literal["currency", "document_type"]
    read: str | None
    meant: str
    look: str


class Lessons(BaseModel):
    vendor_name: str
    vendor_tax_id: str | None = None
    signs: list[str]
    """Texts that its documents print. A document must hold every one to be taken for this vendor's."""
    misreadings: dict[str, str] = {}
    """What the reader made of the parties before a person put it right, by field."""
    conventions: Conventions = Conventions()
    places: list[Place] = []
    substitutions: list[Substitution] = []
