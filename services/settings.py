"""Settings of a process, from `DOCAGENT_*` variables or a `.env` file. None is required."""

import os
from pathlib import Path
from typing import Literal

import platformdirs
from pydantic import Field, PositiveFloat, PositiveInt, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

TRACING_PREFIXES = ("LANGSMITH_", "LANGCHAIN_", "OTEL_", "FASTAPI_OTEL_")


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

    concurrency: PositiveInt = 12
    processes: PositiveInt = Field(default_factory=_cores)

    max_steps: PositiveInt = 30
    tool_attempts: PositiveInt = 3
    parse_seconds: PositiveFloat = 60
    tool_seconds: PositiveFloat = 300
    ocr_seconds: PositiveFloat = 3600
    run_seconds: PositiveFloat = 7200
    drain_seconds: PositiveFloat = 25

    log_level: Literal["debug", "info", "warning", "error"] = "info"
    allow_tracing: bool = False

    @property
    def ocr_concurrency(self) -> int:
        """Runs at a time in the OCR lane: enough to keep every OCR process busy."""
        return self.processes + 2

    @property
    def home(self) -> Path:
        """The data folder, created private on first use."""
        folder = self.data_dir.expanduser().absolute()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder


def load_settings() -> Settings:
    """Read the settings, and drop the variables with which our libraries would send documents to a tracing service."""
    settings = Settings()
    if not settings.allow_tracing:
        for name in [name for name in os.environ if name.startswith(TRACING_PREFIXES)]:
            del os.environ[name]
    return settings
