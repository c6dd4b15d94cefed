"""OAuth2 for Google and Microsoft: the first sign-in (RFC 7636), and renewing access."""

import base64
import fcntl
import hashlib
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
from urllib.parse import parse_qsl, urlencode, urlsplit

import requests
from pydantic import BaseModel, Field, ValidationError

from engine.loading.files import DataError
from engine.loading.limits import LARGEST_FILE
from pbem.failure import Failure
from pbem.files import write_whole
from pbem.mail.settings import OAuth
from pbem.mail.transport import TIMEOUT_SECONDS, MailTrouble
from pbem.text_files import small_file

log = logging.getLogger(__name__)

REDIRECT = "http://localhost"
"""Nothing listens there. The host copies the address from his browser, on whatever machine."""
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
"""The server's own words are never shown, as they may repeat a secret."""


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
    """Threads may share it, and processes may share its file."""

    def __init__(self, settings: OAuth) -> None:
        self._settings = settings
        self._lock = Lock()
        self._access = ""
        self._good_until = 0.0
        self._unsaved: dict[str, str] = {}
        """A refresh token that the disk would not take, by the one that is still in the file."""

    def access_token(self) -> str:
        """Raises MailTrouble."""
        with self._lock:
            if time.time() >= self._good_until:
                with _sole_use(self._settings.token_file):
                    self._renew()
            return self._access

    def forget(self) -> None:
        """A server has refused the access token."""
        self._good_until = 0.0

    def _renew(self) -> None:
        file = self._settings.token_file
        stored = _load(file)
        current = self._unsaved.get(stored, stored)
        grant = _ask(self._settings, grant_type="refresh_token", refresh_token=current)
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
    settings: OAuth
    user: str
    _state: str = field(default_factory=secrets.token_urlsafe, repr=False)
    _verifier: str = field(default_factory=secrets.token_urlsafe, repr=False)

    @property
    def url(self) -> str:
        """For the host to open in a browser."""
        settings, provider = self.settings, _PROVIDERS[self.settings.provider]
        digest = hashlib.sha256(self._verifier.encode()).digest()
        query = {
            "client_id": settings.client_id,
            "response_type": "code",
            "redirect_uri": REDIRECT,
            "login_hint": self.user,
            "state": self._state,
            "code_challenge": base64.urlsafe_b64encode(digest).decode().rstrip("="),
            "code_challenge_method": "S256",
            **provider.asking,
        }
        start = settings.authorize_url or provider.authorize_url.format(tenant=settings.tenant)
        return f"{start}?{urlencode(query)}"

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
            self.settings,
            grant_type="authorization_code",
            code=answer["code"],
            redirect_uri=REDIRECT,
            code_verifier=self._verifier,
        )
        if not grant.refresh_token:
            raise Failure("no lasting access was granted: allow the application offline access")
        with _sole_use(self.settings.token_file):
            _save(self.settings.token_file, grant.refresh_token)


def _ask(settings: OAuth, **form: str) -> _Grant:
    url = settings.token_url or _PROVIDERS[settings.provider].token_url.format(
        tenant=settings.tenant
    )
    server = f"OAuth2 server {urlsplit(url).hostname}"
    form["client_id"] = settings.client_id
    if secret := settings.client_secret.get_secret_value():
        form["client_secret"] = secret
    try:
        response = requests.post(url, form, timeout=TIMEOUT_SECONDS, allow_redirects=False)
    except requests.RequestException as error:
        raise MailTrouble(f"{server}: it cannot be reached ({type(error).__name__})") from None
    try:
        return _Grant.model_validate_json(response.content)
    except ValidationError:
        reason = next((code for code in _CURES if f'"{code}"' in response.text), "")
        words = f"it gave no token, with status {response.status_code}{_explained(reason)}"
        raise MailTrouble(f"{server}: {words}") from None


def _explained(code: str) -> str:
    if code in _CURES:
        return f" ({code}): {_CURES[code]}"
    return "; if this lasts, check [oauth] in the config"


@contextmanager
def _sole_use(file: Path) -> Iterator[None]:
    """A refresh token may be good only once, so two processes must not both use it."""
    try:
        folder = os.open(file.parent, os.O_RDONLY)
    except OSError as error:
        raise MailTrouble(f"{file.parent}: {error.strerror}; check oauth.token_file") from None
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)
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
