import re
import tomllib

import pytest

from pbem.config import Config, Limits, load_config, write_config
from pbem.failure import Failure
from pbem.mail.transport.settings import Imap, OAuth, Smtp

ADDRESS = 'address = "judge@example.org"\n'


def load(tmp_path, text, encoding="utf-8"):
    (tmp_path / "config.toml").write_text(text, encoding=encoding)
    return load_config(tmp_path / "config.toml")


def test_the_example_shows_every_key_with_its_default(tmp_path):
    path = write_config(tmp_path, local=False)
    keys = tomllib.loads(re.sub(r"(?m)^# (\w+ = |\[\w+\]$)", r"\1", path.read_text()))
    assert set(keys) == set(Config.model_fields)
    assert set(keys["limits"]) == set(Limits.model_fields)
    assert set(keys["imap"]) == set(Imap.model_fields)
    assert set(keys["smtp"]) == set(Smtp.model_fields)
    assert set(keys["oauth"]) == set(OAuth.model_fields)
    assert load_config(path) == load(tmp_path, ADDRESS)


def test_init_writes_a_private_file_and_never_overwrites_it(tmp_path):
    path = write_config(tmp_path / "new", local=True)
    assert path.stat().st_mode & 0o077 == 0
    with pytest.raises(Failure, match="exists already"):
        write_config(tmp_path / "new", local=False)
    assert load_config(path).mailbox == "local"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_paths_start_beside_the_file(tmp_path, encoding):
    (tmp_path / "ca.pem").touch()
    config = load(tmp_path, f'{ADDRESS}[smtp]\nca_file = "ca.pem"', encoding)
    assert (config.database, config.smtp.ca_file) == (tmp_path / "pbem.db", tmp_path / "ca.pem")
    with pytest.raises(Failure, match="not a PEM file"):
        config.smtp.tls_context()


def test_passwords_come_from_the_environment_first(tmp_path, monkeypatch):
    monkeypatch.setenv("PBEM_IMAP_PASSWORD", "from outside")
    config = load(tmp_path, f'{ADDRESS}imap.password = "one"\nsmtp.password = "two"')
    assert config.imap.password.get_secret_value() == "from outside"
    assert config.smtp.password.get_secret_value() == "two"
    assert config.imap.user == "judge@example.org"
    assert "from outside" not in repr(config)


def test_the_database_may_be_a_url_from_the_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("PBEM_DATABASE", "postgresql://pbem:hidden@localhost/games")
    config = load(tmp_path, ADDRESS)
    assert config.database == "postgresql://pbem:hidden@localhost/games"
    assert "hidden" not in repr(config)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "address is not set"),
        (f"```toml\n{ADDRESS}```", "remove the lines of ```"),
        ("address = ", "not valid TOML.*"),
        ('address = "Judge <judge@example.org>"', "address: .* not a plain mail address"),
        (f'address = "{"j" * 41}@example.org"', "40 characters at most"),
        (f"{ADDRESS}imap.prot = 1", "imap.prot is not a setting"),
        (f'{ADDRESS}database = "mysql://localhost/games"', "database: .* postgresql://"),
        (f'{ADDRESS}host_address = "judge+me@example.org"', "host_address: .* another mailbox"),
        (f"{ADDRESS}smtp.port = 0", "smtp.port: "),
        (f'{ADDRESS}scenario_dirs = ["gone"]', "scenario_dirs.0: .*gone does not exist"),
        (f'{ADDRESS}[imap]\nhost = "mail.example.org"\nsecurity = "none"', "on this machine"),
    ],
)
def test_a_fault_names_the_file_and_the_key(tmp_path, text, words):
    with pytest.raises(Failure, match=f"config.toml.*{words}"):
        load(tmp_path, text)
