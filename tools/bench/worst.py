"""The mails that cost the referee most, of those that are inside the published limits."""

from collections.abc import Callable
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

from pbem.language.reader import LONGEST_LINE, MOST_CHARACTERS, MOST_LINES

SCENARIO = "31.6"
"""The largest."""
PLAN = "plan all march"
"""The Pact's first mail. NATO is then to set up, and sends the worst mail."""
_ACTIVE = "place rest\nend\nnext activation\nactivate 35\n"
_FAR = ("2810", "6828")
_SPOTS = [f"{row}{column}" for row in range(30, 60) for column in range(12, 30)]
_GROUND = ("35-1", "35-3", "35-4", "35-7", "35-a1", "35-hq", "1/3-1", "1/3-5", "2/3-1", "3m-hq")
QUERIES = "\n".join([*(f"reach {id_}" for id_ in _GROUND[:9]), "map", "status", "pad", "resend"])


class Worst(NamedTuple):
    opening: str
    line: Callable[[int], str]
    """The line with this number."""
    pact: str = PLAN
    """What the Pact has sent before."""

    def text(self, lines=MOST_LINES):
        """With this many lines after its opening, or as many as the limits allow."""
        text = self.opening
        for number in range(min(lines, MOST_LINES - text.count("\n"))):
            line = self.line(number)
            assert len(line) <= LONGEST_LINE
            if len(text) + len(line) >= MOST_CHARACTERS:
                break
            text += line + "\n"
        return text


def _many(words, count):
    return " ".join(islice(cycle(words), count))


def _spot(number):
    return _SPOTS[number * 37 % len(_SPOTS)]


def _prose(number, words):
    chance = Random(number)
    return " ".join("".join(chance.choices("aeinrstlo", k=7)) for _ in range(words))


def _zigzag(number):
    """A route that is nearly legal, so that much of the map is searched from each hex of it."""
    return f"march 35 toward {_spot(number)} via 3529 3331 3529 {_spot(number + 1)}"


def _reshuffle(number, one="35-1", spare="35-2"):
    return f"merge {spare} into {one}" if number % 2 else f"split {one} into {spare} steps 1"


def _standing(number):
    return f"standing redeploy all toward {_spot(number)} via {_spot(number + 1)}"


SEALED = "\n".join(
    [
        f"{PLAN}\nstanding pass",
        *map(_standing, range(99)),
        "next setup\nstrike none\nnext activation\nactivate 39g\nstop never",
        "march 112-1 toward 3020",
        *(_reshuffle(number, "112-1", "112-2") for number in range(700)),
        "end",
    ]
)
"""The Pact's worst: it is accepted, and runs in NATO's mail."""

WORST = {
    "long via": Worst(_ACTIVE, lambda _: f"march 35-1 to 4120 via {_many(_FAR, 390)}"),
    "fewer long via": Worst(
        _ACTIVE, lambda n: f"march 35-1 to {_spot(n)} via {_many(_FAR, 390)}" * (n < 24) or "#"
    ),
    "many routes": Worst(_ACTIVE, _zigzag),
    "far goals": Worst(_ACTIVE, lambda n: f"march 35-1 to {_spot(n)} via 6828"),
    "drop-offs": Worst(
        _ACTIVE,
        lambda n: (
            "march 35 to 4120 "
            + " ".join(f"dropoff 35-1 at {_spot(n + at)}" for at in range(90 * (n < 50)))
        ),
    ),
    "many names": Worst(_ACTIVE, lambda n: f"march {_many(['35'], 9)} to {_spot(n)}"),
    "long names": Worst(
        _ACTIVE, lambda n: f"march {_many(['35', '1/3'], 400)} toward 4120" * (n < 20) or "#"
    ),
    "wide goals": Worst(_ACTIVE, lambda n: f"march 35-1 within {n % 9} of {_spot(n)} via 6828"),
    "placing": Worst("", lambda n: f"place {_many(_GROUND[:2], 8)} near {_spot(n)} steps 9"),
    "splits": Worst(_ACTIVE, _reshuffle),
    "check": Worst(f"check\n{QUERIES}\n{_ACTIVE}", lambda n: _reshuffle(n) if n < 200 else "#"),
    "riders": Worst(_ACTIVE + "hasty with 35-1\n", lambda n: f"move 35-1 to {_spot(n)}"),
    "standing": Worst(
        "",
        lambda n: (
            f"standing redeploy all toward {_spot(n)} if {_many(['steps < 9'], 90)}"
            if n < 100
            else "#"
        ),
    ),
    "slips": Worst("", lambda n: f"marhc {_many(['35-1', 'twoard', 'then', _spot(n)], 38)}"),
    "prose": Worst("", lambda n: _prose(n, 24)),
    "near names": Worst("", lambda n: _many([f"3{n % 9}x-{n}", "with", "march", "x"], 40)),
    "short words": Worst("", lambda _: f"kill {_many(['35'], 660)}"),
    "queries": Worst(f"place rest\nend\n{QUERIES}\n", lambda n: _prose(n, 3)),
    "both sides": Worst(
        "\n".join(["standing pass", *map(_standing, range(99)), _ACTIVE, "stop never\n"]),
        lambda n: _reshuffle(n) if n < 800 else "end" if n == 800 else _prose(n, 100),
        SEALED,
    ),
    "all at once": Worst(
        "\n".join([QUERIES, "standing pass", *map(_standing, range(99)), _ACTIVE, "stop never\n"]),
        lambda n: _reshuffle(n) if n < 200 else "end" if n == 200 else _prose(n, 24),
        SEALED,
    ),
}
