"""An agent's input and output contracts: JSON schemas of objects."""

from typing import Annotated, Any

from jsonschema import Draft202012Validator, SchemaError
from jsonschema.exceptions import best_match
from pydantic import AfterValidator

Schema = dict[str, Any]


def _checked(schema: Schema) -> Schema:
    try:
        Draft202012Validator.check_schema(schema)
    except SchemaError as error:
        raise ValueError(f"this is no JSON schema: {error.message}") from None
    return schema | {"type": "object"}


Contract = Annotated[Schema, AfterValidator(_checked)]


def breach_of(contract: Schema, value: object) -> str | None:
    error = best_match(Draft202012Validator(contract).iter_errors(value))
    return None if error is None else f"{error.json_path}: {error.message}"
