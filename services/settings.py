"""Settings of a process, from `DOCAGENT_*` variables or a `.env` file. None is required."""

import os
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Literal

import platformdirs
from pydantic import BeforeValidator, Field, PositiveFloat, PositiveInt, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from services.errors import Invalid, describe

TRACING_PREFIXES = ("LANGSMITH_", "LANGCHAIN_", "OTEL_", "FASTAPI_OTEL_")
OPENAI_VARIABLES = [f"OPENAI_{name}" for name in ("CUSTOM_HEADERS", "ORG_ID", "ORGANIZATION", "PROJECT_ID", "LOG")]
"""With these, the model's client would send another account's details to our endpoint, or log its prompts."""


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="DOCAGENT_", env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore"
    )

    data_dir: Path = Field(default_factory=lambda: platformdirs.user_data_path("docagent"))
    database_url: SecretStr | None = None
    storage_url: str | None = None
    tools_url: str | None = None
    tools_key: SecretStr | None = None
    erp_url: SecretStr | None = None
    erp_secret: SecretStr | None = None
    imap_password: SecretStr | None = None

    model: str | None = None
    model_url: str | None = Field(default=None, repr=False)
    model_key: SecretStr | None = None
    model_vision: bool = False
    model_seconds: PositiveFloat = 120
    model_output_tokens: PositiveInt = 4096
    model_temperature: float | None = None
    model_input_price: Decimal = Field(default=Decimal(0), ge=0)
    model_output_price: Decimal = Field(default=Decimal(0), ge=0)
    agent: Path | None = None
    mcp_config: Path | None = None

    concurrency: PositiveInt = 12
    processes: PositiveInt = Field(default_factory=_cores)

    max_steps: PositiveInt = 30
    tool_attempts: PositiveInt = 3
    parse_seconds: PositiveFloat = 60
    tool_seconds: PositiveFloat = 300
    ocr_seconds: PositiveFloat = 3600
    run_seconds: PositiveFloat = 7200
    drain_seconds: PositiveFloat = 25
    checkpoint_days: float = Field(30, ge=0, le=36500)

    log_level: Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)] = "info"
    allow_tracing: bool = False

    @property
    def has_model(self) -> bool:
        return bool(self.model or self.model_url)

    @property
    def ocr_concurrency(self) -> int:
        """Runs at a time in the OCR lane: enough to keep every OCR process busy."""
        return self.processes + 2

    @property
    def home(self) -> Path:
        """The data folder, created private on first use."""
        folder = self.data_dir.expanduser().absolute()
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            message = f"The data folder {folder} cannot be made ({error.strerror}). Set DOCAGENT_DATA_DIR to another."
            raise Invalid("bad_setting", message) from error
        return folder


def load_settings() -> Settings:
    """Read the settings, and drop the variables with which our libraries would send documents to a tracing service."""
    try:
        settings = Settings()
    except ValidationError as error:
        named = ({**problem, "loc": [f"DOCAGENT_{problem['loc'][0]}".upper()]} for problem in error.errors())
        raise Invalid("bad_setting", describe(named)) from None
    except UnicodeDecodeError:
        raise Invalid("bad_setting", "The .env file is not in UTF-8. Save it again in that encoding.") from None
    if not settings.allow_tracing:
        for name in [name for name in os.environ if name.startswith(TRACING_PREFIXES)]:
            del os.environ[name]
    for name in OPENAI_VARIABLES:
        os.environ.pop(name, None)
    return settings
