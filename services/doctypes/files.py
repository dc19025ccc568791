"""Schema files, which are TOML."""

import tomllib
from pathlib import Path

from pydantic import ValidationError

from services.doctypes.schema import TypeName, TypeSchema
from services.errors import Invalid, describe


class SchemaFile(TypeSchema):
    name: TypeName


def read_schema(path: Path) -> SchemaFile:
    try:
        return SchemaFile.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except ValidationError as error:
        raise Invalid("invalid_schema", f"{path}: {describe(error.errors())}.") from error
    except ValueError as error:
        raise Invalid("invalid_schema", f"{path} is not TOML in UTF-8: {error}.") from error
