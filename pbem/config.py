"""The host's settings. config.example.toml explains each key."""

import re
import tomllib
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Literal, Self

import pydantic
from pydantic_settings import BaseSettings, SettingsConfigDict

from engine.loading.files import DataFile
from engine.loading.limits import parse_toml
from pbem.failure import Failure
from pbem.mail.addresses import is_own, plain_address, referee_address
from pbem.mail.transport.settings import ConfigTable, Existing, Imap, Location, OAuth, Smtp
from pbem.text_files import saved_toml, small_file

FILE_NAME = "config.toml"


def _database(value: object, info: pydantic.ValidationInfo) -> Path | str:
    if not isinstance(value, str | Path) or not value:
        raise ValueError("it must be a file name, or a postgresql:// URL")
    if "://" not in str(value):
        return Path(info.context or "") / Path(value).expanduser()
    if not re.match(r"postgres(ql(\+psycopg)?)?://", str(value)):
        raise ValueError("the only URL that it may be is one that starts with postgresql://")
    return value


class Limits(ConfigTable):
    """The config's [limits] table. A sending rate of 0 means no limit."""

    send_per_minute: int = pydantic.Field(default=0, ge=0)
    send_per_day: int = pydantic.Field(default=0, ge=0)
    mails_per_hour: int = pydantic.Field(default=120, ge=1)
    answers_per_day: int = pydantic.Field(default=300, ge=1)
    games_per_person: int = pydantic.Field(default=20, ge=0)


class Config(ConfigTable):
    """The whole config file."""

    address: Annotated[str, pydantic.AfterValidator(referee_address)]
    name: str = "Air & Armor referee"
    host_address: Annotated[str, pydantic.AfterValidator(plain_address)] | None = None
    host_aliases: tuple[Annotated[str, pydantic.AfterValidator(plain_address)], ...] = ()
    lobby: Literal["open", "invitation"] = "open"
    organisers: Literal["members", "moderators"] = "members"
    mailbox: Literal["server", "local"] = "server"
    plus_addresses: bool = True
    database: Annotated[Path | str, pydantic.PlainValidator(_database)] = pydantic.Field(
        "pbem.db", repr=False
    )
    """An SQLite file, or a PostgreSQL URL, which may hold a password."""
    cache_dir: Location = Path("cache")
    site_dir: Location | None = None
    scenario_dirs: tuple[Existing, ...] = ()
    template_dirs: tuple[Existing, ...] = ()
    limits: Limits = pydantic.Field(default_factory=Limits)
    imap: Imap = pydantic.Field(default_factory=Imap)
    smtp: Smtp = pydantic.Field(default_factory=Smtp)
    oauth: OAuth | None = None
    _home: Path = pydantic.PrivateAttr()

    @property
    def home(self) -> Path:
        """The config file's folder."""
        return self._home

    @pydantic.model_validator(mode="after")
    def _note_home(self, info: pydantic.ValidationInfo) -> Self:
        self._home = Path(info.context or "")
        return self

    @pydantic.model_validator(mode="after")
    def _log_in_by_address(self) -> Self:
        for server in (self.imap, self.smtp):
            server.user = server.user or self.address
        return self

    @pydantic.field_validator("host_address")
    @classmethod
    def _not_the_referee(cls, host: str | None, info: pydantic.ValidationInfo) -> str | None:
        if "address" in info.data and is_own(host, info.data["address"]):
            raise ValueError("alerts must go to another mailbox than the referee's own")
        return host


class _Passwords(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="PBEM_", env_ignore_empty=True)

    database: str | None = None
    imap_password: pydantic.SecretStr | None = None
    smtp_password: pydantic.SecretStr | None = None
    oauth_client_secret: pydantic.SecretStr | None = None


def load_config(path: Path) -> Config:
    """Read a config file, and the passwords in the environment. Raises Failure."""
    passwords = _Passwords()
    try:
        text = saved_toml(small_file(path), str(path))
        settings = parse_toml(DataFile(str(path), text))
        settings |= {"database": passwords.database} if passwords.database else {}
        config = Config.model_validate(settings, context=path.absolute().parent)
    except FileNotFoundError as error:
        raise Failure(f"{path} does not exist: name a config with -c, or run pbem init") from error
    except tomllib.TOMLDecodeError as error:
        cause = "remove the lines of ``` around it" if "```" in text else error
        raise Failure(f"{path} is not valid TOML: {cause}") from error
    except pydantic.ValidationError as error:
        raise Failure(f"{path}: {_first_fault(error)}") from None  # The cause may hold a password.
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


def _first_fault(error: pydantic.ValidationError) -> str:
    fault = error.errors()[0]
    key = ".".join(str(part) for part in fault["loc"])
    if fault["type"] == "missing":
        return f"{key} is not set; `pbem init DIR` writes a config with every key"
    if fault["type"] == "extra_forbidden":
        return f"{key} is not a setting; config.example.toml lists them all"
    return f"{key}: {fault['msg'].removeprefix('Value error, ')}"
