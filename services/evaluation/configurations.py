"""What an evaluation runs under: today's settings and policy with a file's changes, cut off from all that is live."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from services.domain.policy import Policy
from services.errors import Invalid, describe
from services.settings import Settings

LIVE_SETTINGS = frozenset({"database_url", "storage_url", "tools_url", "tools_key", "erp_url", "erp_secret"})
LIVE_POLICY = frozenset({"erp", "notifications"})


class Changes(BaseModel):
    model_config = ConfigDict(extra="forbid")

    settings: dict[str, Any] = {}
    policy: dict[str, Any] = {}


@dataclass(frozen=True)
class Configuration:
    name: str
    settings: Settings
    policy: Policy


def configure(settings: Settings, policy: Policy, file: Path | None) -> Configuration:
    try:
        changes = Changes.model_validate(tomllib.loads(file.read_text(encoding="utf-8-sig")) if file else {})
        allowed = Settings.model_fields.keys() - LIVE_SETTINGS - {"data_dir"}
        if barred := (changes.settings.keys() - allowed) | (changes.policy.keys() & LIVE_POLICY):
            raise ValueError(f"{min(barred)} is not something that an evaluation can set")
        changed = {name: None if value == "" else value for name, value in changes.settings.items()}
        if "model_url" in changed:  # one endpoint's key is not for another
            changed.setdefault("model_key", None)
        return Configuration(
            name=file.stem if file else "current",
            settings=Settings(**dict(settings) | changed | dict.fromkeys(LIVE_SETTINGS)),
            policy=Policy.model_validate(policy.model_dump(exclude=set(LIVE_POLICY)) | changes.policy),
        )
    except ValueError as error:
        problem = describe(error.errors()) if isinstance(error, ValidationError) else error
        raise Invalid("invalid_configuration", f"{file}: {problem}.") from error
