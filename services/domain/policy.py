"""A workspace's rules. They live in the database, so every process applies the same ones."""

from decimal import Decimal
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from services.doctypes.schema import TypeName, TypeSchema
from services.domain.analysis import DOCUMENT_TYPES, FIELD_KINDS, REQUIRED_FIELDS, FieldKind
from services.domain.outlets import Destination, DestinationName, Erp, WebAddress

Currency = Annotated[str, StringConstraints(pattern="^[A-Za-z]{3}$", to_upper=True)]


class Company(BaseModel):
    """The user's own company: the buyer on whatever is payable."""

    model_config = ConfigDict(extra="forbid")

    names: list[str] = []
    tax_ids: list[str] = []


class Policy(BaseModel):
    model_config = ConfigDict(extra="forbid")

    review_threshold: float = Field(default=0.8, ge=0, le=1)
    company: Company = Company()
    approval_amounts: dict[Currency, Annotated[Decimal, Field(ge=0, max_digits=20)]] = {}
    """A total above its currency's amount needs approval."""
    document_types: dict[TypeName, TypeSchema] = {}
    erp: Erp = Erp()
    notifications: dict[DestinationName, Destination] = {}
    desk_url: WebAddress | None = None
    """Where people reach this server, for the links in notifications."""

    @property
    def type_names(self) -> tuple[str, ...]:
        return (*DOCUMENT_TYPES, *self.document_types)

    def field_kinds(self, document_type: str) -> dict[str, FieldKind]:
        own = self.document_types.get(document_type)
        return own.kinds if own else FIELD_KINDS

    def required_fields(self, document_type: str) -> tuple[str, ...]:
        own = self.document_types.get(document_type)
        return own.required if own else REQUIRED_FIELDS.get(document_type, ())
