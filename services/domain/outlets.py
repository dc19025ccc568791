"""The parts of a policy that name outside systems. Nothing else ever does: no document, model or request."""

import base64
import binascii
from typing import Annotated, Literal, Self, get_args
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    PlainSerializer,
    SecretStr,
    SerializationInfo,
    StringConstraints,
    model_validator,
)

from services.domain.secrets import MASK, Secret, is_revealing

Event = Literal["review_needed", "completed", "failed", "refused", "blocked"]
WEB_SCHEMES = ("http://", "https://")


def _web_address(url: str) -> str:
    url = url.strip()
    if url != MASK and not (url.startswith(WEB_SCHEMES) and url.isprintable() and _has_host(url)):
        raise ValueError("give an address such as https://example.com/path")
    return url


def _has_host(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _without_credentials(url: str, info: SerializationInfo) -> str:
    return url if is_revealing(info) or not {"@", "?"} & set(url) else MASK


def _check_signing_secret(secret: SecretStr | None) -> None:
    """Decodes as the Standard Webhooks libraries do, since the receiver must arrive at the same key."""
    if secret is None or secret.get_secret_value() == MASK:
        return
    try:
        key = base64.b64decode(secret.get_secret_value().removeprefix("whsec_") + "==")
    except (binascii.Error, ValueError):
        key = b""
    if not key:
        raise ValueError("a signing secret is whsec_ and base64, as from `echo whsec_$(openssl rand -base64 32)`")


WebAddress = Annotated[str, AfterValidator(_web_address), PlainSerializer(_without_credentials, when_used="json")]
DestinationName = Annotated[str, StringConstraints(pattern=r"^[\w-]{1,64}$")]


class Erp(BaseModel):
    """Payable documents are registered once `url` is set."""

    model_config = ConfigDict(extra="forbid")

    kind: Literal["webhook", "odoo"] = "webhook"
    url: WebAddress | None = None
    secret: Secret | None = None
    """The signing secret of a webhook, or Odoo's API key."""
    timeout_seconds: float = Field(default=10, gt=0, le=60)

    database: Annotated[str, StringConstraints(pattern=r"^[\w.-]+$")] | None = None
    """This and the rest are for Odoo."""
    company_id: int | None = None
    settle_seconds: float = Field(default=180, ge=0, le=86_400)
    """How long Odoo may go on with a call whose answer we missed. No bill is sent again before that."""

    @model_validator(mode="after")
    def _secret_can_sign(self) -> Self:
        if self.kind == "webhook":
            _check_signing_secret(self.secret)
        return self


class Destination(BaseModel):
    model_config = ConfigDict(extra="forbid")

    url: Secret
    """An http(s) address gets a signed webhook. Any other is one of Apprise's, for mail or chat."""
    secret: Secret | None = None
    events: list[Event] = list(get_args(Event))

    @property
    def is_webhook(self) -> bool:
        return self.url.get_secret_value().startswith(WEB_SCHEMES)

    @model_validator(mode="after")
    def _can_be_reached(self) -> Self:
        url = self.url.get_secret_value()
        if self.is_webhook:
            _web_address(url)
        elif url != MASK and "://" not in url:
            raise ValueError("give a webhook's https:// address, or one of Apprise's such as mailtos://… or slack://…")
        _check_signing_secret(self.secret)
        return self
