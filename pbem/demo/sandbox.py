"""A referee with mail servers of its own, to be tried from any mail program on this machine."""

import secrets
import shlex
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pbem.config import FILE_NAME, Config, load_config
from pbem.daemon.daemon import Daemon, open_daemon
from pbem.demo.servers import HOST, REFEREE, USER, Servers, loopback_servers
from pbem.failure import Failure
from pbem.files import write_whole
from pbem.mail.transport.local_folders import write_numbered

PLAYER, FRIEND = "you@example.org", "friend@example.org"
_MUTTRC = "muttrc"
_FOLDERS = {PLAYER: "INBOX", FRIEND: "friend", REFEREE: "referee"}


@contextmanager
def open_sandbox(home: Path, ports: tuple[int, int]) -> Iterator[tuple[Servers, Daemon]]:
    """Start the servers and the daemon. The players' mail is saved in `home` and put back."""
    config, saved = _config(home), home / "mail"

    def save(recipient: str, data: bytes) -> None:
        if recipient != REFEREE:
            write_numbered(saved, f"to-{recipient}", data)

    password = (home / "password").read_text(encoding="utf-8").strip()
    with loopback_servers(_FOLDERS, save, ports=ports, password=password) as servers:
        config.imap, config.smtp = servers.imap(REFEREE), servers.smtp()
        _write_muttrc(home / _MUTTRC, servers)
        with open_daemon(config, home) as daemon:
            with servers.log_in() as client:
                for address in (PLAYER, FRIEND):
                    for path in sorted(saved.glob(f"*-to-{address}.eml")):
                        client.append(_FOLDERS[address], path.read_bytes())
            yield servers, daemon


def _config(home: Path) -> Config:
    """Load or make the sandbox's config. A real host's is refused, as his mail would be lost."""
    path, password = home / FILE_NAME, home / "password"
    if not path.exists():
        (home / "mail").mkdir(mode=0o700, parents=True, exist_ok=True)
        password.touch(mode=0o600)
        password.write_text(secrets.token_hex(4), encoding="utf-8")
        path.write_text(f'address = "{REFEREE}"\n', encoding="utf-8")
    config = load_config(path)
    if config.address != REFEREE or not (password.exists() and (home / "mail").is_dir()):
        raise Failure(f"{home} belongs to another referee, and is no sandbox: name a new folder")
    return config


def _write_muttrc(path: Path, servers: Servers) -> None:
    """Write settings for mutt, which otherwise refuses a server with no encryption."""
    settings = {
        "from": PLAYER,
        "folder": f"imap://{USER}@{HOST}:{servers.imap_port}/",
        "spoolfile": "+INBOX",
        "imap_pass": servers.password,
        "smtp_url": f"smtp://{HOST}:{servers.smtp_port}",
        "ssl_force_tls": "no",
        "record": "",
        "timeout": "2",
        "mail_check": "2",
    }
    text = "".join(f'set {name}="{value}"\n' for name, value in settings.items())
    write_whole(path, text.encode(), private=True)


def directions(servers: Servers, home: Path) -> str:
    config = shlex.quote(str(home / FILE_NAME))
    program = "pbem" if shutil.which("pbem") else shlex.quote(sys.argv[0])
    return f"""\
The sandbox is running. No mail leaves this machine. Add this account to a mail program:

  Address  {PLAYER}
  IMAP     {HOST}, port {servers.imap_port}, no encryption, user {USER}, password {servers.password}
  SMTP     {HOST}, port {servers.smtp_port}, no encryption, no login

Or, in another terminal: mutt -F {shlex.quote(str(home / _MUTTRC))}

Then mail the word `tutorial` to {REFEREE}, or start a game from another terminal:

  {program} -c {config} game new first --scenario ID --nato {PLAYER} --pact bot

To play both sides, seat {FRIEND} too; that mail comes to the folder `friend`.
Ctrl-C stops the sandbox. Its games and mail are kept in {home}.
"""
