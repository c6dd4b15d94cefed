"""A computer player that knows the game only by its mail, and replies as a mail program does."""

import random
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import format_datetime
from threading import Event

from engine.briefing import Briefing
from engine.scenario import Scenario
from engine.serialization import from_json
from pbem.bot.players import PLAYERS
from pbem.mail.compose import new_message_id, wire_bytes
from pbem.mail.transport.interfaces import Arrival, Mailbox, MemoryKeeper, Sender


@dataclass
class Correspondent(MemoryKeeper):
    """A computer player with a mailbox of its own."""

    address: str
    scenario: Scenario
    chance: random.Random
    mailbox: Mailbox
    sender: Sender
    latest: Briefing | None = None

    def __post_init__(self) -> None:
        super().__init__()

    @property
    def finished(self) -> bool:
        return self.latest is not None and self.latest.view.awaited is None

    def play(self, stop: Event) -> None:
        """Answer the referee until the game is over."""
        with closing(self.mailbox), closing(self.sender):
            self.mailbox.fetch(self)
            while not self.finished and not stop.is_set():
                self.mailbox.wait(stop)
                self.mailbox.fetch(self)

    def keep(self, arrival: Arrival) -> None:
        super().keep(arrival)
        mail = parse(arrival.raw)
        if orders := self.orders_for(mail):
            self.sender.send(mail["Reply-To"], reply(mail, self.address, orders))

    def orders_for(self, mail: EmailMessage) -> str | None:
        if mail["X-Pbem-Verdict"] == "proposed":
            return "confirm"
        briefing = attached_briefing(mail, self.scenario)
        if briefing is None:  # A refusal.
            return "auto"
        self.latest = briefing
        return PLAYERS["bot"](briefing, self.chance) if briefing.question else None


def parse(raw: bytes) -> EmailMessage:
    return message_from_bytes(raw, policy=policy.default)


def attached_briefing(mail: EmailMessage, scenario: Scenario) -> Briefing | None:
    for part in mail.iter_attachments():
        if part.get_filename() == "view.json":
            return from_json(Briefing, part.get_content().decode(), scenario)
    return None


def plain_text(mail: EmailMessage) -> str:
    body = mail.get_body(("plain",))
    return str(body.get_content()).replace("\r\n", "\n") if body else ""


def reply(mail: EmailMessage, address: str, words: str) -> bytes:
    """Make a reply that has `words` above a quote of the whole mail."""
    answer = EmailMessage()
    answer["From"] = address
    answer["To"] = mail["Reply-To"]
    answer["Subject"] = f"Re: {mail['Subject']}"
    answer["Date"] = format_datetime(datetime.now(UTC))
    answer["Message-ID"] = new_message_id(address)
    answer["In-Reply-To"] = mail["Message-ID"]
    answer["References"] = f"{mail.get('References', '')} {mail['Message-ID']}".strip()
    quote = "\n".join(f"> {line}".rstrip() for line in plain_text(mail).splitlines())
    attribution = f"On {mail['Date']}, {mail['From']} wrote:"
    answer.set_content(f"{words.strip()}\n\n{attribution}\n{quote}\n", cte="quoted-printable")
    return wire_bytes(answer)
