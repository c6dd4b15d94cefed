"""The config's tables for the mailbox. A relative path starts from the validation context."""

import ipaddress
import ssl
from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

import pydantic

from pbem.failure import Failure
from pbem.text_files import saved_text, small_file


def _beside_config(path: Path, info: pydantic.ValidationInfo) -> Path:
    return Path(info.context or "") / path.expanduser()


def _existing(path: Path) -> Path:
    if not path.exists():
        raise ValueError(f"{path} does not exist")
    return path


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _private_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme != "https" and not (
        parts.scheme == "http" and _is_loopback(parts.hostname or "")
    ):
        raise ValueError("it must start with https://, unless the server is on this machine")
    return url


Location = Annotated[Path, pydantic.AfterValidator(_beside_config)]
Existing = Annotated[Location, pydantic.AfterValidator(_existing)]
_Url = Annotated[str, pydantic.AfterValidator(_private_url)]


class ConfigTable(pydantic.BaseModel):
    """The base of the config's tables, which refuse unknown keys."""

    model_config = pydantic.ConfigDict(
        extra="forbid", validate_default=True, hide_input_in_errors=True
    )


class Server(ConfigTable):
    """The keys that [imap] and [smtp] share."""

    host: str = ""
    port: int = pydantic.Field(ge=1, le=65535)
    security: Literal["tls", "starttls", "none"] = "tls"
    user: str = ""
    password: pydantic.SecretStr = pydantic.SecretStr("")
    password_file: Existing | None = None
    ca_file: Existing | None = None

    @pydantic.model_validator(mode="after")
    def _no_password_in_clear(self) -> Self:
        if self.security == "none" and self.host and not _is_loopback(self.host):
            raise ValueError('security = "none" is only for a server on this machine')
        return self

    @pydantic.model_validator(mode="after")
    def _read_password_file(self) -> Self:
        if file := self.password_file:
            lines = saved_text(small_file(file), str(file)).strip().split("\n")
            if len(lines) != 1 or not lines[0]:
                raise ValueError(f"{file} must hold one line, the password")
            if self.password.get_secret_value() not in ("", lines[0]):
                raise ValueError("give password or password_file, not both")
            self.password = pydantic.SecretStr(lines[0])
        return self

    def tls_context(self) -> ssl.SSLContext:
        """A TLS context that verifies the server's certificate and name."""
        try:
            return ssl.create_default_context(cafile=self.ca_file)
        except OSError as error:
            raise Failure(f"ca_file {self.ca_file} is not a PEM file of certificates") from error


class Imap(Server):
    port: int = pydantic.Field(default=993, ge=1, le=65535)
    folder: str = "INBOX"
    # A server may drop a connection that idles for 29 minutes (RFC 2177).
    poll_seconds: float = pydantic.Field(default=60, gt=0, le=1500)
    keep_days: int | None = pydantic.Field(default=None, ge=0, le=36500, strict=True)
    trusted_server: str = ""


class Smtp(Server):
    port: int = pydantic.Field(default=465, ge=1, le=65535)


class OAuth(ConfigTable):
    provider: Literal["google", "microsoft"]
    client_id: str = pydantic.Field(min_length=1)
    client_secret: pydantic.SecretStr = pydantic.SecretStr("")
    tenant: str = pydantic.Field(default="common", pattern=r"^[A-Za-z0-9.-]+$")
    token_file: Location = Path("oauth.json")
    authorize_url: _Url | None = None
    token_url: _Url | None = None
