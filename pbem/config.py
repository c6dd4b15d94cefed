"""The host's settings. config.example.toml explains each key."""

import ipaddress
import ssl
import tomllib
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    SecretStr,
    ValidationError,
    ValidationInfo,
    model_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from pbem.failure import Failure
from pbem.mail.addresses import referee_address
from pbem.mail.decoding import decode_text

FILE_NAME = "config.toml"


def _beside_config(path: Path, info: ValidationInfo) -> Path:
    return Path(info.context or "") / path.expanduser()


def _existing(path: Path) -> Path:
    if not path.exists():
        raise ValueError(f"{path} does not exist")
    return path


Location = Annotated[Path, AfterValidator(_beside_config)]
Existing = Annotated[Location, AfterValidator(_existing)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", validate_default=True)


class Server(_Table):
    host: str = ""
    port: int = Field(ge=1, le=65535)
    security: Literal["tls", "starttls", "none"] = "tls"
    user: str = ""
    password: SecretStr = SecretStr("")
    ca_file: Existing | None = None

    @model_validator(mode="after")
    def _no_password_in_clear(self) -> Self:
        if self.security == "none" and self.host and not _is_loopback(self.host):
            raise ValueError('security = "none" is only for a server on this machine')
        return self

    def tls_context(self) -> ssl.SSLContext:
        """Verifies the server's certificate and name."""
        try:
            return ssl.create_default_context(cafile=self.ca_file)
        except OSError as error:
            raise Failure(f"ca_file {self.ca_file} is not a PEM file of certificates") from error


class Imap(Server):
    port: int = Field(default=993, ge=1, le=65535)
    folder: str = "INBOX"
    # A server may drop a connection that idles for 29 minutes (RFC 2177).
    poll_seconds: float = Field(default=60, gt=0, le=1500)


class Smtp(Server):
    port: int = Field(default=465, ge=1, le=65535)


class Config(_Table):
    address: Annotated[str, AfterValidator(referee_address)]
    name: str = "Air & Armor referee"
    mailbox: Literal["server", "local"] = "server"
    plus_addresses: bool = True
    database: Location = Path("pbem.db")
    cache_dir: Location = Path("cache")
    scenario_dirs: tuple[Existing, ...] = ()
    template_dirs: tuple[Existing, ...] = ()
    imap: Imap = Field(default_factory=Imap)
    smtp: Smtp = Field(default_factory=Smtp)

    @model_validator(mode="after")
    def _log_in_by_address(self) -> Self:
        for server in (self.imap, self.smtp):
            server.user = server.user or self.address
        return self


class _Passwords(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="PBEM_", env_ignore_empty=True)

    imap_password: SecretStr | None = None
    smtp_password: SecretStr | None = None


def load_config(path: Path) -> Config:
    """Read a config file, and the passwords in the environment. Raises Failure."""
    try:
        settings = tomllib.loads(decode_text(path.read_bytes()))
        config = Config.model_validate(settings, context=path.absolute().parent)
    except FileNotFoundError as error:
        raise Failure(f"{path} does not exist: name a config with -c, or run pbem init") from error
    except tomllib.TOMLDecodeError as error:
        raise Failure(f"{path} is not valid TOML: {error}") from error
    except ValidationError as error:
        raise Failure(f"{path}: {_first_fault(error)}") from None  # The cause may hold a password.
    passwords = _Passwords()
    config.imap.password = passwords.imap_password or config.imap.password
    config.smtp.password = passwords.smtp_password or config.smtp.password
    return config


def write_config(folder: Path, *, local: bool) -> Path:
    """Copy the example into `folder`, for its owner's eyes only. Never overwrites."""
    text = files("pbem").joinpath("config.example.toml").read_text(encoding="utf-8")
    if local:
        text = text.replace('\nmailbox = "server"', '\nmailbox = "local"')
    path = folder / FILE_NAME
    folder.mkdir(parents=True, exist_ok=True)
    try:
        path.touch(mode=0o600, exist_ok=False)
    except FileExistsError as error:
        raise Failure(f"{path} exists already: edit it, or name another folder") from error
    path.write_text(text, encoding="utf-8")
    return path


def _first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    key = ".".join(str(part) for part in fault["loc"])
    if fault["type"] == "extra_forbidden":
        return f"{key} is not a setting; config.example.toml lists them all"
    return f"{key}: {fault['msg'].removeprefix('Value error, ')}"


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
