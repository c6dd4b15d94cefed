"""What followed from a step, and its packing into the archive's two series."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Self

from engine.game import Game
from engine.record import Record
from pbem.archive.deltas import Packer, Unpacker
from pbem.archive.format import Happening, Json, Played, Roll, Step
from pbem.archive.positions import plain, position_of, truth_of


@dataclass(frozen=True)
class Outcome:
    """All that followed from one step, as in `Played` but with every value whole."""

    answers: tuple[Json, ...]
    rolls: tuple[Roll, ...]
    events: tuple[Happening, ...]
    snapshots: tuple[Json, ...]
    position: Json

    @classmethod
    def of(cls, record: Record, game: Game) -> Self:
        """The outcome of the step that the game has just taken."""
        return cls(
            tuple(map(plain, record.answers)),
            tuple(Roll(**plain(roll)) for roll in record.rolls),
            tuple(Happening(**plain(event)) for event in record.events),
            tuple(map(plain, record.snapshots)),
            plain(position_of(truth_of(game))),
        )

    @property
    def tracks(self) -> Json:
        """The turn, the phase and the other open counts."""
        return tracks_of(self.position)


def tracks_of(position: Json) -> Json:
    full, seen = position.get("full"), position.get("nato") or position["pact"]
    tracks: Json = (full["state"] if full else seen["view"])["tracks"]
    return tracks


class Packing:
    """Packs a game's outcomes, which it must be given in order."""

    def __init__(self) -> None:
        self._snapshots, self._positions = Packer(), Packer()

    def fields(self, outcome: Outcome) -> dict[str, Any]:
        """Pack the next outcome as the fields of a `Played`."""
        return {
            "answers": outcome.answers,
            "rolls": outcome.rolls,
            "events": outcome.events,
            "snapshots": tuple(
                self._snapshots.pack(each, each["state"]["tracks"]["turn"])
                for each in outcome.snapshots
            ),
            "position": self._positions.pack(outcome.position, outcome.tracks["turn"]),
        }


def unpacked(steps: Iterable[Step]) -> Iterator[tuple[Step, Outcome | None]]:
    """Each step, with its outcome if the engine took it. Raises ValueError."""
    snapshots, positions = Unpacker(), Unpacker()
    for step in steps:
        if isinstance(step, Played):
            states = tuple(map(snapshots.unpack, step.snapshots))
            position = positions.unpack(step.position)
            yield step, Outcome(step.answers, step.rolls, step.events, states, position)
        else:
            yield step, None


def packed(steps: Iterable[tuple[Step, Outcome | None]]) -> tuple[Step, ...]:
    """The reverse of `unpacked`. Each outcome replaces whatever its step held."""
    packing = Packing()
    return tuple(
        step.model_copy(update=packing.fields(outcome)) if outcome else step
        for step, outcome in steps
    )
