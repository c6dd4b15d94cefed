"""The checks that send a mail and wait for it, or a reply to it, to come back."""

import secrets
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

from jinja2 import TemplateError

from engine.dice import commitment
from engine.game import Game
from pbem.catalog import Catalog
from pbem.config import Config
from pbem.doctor.findings import Finding
from pbem.doctor.mail_watch import Found, MailWatch
from pbem.language.reader import normalised_orders
from pbem.mail.addresses import PROBE_SUBJECT, Tag, new_token
from pbem.mail.compose import Heading, Rendered, compose, new_message_id
from pbem.mail.reading.authenticity import Authenticity, authenticity, checked_by
from pbem.mail.reading.automatic_mail import Kind
from pbem.mail.reading.edited_quotes import quotable
from pbem.mail.reading.incoming import Incoming, read_mail
from pbem.mail.reading.own_text import Known
from pbem.mail.reading.quote_headings import Marks
from pbem.mail.transport.interfaces import Deferred, Sender, Undeliverable
from pbem.maps.painter import Painter
from pbem.reports.letters import Letter, Report
from pbem.reports.render import Renderer

_ORDER = "status"
_PATIENCE_WITH_PEOPLE = 10
"""How many times longer a person's reply is awaited than a server's delivery."""
_NO_PLUS = "set plus_addresses = false, and tokens will travel in the subject"
_SEED_BYTES = 32


class _Lost(Exception):
    """A mail did not come back. The text says what became of it."""


@dataclass(frozen=True)
class RoundTrips:
    """Sends the test mails, and judges what comes back."""

    config: Config
    sender: Sender
    watch: MailWatch
    seconds: float
    tell: Callable[[str], None]

    def all(self, to: str | None) -> Iterator[Finding]:
        try:
            sent, found = self._to_self(self.config.address)
        except _Lost as lost:
            cure = "check that `address` is this mailbox's, imap.folder, and its filters"
            yield Finding("delivery", "failed", f"a mail to the referee {lost}; {cure}")
            return
        yield self._delivery(found)
        yield self._plus_addresses()
        # A provider may treat mail that leaves it otherwise than mail that stays.
        answered = (yield from self._report(to)) if to else None
        if answered and answered[1].in_reply_to:
            yield _message_id(answered[0], answered[1].in_reply_to, f"mail to {to}")
        else:
            yield _message_id(sent, found.mail.message_id, "mail to the referee")

    def _delivery(self, found: Found) -> Finding:
        if (folder := found.position.folder) != self.config.imap.folder:
            detail = f"the referee's own mail went to {folder}, and so may its reports"
            return Finding("delivery", "warning", f"{detail}; set up SPF and DKIM for the domain")
        if troubles := "; ".join(f"{name}: {why}" for name, why in self.watch.troubles.items()):
            detail = f"orders that are taken for junk will wait, as it cannot be read ({troubles})"
            return Finding("delivery", "warning", f"{detail}; ask the provider to repair it")
        return Finding("delivery", "ok", "a mail to the referee arrived")

    def _plus_addresses(self) -> Finding:
        if not self.config.plus_addresses:
            return Finding("plus_addresses", "skipped", "tokens travel in the subject")
        tag = Tag(new_token(), 1)
        try:
            if tag not in self._to_self(tag.in_address(self.config.address))[1].mail.tags:
                raise _Lost("arrived without its token")
        except _Lost as lost:
            detail = f"a mail to a plus address {lost}; {_NO_PLUS}"
            return Finding("plus_addresses", "failed", detail)
        return Finding("plus_addresses", "ok", "a mail to a plus address arrived with its token")

    def _report(self, to: str) -> Generator[Finding, None, tuple[str, Incoming] | None]:
        """Send a real report and check the reply. Returns its Message-ID, and the reply."""
        config, name, tag = self.config, _new_name(), Tag(new_token(), 1)
        reply_to = tag.in_address(config.address) if config.plus_addresses else config.address
        renderer = Renderer(Painter(config.cache_dir), config.template_dirs)
        try:
            in_subject = None if config.plus_addresses else tag.in_subject()
            content = sample_report(renderer, name, reply_to, in_subject)
            sent = self._send(to, reply_to, content)
            self.tell(f'A report is on its way to {to}. Reply to it with the line "{_ORDER}".')
            found = self._await(
                (sent, name, tag.token),
                lambda mail: (
                    mail.kind is Kind.ORDERS and (name in mail.subject or tag in mail.tags)
                ),
                self.seconds * _PATIENCE_WITH_PEOPLE,
            )
        except TemplateError as error:
            yield Finding("reply", "failed", f"a template is faulty ({error}); check template_dirs")
        except _Lost as lost:
            cure = "check the address, look in its junk folder, and set up SPF and DKIM"
            yield Finding("reply", "failed", f"the report to {to}, or its reply, {lost}; {cure}")
        else:
            marks = Marks((config.address,), config.name, found.mail.subject)
            known = Known(marks, is_player=True, sent={sent: quotable(content)})
            reply = read_mail(found.raw, recall=lambda _: known)
            yield _understood(reply, to, tag)
            yield _authenticated(reply, config.imap.trusted_server)
            return sent, reply
        return None

    def _to_self(self, recipient: str) -> tuple[str, Found]:
        """Mail the referee itself. Returns the Message-ID, and the mail as it came back."""
        name, words = _new_name(), "The referee is trying its mailbox."
        sent = self._send(recipient, self.config.address, Rendered(name, words, words))
        return sent, self._await((sent, name), lambda mail: name in mail.subject, self.seconds)

    def _send(self, recipient: str, reply_to: str, content: Rendered) -> str:
        heading = Heading(
            sender=self.config.address,
            sender_name=self.config.name,
            recipient=recipient,
            reply_to=reply_to,
            date=datetime.now(UTC),
            message_id=new_message_id(self.config.address),
            references=(),
            is_answer=False,
        )
        try:
            self.sender.send(recipient, compose(heading, content))
        except (Deferred, Undeliverable) as error:
            raise _Lost(f"was refused ({error})") from None
        return heading.message_id

    def _await(
        self, signs: tuple[str, ...], wanted: Callable[[Incoming], bool], seconds: float
    ) -> Found:
        """Wait for the wanted mail. A failure notice that repeats any of `signs` ends the wait."""

        def ends_the_wait(found: Found) -> bool:
            if bounce := found.mail.bounce:
                return bounce.failed and any(sign.encode() in found.raw for sign in signs)
            return wanted(found.mail)

        found = self.watch.take(ends_the_wait, seconds)
        if found is None:
            raise _Lost(f"did not arrive in {seconds:g} seconds")
        if found.mail.bounce:
            raise _Lost(f"bounced {found.mail.bounce.status}".strip())
        return found


def _new_name() -> str:
    return f"{PROBE_SUBJECT} {secrets.token_hex(4)}"


def _message_id(given: str, arrived: str | None, which: str) -> Finding:
    if arrived == given:
        return Finding("message_id", "ok", f"the provider keeps the Message-ID of {which}")
    detail = f"the provider replaces the Message-ID of {which}; the referee does not depend on it"
    return Finding("message_id", "ok", detail)


def _understood(reply: Incoming, to: str, tag: Tag) -> Finding:
    orders = normalised_orders(reply.text)
    if not any(each.token == tag.token for each in reply.tags):
        fault = "it has no token; use Reply, and leave the address and the subject as they are"
    elif reply.sender != to:
        fault = f"it came from {reply.sender}; a seat must have the address that replies come from"
    elif doubt := reply.doubt:
        fault = f"nothing would run ({doubt.kind}); see docs/reference/reading-mail.md"
    elif orders != [_ORDER]:
        fault = f'it reads as {orders or "no orders"}; write only "{_ORDER}", above the quote'
    else:
        return Finding("reply", "ok", f"the reply from {to} was understood")
    return Finding("reply", "failed", f"a reply came, but {fault}")


def _authenticated(reply: Incoming, trusted: str) -> Finding:
    server, verdict = checked_by(reply), authenticity(reply, trusted)
    if verdict is Authenticity.PASSED:
        return Finding("authentication", "ok", f"{server} vouched for the sender")
    if verdict is Authenticity.FAILED:
        detail = f"{server} took the reply for forged, so it would be refused"
        return Finding("authentication", "failed", f"{detail}; check the sender's SPF and DKIM")
    if not server:
        detail = "the provider gave no Authentication-Results; leave imap.trusted_server empty"
    elif trusted:
        detail = (
            f"{server} gave no verdict that counts; check imap.trusted_server against that name"
        )
    else:
        detail = f'if {server} is your provider, you may set imap.trusted_server = "{server}"'
    return Finding("authentication", "warning" if trusted else "skipped", detail)


def sample_report(
    renderer: Renderer, name: str, reply_to: str, subject_tag: str | None
) -> Rendered:
    """Render a real first report, of a game that is stored nowhere."""
    catalog, seed = Catalog(), secrets.token_bytes(_SEED_BYTES)
    game = Game.start(catalog.scenario(catalog.ids()[0]), seed)
    assert game.awaited is not None
    report = Report(
        briefing=game.briefing(game.awaited),
        first=True,
        whole_map=True,
        seed_hash=commitment(seed),
        seed=None,
        guessable=False,
        echo=None,
        against_computer=False,
    )
    return renderer.render(Letter(name, reply_to, subject_tag, report))
