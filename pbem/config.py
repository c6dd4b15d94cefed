"""The host's settings. config.example.toml explains each key."""

import tomllib
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    Field,
    SecretStr,
    ValidationError,
    model_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from engine.loading.saved import saved_toml
from pbem.failure import Failure
from pbem.mail.addresses import referee_address
from pbem.mail.settings import Existing, Imap, Location, OAuth, Smtp, Table

FILE_NAME = "config.toml"


class Config(Table):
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
    oauth: OAuth | None = None

    @model_validator(mode="after")
    def _log_in_by_address(self) -> Self:
        for server in (self.imap, self.smtp):
            server.user = server.user or self.address
        return self


class _Passwords(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="PBEM_", env_ignore_empty=True)

    imap_password: SecretStr | None = None
    smtp_password: SecretStr | None = None
    oauth_client_secret: SecretStr | None = None


def load_config(path: Path) -> Config:
    """Read a config file, and the passwords in the environment. Raises Failure."""
    try:
        settings = tomllib.loads(saved_toml(path.read_bytes(), str(path)))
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
    if config.oauth and passwords.oauth_client_secret:
        config.oauth.client_secret = passwords.oauth_client_secret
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
