import errno
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from pydantic import SecretStr, ValidationError

from pbem.daemon.transports import connect
from pbem.failure import Failure
from pbem.mail.transport.interfaces import MailTrouble
from pbem.mail.transport.login import Login
from pbem.mail.transport.oauth import SignIn, Tokens
from pbem.mail.transport.settings import Imap, OAuth
from tests.pbem.mail.shelf import Shelf
from tests.pbem.mail.transport.token_server import token_server

JUDGE = "judge@example.org"


@pytest.fixture
def server():
    with token_server() as server:
        yield server


@pytest.fixture
def settings(server, tmp_path):
    settings = OAuth(**server.settings(tmp_path))
    sign_in = SignIn(settings, JUDGE)
    sign_in.finish(server.consent(sign_in.url))
    return settings


def trouble(call):
    with pytest.raises(Failure) as raised:
        call()
    assert "secret-" not in "".join(traceback.format_exception(raised.value))
    return str(raised.value)


@pytest.mark.parametrize(
    ("provider", "asks"), [("google", "access_type=offline"), ("microsoft", "offline_access")]
)
def test_lasting_access_is_asked_for(server, tmp_path, provider, asks):
    assert asks in SignIn(OAuth(**server.settings(tmp_path, provider)), JUDGE).url


def test_an_access_token_is_used_while_it_lasts(server, settings):
    tokens = Tokens(settings)
    assert [tokens.access_token(), tokens.access_token()] == [server.access] * 2
    assert server.grants == 2
    assert settings.token_file.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("rotates", [True, False])
def test_several_daemons_share_the_refresh_token(server, settings, rotates):
    server.rotates = rotates
    with ThreadPoolExecutor(4) as pool:
        found = set(pool.map(lambda _: Tokens(settings).access_token(), range(8)))
    assert found == {server.access}


def test_a_full_disk_does_not_lose_the_sign_in(server, settings, monkeypatch, caplog):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    server.lifetime, tokens = 0, Tokens(settings)
    with monkeypatch.context() as disk:
        disk.setattr("os.fsync", full)
        tokens.access_token()
        tokens.access_token()
    tokens.access_token()
    assert server.refresh in settings.token_file.read_text()
    assert "No space left" in caplog.text
    assert "secret-" not in caplog.text


def test_each_failure_names_its_cure_and_no_secret(server, settings):
    renew = Tokens(settings).access_token
    wrong = settings.model_copy(update={"client_secret": SecretStr("secret-typo")})
    assert "check oauth.client_id" in trouble(Tokens(wrong).access_token)
    server.refresh = "withdrawn"
    assert "withdrawn, so run `pbem sign-in`" in trouble(renew)
    server.down = True
    assert "status 503" in trouble(renew)
    settings.token_file.write_text("secret-damaged")
    assert "holds no sign-in" in trouble(renew)
    settings.token_file.unlink()
    assert "run `pbem sign-in`" in trouble(renew)


@pytest.mark.parametrize(
    ("status", "body"),
    [
        (200, ["secret-word"]),
        (200, {"access_token": "secret- word"}),
        (200, {"access_token": "secret-word", "expires_in": "secret-soon"}),
        (200, {"access_token": "secret-word", "expires_at": ["secret-soon"]}),
        (302, "secret-word"),
        (400, {"error": {"message": "secret-word"}}),
    ],
)
def test_an_odd_answer_is_reported_by_its_status_alone(server, settings, status, body):
    server.answer = lambda _: (status, body)
    assert f"no token, with status {status}" in trouble(Tokens(settings).access_token)


def test_a_client_without_a_secret_sends_none_and_renews_with_no_scope(server, settings):
    forms = []
    server.answer = lambda form: forms.append(form) or (200, {"access_token": "access"})
    Tokens(settings.model_copy(update={"client_secret": SecretStr("")})).access_token()
    assert forms == [
        {"grant_type": "refresh_token", "refresh_token": server.refresh, "client_id": "referee"}
    ]


def test_only_the_answer_to_this_sign_in_is_taken(server, settings):
    sign_in, other = SignIn(settings, JUDGE), SignIn(settings, JUDGE)
    assert "paste the whole address" in trouble(lambda: sign_in.finish(server.consent(other.url)))
    assert "allow the access" in trouble(lambda: sign_in.finish("localhost/?error=access_denied"))


def test_tokens_never_travel_in_clear():
    with pytest.raises(ValidationError, match="https://"):
        OAuth(provider="google", client_id="referee", token_url="http://example.org/token")


def test_a_server_that_repeats_the_login_does_not_get_it_logged():
    login = Login("imap", Imap(password="secret-word"))
    login.secret()
    said = "BAD secret-word\r\n\x1b AGp1ZGdlQGV4YW1wbGUub3JnAHNlY3JldC13b3Jk"
    assert login.safe(said) == "BAD ... ..."


def test_a_password_comes_from_a_file_as_an_editor_saves_it(tmp_path):
    (tmp_path / "password").write_text("päss word\r\n\r\n", encoding="utf-16")
    settings = Imap.model_validate({"password_file": "password"}, context=tmp_path)
    assert settings.password.get_secret_value() == "päss word"


@pytest.mark.mailserver
def test_real_servers_take_the_token_and_a_refused_one_is_renewed(server, settings, real_servers):
    imap, smtp = real_servers.imap("judge", password=""), real_servers.smtp("judge", password="")
    mailbox, sender = connect(JUDGE, imap, smtp, settings)
    mail = b"Subject: demo\r\n\r\nend\r\n"
    with closing(mailbox):
        assert "refused the login" in trouble(lambda: mailbox.fetch(Shelf()))
        with pytest.raises(MailTrouble, match=r"refused the login.*pbem sign-in"):
            sender.send(JUDGE, mail)
        server.access = real_servers.facts["JUDGE_PASSWORD"]
        sender.send(JUDGE, mail)
        assert Shelf().fill(mailbox, 1)[0].endswith(mail[-7:])
