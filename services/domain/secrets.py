"""Secrets in a policy: stored as they are, and masked wherever the policy is shown."""

from typing import Annotated, Any

from pydantic import PlainSerializer, SecretStr, SerializationInfo

MASK = "**********"


def is_revealing(info: SerializationInfo) -> bool:
    return bool(info.context and info.context.get("reveal_secrets"))


def _serialise(secret: SecretStr, info: SerializationInfo) -> str:
    return secret.get_secret_value() if is_revealing(info) else MASK


Secret = Annotated[SecretStr, PlainSerializer(_serialise, when_used="json")]


def unmask(given: Any, stored: Any) -> Any:
    """Put stored secrets back where a policy that was read, edited and sent again has only their masks."""
    if isinstance(given, dict) and isinstance(stored, dict):
        return {key: unmask(value, stored.get(key)) for key, value in given.items()}
    return stored if given == MASK else given
