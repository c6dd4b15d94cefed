"""Pages to leaf through the demo's mails in a browser, and the replay of its game."""

from dataclasses import dataclass
from email.message import EmailMessage
from pathlib import Path

from engine.forces import Side
from engine.phrases import SIDE_LABEL
from pbem.archive.format import Archive, GameArchive
from pbem.archive.writer import archive_bytes
from pbem.demo.correspondent import parse
from pbem.mail.reading.incoming import read_mail
from pbem.templating import environment
from pbem.web.replay.build import build_site


@dataclass(frozen=True)
class ShownMail:
    """One mail as the index shows it. Its paths are relative to the index."""

    sender: str
    recipient: str
    subject: str
    source: str
    page: str | None
    """The path of the HTML part, which only the referee's mails have."""
    orders: str
    """A player's words, without his quote."""
    attachments: dict[str, str]


def write_replay(out: Path, game: GameArchive) -> Path:
    """Leave the game's archive and its site in `out`, and return the game's page."""
    archive = Archive((game,))
    (out / f"{game.header.name}.zip").write_bytes(archive_bytes(archive))
    built = build_site([archive], out / "replay", show_secrets=True)
    return built.replay(built.games[0])


def write_pages(out: Path, title: str, result: str, replay: Path) -> Path:
    """Unpack out/mail/*.eml into out/pages/, and return the index to them."""
    (out / "pages").mkdir(exist_ok=True)
    for stale in (out / "pages").glob("[0-9][0-9][0-9][0-9]-to-*"):
        stale.unlink()
    leaves = [_unpack(out, path) for path in sorted((out / "mail").glob("*.eml"))]
    template = environment(trim=False).get_template("demo/index.html")
    index = out / "index.html"
    link = replay.relative_to(out).as_posix()
    html = template.render(title=title, result=result, leaves=leaves, replay=link)
    index.write_text(html, encoding="utf-8")
    return index


def _unpack(out: Path, path: Path) -> ShownMail:
    raw = path.read_bytes()
    mail, stem = parse(raw), f"pages/{path.stem}"
    page = _write_html(out, stem, mail)
    return ShownMail(
        sender=_role(mail["From"].addresses[0].username),
        recipient=_role(mail["To"].addresses[0].username),
        subject=mail["Subject"],
        source=f"mail/{path.name}",
        page=page,
        orders="" if page else read_mail(raw).text,
        attachments={
            str(part.get_filename()): _write_part(out, stem, part)
            for part in mail.iter_attachments()
        },
    )


def _write_html(out: Path, stem: str, mail: EmailMessage) -> str | None:
    body = mail.get_body(("html",))
    if body is None:
        return None
    html = body.get_content()
    for part in mail.walk():
        if content_id := part["Content-ID"]:
            name = Path(_write_part(out, stem, part)).name
            html = html.replace(f"cid:{content_id.strip('<>')}", name)
    # The byte-order mark stands in for the mail's charset header.
    (out / f"{stem}.html").write_text(html, encoding="utf-8-sig")
    return f"{stem}.html"


def _write_part(out: Path, stem: str, part: EmailMessage) -> str:
    name = f"{stem}-{part.get_filename()}"
    (out / name).write_bytes(part.get_content())
    return name


def _role(local_part: str) -> str:
    return SIDE_LABEL[Side(local_part)] if local_part in SIDE_LABEL else "Referee"
