"""An IMAP server on loopback that a test can give the quirks and faults of real providers."""

import re
import socketserver
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email import message_from_bytes
from threading import Thread

from pydantic import SecretStr

from pbem.mail.transport.settings import Imap

HANG_UP = object()


@dataclass
class Stored:
    raw: bytes
    time: datetime
    flags: set = field(default_factory=set)


@dataclass
class Box:
    mails: dict = field(default_factory=dict)
    last_uid: int = 0


class ScriptedImap(socketserver.ThreadingTCPServer):
    """`faults` maps a pattern of "FOLDER COMMAND" to HANG_UP, or to the lines to answer with.

    In those, TAG stands for the command's tag. `omits` may hold UIDNEXT, RFC822.SIZE, INTERNALDATE
    and SEARCH (the line, when nothing is found). A search matches whole words only, as Gmail's.
    """

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Session)
        self.boxes = {name: Box() for name in ("INBOX", "Junk", "Sent")}
        self.faults, self.omits, self.commands = {}, set(), []
        self.before_idling, self.while_idling = [], []
        self.added = 0

    def settings(self, **changes):
        where = {"host": "127.0.0.1", "port": self.server_address[1], "security": "none"}
        return Imap(**where, user="judge", password=SecretStr("secret"), **changes)

    def add(self, raw, folder="INBOX", step=1, hours_ago=2):
        """Each mail arrives a second after the one before."""
        box, self.added = self.boxes[folder], self.added + 1
        box.last_uid += step
        time = datetime.now(UTC) - timedelta(hours=hours_ago, seconds=100 - self.added)
        box.mails[box.last_uid] = Stored(raw, time)
        return box.last_uid

    def remove(self, *uids):
        for uid in uids:
            del self.boxes["INBOX"].mails[uid]

    def left(self, folder="INBOX"):
        return [mail.raw for mail in self.boxes[folder].mails.values()]

    def snapshot(self):
        return deepcopy(self.boxes)


class _Session(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True
    folder = ""

    def handle(self):
        self.say("* OK ready")
        for line in self.rfile:
            tag, _, command = line.decode().strip().partition(" ")
            verb, _, rest = command.removeprefix("UID ").partition(" ")
            if verb == "SELECT":
                self.folder = rest.strip('"')
            said = f"{self.folder} {command}"
            self.server.commands.append(said)
            faults = self.server.faults.items()
            fault = next((answer for pattern, answer in faults if re.search(pattern, said)), None)
            if fault is HANG_UP:
                return
            if fault:
                self.say(*(each.replace("TAG", tag) for each in fault))
            elif getattr(self, verb.lower(), lambda _: None)(rest) is HANG_UP:
                return
            else:
                self.say(f"{tag} OK done")

    @property
    def mails(self):
        return self.server.boxes[self.folder].mails

    def say(self, *lines):
        self.wfile.write("".join(f"{line}\r\n" for line in lines).encode("latin-1"))

    def capability(self, _):
        self.say("* CAPABILITY IMAP4rev1 IDLE UIDPLUS")

    def list(self, _):
        self.say('* LIST () "/" INBOX', r'* LIST (\Junk) "/" Junk', r'* LIST (\Sent) "/" Sent')

    def select(self, _):
        self.say(f"* {len(self.mails)} EXISTS", "* OK [UIDVALIDITY 7] x")
        if "UIDNEXT" not in self.server.omits:
            self.say(f"* OK [UIDNEXT {self.server.boxes[self.folder].last_uid + 1}] x")

    def search(self, criteria):
        uids = sorted(self.mails)
        if span := re.search(r"UID (\d+)(:\*)?", criteria):
            first = int(span[1])
            uids = [u for u in uids if u == first or (span[2] and (u > first or u == uids[-1]))]
        if word := re.search(r"(?:HEADER \S+|SUBJECT) (\S+)", criteria):
            uids = [u for u in uids if word[1].encode() in self.mails[u].raw.split()]
        if uids or "SEARCH" not in self.server.omits:
            self.say(" ".join(["* SEARCH", *map(str, uids)]))

    def fetch(self, asked):
        for uid in self.named(asked):
            mail = self.mails[uid]
            facts = {
                "FLAGS": f"({' '.join(mail.flags)})",
                "RFC822.SIZE": len(mail.raw),
                "INTERNALDATE": f'"{mail.time:%d-%b-%Y %H:%M:%S} +0000"',
            }
            given = [key for key in facts if key in asked and key not in self.server.omits]
            parts = [f"UID {uid}", *(f"{key} {facts[key]}" for key in given)]
            if body := re.search(r"BODY\.PEEK\[(.*?(?:\((.*)\))?)\](?:<0\.(\d+)>)?", asked):
                data = mail.raw.decode("latin-1")
                if name := body[2]:
                    values = message_from_bytes(mail.raw).get_all(name, [])
                    data = "".join(f"{name}: {value}\r\n" for value in values) + "\r\n"
                data = data[: body[3] and int(body[3])]
                parts.append(f"BODY[{body[1]}] {{{len(data)}}}\r\n{data}")
            self.say(f"* {sorted(self.mails).index(uid) + 1} FETCH ({' '.join(parts)})")

    def store(self, asked):
        for uid in self.named(asked):
            self.mails[uid].flags |= set(re.findall(r"\\\w+", asked))

    def expunge(self, asked):
        for uid in self.named(asked):
            if r"\Deleted" in self.mails[uid].flags:
                del self.mails[uid]

    def idle(self, _):
        self.say(*self.server.before_idling, "+ idling", *self.server.while_idling)
        return HANG_UP if self.server.while_idling or not self.rfile.readline() else None

    def named(self, asked):
        return [uid for uid in map(int, asked.split()[0].split(",")) if uid in self.mails]


@contextmanager
def scripted_imap():
    with ScriptedImap() as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
