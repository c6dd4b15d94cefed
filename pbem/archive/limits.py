"""How much an archive may hold. docs/reference/archives.md lists it.

The fixed limits bound the memory, since one game is read at a time. The allowances grow with a
game's packed size, so that a small file can never cause much work.
"""

from dataclasses import dataclass

from pbem.archive.errors import BadArchive

_MB = 1_000_000
TRUST = "if you trust whoever made it, add --trust"

MOST_BYTES = 200 * _MB
MOST_UNPACKED = 1000 * _MB
MOST_IN_A_MEMBER = 30 * _MB
MOST_MEMBERS = 10_000
LARGEST_DIRECTORY = 2 * _MB
"""The most bytes in the zip's list of its files."""
MOST_SHRINKAGE = 100
"""The highest ratio of compression. A real game's is about 20."""
LEAST_PER_GAME = 5_000
"""The least bytes of zip for each game after the first."""

LARGEST_JSON = 2 * _MB
"""The most bytes in one JSON file, or in one step."""
MOST_MARKS_IN_JSON = 100_000
LARGEST_POSITION = 500_000
"""The most bytes of JSON in a position, once its changes are applied."""
MOST_STEPS = 10_000
MOST_OBJECTS = 400_000


@dataclass(frozen=True)
class Packed:
    """How large a game was in its zip."""

    size: int
    """The compressed bytes of its steps."""
    games: int
    """How many games the zip holds."""


@dataclass(frozen=True)
class Allowance:
    """A limit on a game that grows with the packed size of its steps."""

    free: int
    """What even the smallest archive may have. Its games share it."""
    per_byte: int
    most: int

    def of(self, packed: Packed) -> int:
        return min(self.most, self.free // packed.games + self.per_byte * packed.size)


MARKS = Allowance(200_000, 8, 3_000_000)
UNFOLDED = Allowance(5 * _MB, 300, 150 * _MB)
"""The allowance of bytes for all positions and snapshots together."""
REPLAYING = Allowance(2_000_000, 20, 200_000_000)
"""The allowance for replaying a game's answers, in the units of `engine/work.py`."""
DRAWING = Allowance(10_000, 1, 500_000)
"""The allowance for each view of a replay, in the units of `drawing_work` in `web/replay/`."""


def marks(data: bytes) -> int:
    """Count the commas, colons and opening brackets: at least one for each JSON key and value."""
    return sum(map(data.count, b",:[{"))


def check(where: str, count: int, limit: int, what: str, cure: str = "") -> None:
    if count > limit:
        found = f"it has {count:,} {what}, and the limit is {limit:,}"
        raise BadArchive(f"{where} is too large: {found}{cure}")


def check_game(where: str, count: int, limit: int, what: str) -> None:
    """Check a limit that a real game could pass, and so offer --trust as the cure."""
    check(where, count, limit, what, f"; {TRUST}")
