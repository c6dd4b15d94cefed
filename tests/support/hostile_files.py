"""The worst files that we can build, beyond the published limits and just inside them.

Each maker takes a folder and a sound archive, and returns the path of its file.
"""

import json
import random
import sqlite3
from contextlib import closing
from importlib.resources import files
from zipfile import ZipFile, ZipInfo

from pbem.archive.reader import read_archive
from pbem.store.database import Database
from tests.pbem.archive.editing import edited, members, rezip

STEPS = "games/sample/steps.jsonl"
CHAT = '{"kind":"chat","at":"2026-03-01T00:00:00Z","role":"nato"%s}\n'
PLAYED = (
    '{"kind":"correction","at":"2026-03-01T00:00:00Z","rules_version":1,"position":%s,'
    '"events":[%s]}\n'
)


def noise(size):
    """Text that does not shrink, which buys an archive larger allowances."""
    return random.Random(size).randbytes(size).hex()


def replacing(name, text):
    def make(folder, sound):
        changed = {name: text(), "padding": noise(600_000)}
        return rezip(folder / "bad.zip", members(sound) | changed)

    return make


def after_the_start(lines, padding=0):
    def make(folder, sound):
        found = members(sound)
        start = found[STEPS].decode().partition("\n")[0]
        pad = CHAT % f',"text":"{noise(padding)}"' if padding else ""
        changed = {STEPS: f"{start}\n{pad}{lines()}", "padding": noise(600_000 - padding)}
        return rezip(folder / "bad.zip", found | changed)

    return make


def changing(*changes):
    listed = [{"op": "add", "path": path, "value": value} for path, value in changes]
    return PLAYED % (json.dumps({"changes": listed}, separators=(",", ":")), "")


def many_members(count, extra=b""):
    def make(folder, sound):
        with ZipFile(rezip(folder / "bad.zip", members(sound)), "a") as zip_:
            for number in range(count):
                member = ZipInfo(f"{number:x}")
                member.extra = extra
                zip_.writestr(member, "")
        return folder / "bad.zip"

    return make


def many_games(folder, sound):
    names = [f"g{number}" for number in range(9000)]
    return edited(sound, folder / "bad.zip", "archive.json", lambda it: it.update(games=names))


def with_move(change, times=1):
    """The first move that the archive records, changed, and then repeated."""

    def edit(steps):
        moves = ((s, e) for s in steps for e in s.get("events", ()) if e["full"]["kind"] == "moved")
        step, event = next(moves)
        step["events"] += [{who: copy and copy | change for who, copy in event.items()}] * times

    return lambda folder, sound: edited(sound, folder / "bad.zip", "steps.jsonl", edit)


def endless_answers(folder, sound, padding=0):
    """One step in which a counter is placed over and over, each time legally."""
    answers = [answer for step in read_archive(sound).games[0].steps for answer in _answers(step)]
    last = next(n for n, each in enumerate(answers) if each["answer"]["kind"] == "placement")
    start = json.loads(members(sound)[STEPS].decode().partition("\n")[0])
    orders = {"kind": "orders", "at": "2026-03-01T00:00:00Z", "rules_version": 2, "side": "nato"}
    repeated = answers[len(start["answers"]) : last] + [answers[last]] * 6000
    orders |= {"answers": repeated, "position": {}}
    return after_the_start(lambda: json.dumps(orders), padding)(folder, sound)


def _answers(step):
    return getattr(step, "answers", ())


ARCHIVES = {
    "zip bomb": (replacing(STEPS, lambda: bytes(70_000_000)), "limit is 30,000,000"),
    "wide JSON": (
        replacing("games/sample/saved.json", lambda: '{"a":[' + "[]," * 600_000 + "[]]}"),
        "limit is 100,000",
    ),
    "long JSON": (replacing("games/sample/saved.json", lambda: " " * 2_000_001), "is 2,000,000"),
    "deep JSON": (replacing("archive.json", lambda: '{"a":' + "[" * 90_000), "recursion limit"),
    "long number": (replacing("archive.json", lambda: '{"a":%s}' % ("9" * 10**6)), "out of range"),
    "many members": (many_members(10_000), "limit is 10,000"),
    "long directory": (many_members(40, b"\xff\xff\0\0" * 16_000), "limit is 2,000,000"),
    "many games": (many_games, "9,000 games"),
    "many steps": (after_the_start(lambda: CHAT % "" * 10_000), "limit is 10,000"),
    "many objects": (
        after_the_start(lambda: PLAYED % ("{}", "{}," * 49_000 + "{}") * 9, 500_000),
        "limit is 400,000",
    ),
    "many values": (
        after_the_start(lambda: changing(("/a", [[]] * 45_000)) * 20),
        "JSON keys and values",
    ),
    "many faults": (after_the_start(lambda: PLAYED % ("{}", "0," * 99_000 + "0")), "events.0"),
    "a position that grows": (
        after_the_start(lambda: "".join(changing((f"/{n}", "x" * 200_000)) for n in range(9))),
        "limit is 500,000",
    ),
    "a position that is repeated": (
        after_the_start(lambda: changing(("/a", [0.1] * 40_000)) + changing() * 9000, 500_000),
        "bytes of positions",
    ),
    "changes that copy": (
        after_the_start(lambda: changing(("/a", [0] * 40_000)) + changing(*[("/a/0", 0)] * 9000)),
        "limit is 15,000,000",
    ),
    "deep TOML": (replacing("games/sample/map.toml", lambda: "a=" + "[\n" * 5000), "limit is 32"),
}
"""With words of the refusal, by `verify`, `import` and `site` alike."""

REPLAYS = {
    "a leap": (with_move({"start": 1001, "path": [6928]}), "leaps"),
    "a move off the map": (with_move({"start": 10**9}), "off the map"),
    "a long march": (with_move({"start": 3010, "path": [3011, 3010] * 5000}, 3), "limit is"),
}
"""What `site` alone would be slow over, as it runs no rule."""


def packaged(name):
    return files("pbem").joinpath("scenarios", name).read_text(encoding="utf-8")


def toml(text):
    def make(folder, _=None):
        (folder / "20.1.toml").write_text(text(), encoding="utf-8")
        return folder / "20.1.toml"

    return make


def with_zones(lines):
    return toml(lambda: packaged("20.1.toml") + "\n".join(lines))


TOML = {
    "large": (toml(lambda: "#\n" * 200_000), "limit is 250,000 bytes"),
    "deep lists": (toml(lambda: "q = " + "[\n" * 5000 + "]\n" * 5000), "limit is 32"),
    "deep tables": (toml(lambda: "q = " + "{a=" * 40 + "1" + "}" * 40), "limit is 32"),
    "deep keys": (toml(lambda: "a." * 2000 + "a = 1"), "50 dots"),
    "many deep keys": (
        toml(lambda: f"[{'a.' * 50}a]\n" + "".join(f"{n}{'.a' * 50}=1\n" for n in range(2300))),
        "limit is",
    ),
    "wide": (toml(lambda: "q = [" + "0,\n" * 80_000 + "]"), "limit is 10,000"),
    "long line": (toml(lambda: "#" + "\u0301\u0316" * 60_000), "5,000 characters"),
    "accents": (toml(lambda: ("#" + "\u0301" * 2499 + "\u0316" * 2499 + "\n") * 24 + "?"), "TOML"),
    "long number": (toml(lambda: "q = " + "9" * 4900), "18 digits"),
    "long hexadecimal": (toml(lambda: "format = 0x" + "f" * 4900), "18 digits"),
    "open quotes": (toml(lambda: ("\u201cx" * 2400 + "\n") * 24), "TOML"),
    "open long quotes": (toml(lambda: '\\"""\n' * 49_000), "TOML"),
}
"""Refused as a scenario, a map, forces or a config."""

SCENARIOS = {
    "many zones": (with_zones(f"[zones.z{n}]" for n in range(600)), "limit is 500"),
    "many searches": (
        with_zones(f"[zones.z{n}]\nwithin = 999\nof.hexes = [3010]" for n in range(70)),
        "limit is 60",
    ),
    "a chain of zones": (
        with_zones(f'[zones.z{n}]\nall_of = ["z{n + 1}"]' for n in range(400)),
        "limit is 40",
    ),
    "a huge count": (
        with_zones(['[[support]]\nside = "pact"\nturn = 2\npositions = 1000000000']),
        "9999 or less",
    ),
}


def backup(statement):
    def make(folder, _=None):
        Database(folder / "bad.db").close()
        with closing(sqlite3.connect(folder / "bad.db")) as connection:
            connection.executescript(statement)
        return folder / "bad.db"

    return make


ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n"
BACKUPS = {
    "an endless view": backup(f"DROP TABLE seat; CREATE VIEW seat AS {ENDLESS}"),
    "an endless trigger": backup(f"CREATE TRIGGER t AFTER DELETE ON pulse BEGIN {ENDLESS}; END"),
    "a computed column": backup("ALTER TABLE pulse ADD big AS (zeroblob(999999999))"),
    "a computed index": backup("CREATE INDEX big ON pulse (hex(zeroblob(400000000 + at)))"),
    "a check": backup("ALTER TABLE pulse ADD a CHECK (hex(zeroblob(400000000 + a)))"),
}
