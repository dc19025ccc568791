"""Secrets in a policy: stored as they are, and masked wherever the policy is shown."""

from typing import Annotated, Any

from pydantic import PlainSerializer, SecretStr, SerializationInfo

from services.errors import Invalid

MASK = "**********"


def is_revealing(info: SerializationInfo) -> bool:
    return bool(info.context and info.context.get("reveal_secrets"))


def _serialise(secret: SecretStr, info: SerializationInfo) -> str:
    return secret.get_secret_value() if is_revealing(info) else MASK


Secret = Annotated[SecretStr, PlainSerializer(_serialise, when_used="json")]


def unmask(given: Any, stored: Any) -> Any:
    """Put stored secrets back where a policy that was read, edited and sent again has only their masks."""
    if isinstance(given, dict):
        return {
            key: unmask(value, stored.get(key) if isinstance(stored, dict) else None) for key, value in given.items()
        }
    if given == MASK and stored is None:
        raise Invalid(
            "invalid_policy", f"{MASK} stands for a stored secret, but there is none. Give the secret itself."
        )
    return stored if given == MASK else given
