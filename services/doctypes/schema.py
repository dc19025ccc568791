"""What a schema file says about a document type."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints, field_validator, model_validator

from services.doctypes import rules
from services.domain.analysis import DOCUMENT_TYPES, FIELD_KINDS, FieldKind

_TAKEN_TYPES = (*DOCUMENT_TYPES, "bundle")
_TAKEN_FIELDS = ("document_type", "line_items")


def _not_built_in(name: str) -> str:
    if name in _TAKEN_TYPES:
        raise ValueError(f"{name} is a built-in type. Choose another name")
    return name


def _has_a_letter(text: str) -> str:
    if not any(map(str.isalpha, text)):
        raise ValueError("a label or title needs a letter")
    return text


Identifier = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]{0,62}$")]
TypeName = Annotated[Identifier, AfterValidator(_not_built_in)]
Sentence = Annotated[str, StringConstraints(max_length=300, pattern=r"^[^\x00]*$")]
Words = Annotated[Sentence, AfterValidator(_has_a_letter)]


class FieldSchema(BaseModel):
    model_config = ConfigDict(extra="forbid")

    kind: FieldKind = "text"
    labels: list[Words] = Field(default=[], max_length=20)
    """As documents print them. Without any, the field's name serves."""
    required: bool = False
    multiline: bool = False
    description: Sentence = ""
    position: int = 0
    """Its place in the schema, which a stored policy would otherwise lose: jsonb sorts keys."""


class Rule(BaseModel):
    model_config = ConfigDict(extra="forbid")

    check: Sentence
    message: Sentence = ""


class TypeSchema(BaseModel):
    model_config = ConfigDict(extra="forbid")

    description: Sentence = ""
    titles: list[Words] = Field(default=[], max_length=20)
    """The headings by which it is known. Without any, the type's name serves."""
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    fields: dict[Identifier, FieldSchema] = Field(min_length=1, max_length=100)
    rules: list[Rule] = Field(default=[], max_length=50)

    @property
    def kinds(self) -> dict[str, FieldKind]:
        return {name: field.kind for name, field in self.fields.items()}

    @property
    def required(self) -> tuple[str, ...]:
        return tuple(name for name, field in self.fields.items() if field.required)

    @field_validator("fields")
    @classmethod
    def _in_order(cls, fields: dict[str, FieldSchema]) -> dict[str, FieldSchema]:
        for position, field in enumerate(fields.values(), 1):
            field.position = field.position or position
        return dict(sorted(fields.items(), key=lambda named: named[1].position))

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        for name, kind in self.kinds.items():
            if name in _TAKEN_FIELDS:
                raise ValueError(f"no field may be called {name}")
            if FIELD_KINDS.get(name, kind) != kind:  # search, exports and SQL rely on it
                raise ValueError(f"{name} is a built-in field, so its kind must be {FIELD_KINDS[name]}")
        for rule in self.rules:
            rules.verify(rule.check, self.kinds)
        return self
