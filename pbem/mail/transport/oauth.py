"""OAuth2 for Google and Microsoft: the first sign-in (RFC 7636), and renewing access."""

import json
import logging
import os
import secrets
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import requests
from authlib.integrations.base_client import OAuthError
from authlib.integrations.requests_client import OAuth2Session
from filelock import lock_descriptor
from pydantic import BaseModel, Field

from engine.loading.files import DataError
from engine.loading.limits import LARGEST_FILE
from pbem.failure import Failure
from pbem.files import write_whole
from pbem.mail.transport.interfaces import TIMEOUT_SECONDS, MailTrouble
from pbem.mail.transport.settings import OAuth
from pbem.text_files import small_file

log = logging.getLogger(__name__)

REDIRECT = "http://localhost"
"""Where the browser is sent after a sign-in. Nothing listens: the host copies the address."""
_MARGIN_SECONDS = 120
_SIGN_IN = "run `pbem sign-in`"
_CHECK_CLIENT = "check oauth.client_id and oauth.client_secret"
_CURES = {
    "access_denied": f"{_SIGN_IN} and allow the access",
    "interaction_required": _SIGN_IN,
    "invalid_client": _CHECK_CLIENT,
    "invalid_grant": f"the sign-in has expired or was withdrawn, so {_SIGN_IN}",
    "invalid_request": "check [oauth] in the config",
    "invalid_scope": "give the application the right to use IMAP and SMTP",
    "unauthorized_client": _CHECK_CLIENT,
}
"""The cure for each error code. A server's own words may repeat a secret, so are not shown."""


@dataclass(frozen=True)
class _Provider:
    authorize_url: str
    token_url: str
    asking: Mapping[str, str]


_PROVIDERS = {
    "google": _Provider(
        "https://accounts.google.com/o/oauth2/v2/auth",
        "https://oauth2.googleapis.com/token",
        {"scope": "https://mail.google.com/", "access_type": "offline", "prompt": "consent"},
    ),
    "microsoft": _Provider(
        "https://login.microsoftonline.com/{tenant}/oauth2/v2.0/authorize",
        "https://login.microsoftonline.com/{tenant}/oauth2/v2.0/token",
        {
            "scope": "offline_access https://outlook.office.com/IMAP.AccessAsUser.All "
            "https://outlook.office.com/SMTP.Send"
        },
    ),
}


class _Grant(BaseModel):
    access_token: str = Field(pattern="^[!-~]+$", repr=False)
    refresh_token: str | None = Field(default=None, repr=False)
    expires_in: float = 3600


class Tokens:
    """Gives access tokens, and renews them. Threads may share it, and processes its file."""

    def __init__(self, settings: OAuth) -> None:
        self._settings = settings
        self._lock = Lock()
        self._access = ""
        self._good_until = 0.0
        self._unsaved: dict[str, str] = {}
        """A refresh token that the disk would not take, by the one that is still in the file."""

    def access_token(self) -> str:
        """A valid access token, renewed if need be. Raises MailTrouble."""
        with self._lock:
            if time.time() >= self._good_until:
                with _sole_use(self._settings.token_file):
                    self._renew()
            return self._access

    def forget(self) -> None:
        """Drop the access token, which a server has refused."""
        self._good_until = 0.0

    def _renew(self) -> None:
        file = self._settings.token_file
        stored = _load(file)
        current = self._unsaved.get(stored, stored)
        grant = _ask(self._settings, "refresh_token", refresh_token=current)
        self._access = grant.access_token
        self._good_until = time.time() + grant.expires_in - _MARGIN_SECONDS
        if (newest := grant.refresh_token or current) != stored:
            try:
                _save(file, newest)
            except OSError as error:
                self._unsaved = {stored: newest}
                log.warning("cannot save the renewed sign-in in %s: %s", file, error.strerror)


@dataclass(frozen=True)
class SignIn:
    """The host's first sign-in: he opens `url`, and pastes where it led for `finish`."""

    settings: OAuth
    user: str
    _state: str = field(default_factory=secrets.token_urlsafe, repr=False)
    _verifier: str = field(default_factory=secrets.token_urlsafe, repr=False)

    @property
    def url(self) -> str:
        """The address for the host to open in a browser."""
        settings, provider = self.settings, _PROVIDERS[self.settings.provider]
        start = settings.authorize_url or provider.authorize_url.format(tenant=settings.tenant)
        with _client(settings) as client:
            url, _ = client.create_authorization_url(
                start, self._state, self._verifier, login_hint=self.user, **provider.asking
            )
        return url

    def finish(self, landed_at: str) -> None:
        """Save the sign-in, given the address where the browser ended. Raises Failure."""
        answer = dict(parse_qsl(landed_at.strip().partition("?")[2].partition("#")[0]))
        if "error" in answer:
            raise Failure(f"the sign-in was refused{_explained(answer['error'])}")
        if "code" not in answer or answer.get("state") != self._state:
            raise Failure(
                f"that is not where this sign-in led: {_SIGN_IN} again, "
                f"and paste the whole address that starts with {REDIRECT}"
            )
        grant = _ask(
            self.settings, "authorization_code", code=answer["code"], code_verifier=self._verifier
        )
        if not grant.refresh_token:
            raise Failure("no lasting access was granted: allow the application offline access")
        with _sole_use(self.settings.token_file):
            _save(self.settings.token_file, grant.refresh_token)


def _client(settings: OAuth) -> OAuth2Session:
    secret = settings.client_secret.get_secret_value()
    return OAuth2Session(
        settings.client_id,
        secret,
        token_endpoint_auth_method="client_secret_post" if secret else "none",
        redirect_uri=REDIRECT,
        code_challenge_method="S256",
        default_timeout=TIMEOUT_SECONDS,
    )


def _ask(settings: OAuth, grant_type: str, **form: Any) -> _Grant:
    """Ask the provider for tokens. Raises MailTrouble, with none of the provider's words."""
    url = settings.token_url or _PROVIDERS[settings.provider].token_url.format(
        tenant=settings.tenant
    )
    server = f"OAuth2 server {urlsplit(url).hostname}"
    answers: list[requests.Response] = []
    options: dict[str, Any] = {
        "allow_redirects": False,
        "hooks": {"response": lambda r, **_: answers.append(r)},
    }
    try:
        with _client(settings) as client:
            token = client.fetch_token(url, grant_type=grant_type, **form, **options)
        return _Grant.model_validate(token)
    except (OAuthError, requests.RequestException, ValueError, TypeError, OverflowError) as error:
        if not answers:
            raise MailTrouble(f"{server}: it cannot be reached ({type(error).__name__})") from None
        reason = str(error.error) if isinstance(error, OAuthError) else ""
        words = f"it gave no token, with status {answers[0].status_code}{_explained(reason)}"
        raise MailTrouble(f"{server}: {words}") from None


def _explained(code: str) -> str:
    if code in _CURES:
        return f" ({code}): {_CURES[code]}"
    return "; if this lasts, check [oauth] in the config"


@contextmanager
def _sole_use(file: Path) -> Iterator[None]:
    """Lock the token file's folder, since a refresh token may be good only once.

    The folder is locked, and no file made in it, because it may be read-only.
    """
    try:
        folder = os.open(file.parent, os.O_RDONLY)
    except OSError as error:
        raise MailTrouble(f"{file.parent}: {error.strerror}; check oauth.token_file") from None
    try:
        lock_descriptor(folder)
        yield
    finally:
        os.close(folder)


def _load(file: Path) -> str:
    try:
        return str(json.loads(small_file(file))["refresh_token"])
    except OSError as error:
        raise MailTrouble(f"{file}: {error.strerror}; {_SIGN_IN}") from None
    except DataError:
        raise MailTrouble(f"{file} has over {LARGEST_FILE:,} bytes: {_SIGN_IN}") from None
    except (ValueError, LookupError, TypeError, RecursionError):
        raise MailTrouble(f"{file} holds no sign-in: {_SIGN_IN}") from None


def _save(file: Path, refresh_token: str) -> None:
    write_whole(file, json.dumps({"refresh_token": refresh_token}).encode(), private=True)
