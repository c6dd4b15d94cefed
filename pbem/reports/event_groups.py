"""A group of events that a report tells together, and what the templates need to know of it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby, takewhile
from typing import Literal, TypeVar

from engine import events as ev
from engine.decisions import FireKind
from engine.events import Event
from engine.hexes import Hex

FightResult = Literal["taken", "cleared", "held", "bridge", "struck"]
_E = TypeVar("_E", bound=Event)


def heads(event: Event) -> bool:
    """Whether the event is told as a heading."""
    if isinstance(event, ev.InitiativeWon):
        return event.phase != "mission"
    return isinstance(event, ev.TurnBegan | ev.Activated)


def suffered(events: Iterable[Event], hex_: Hex) -> bool:
    """Whether any of the events may have cost that hex its last step."""
    harm = (ev.LossesTaken, ev.Gassed, ev.MineAttack)
    return any(isinstance(event, harm) and event.hex == hex_ for event in events)


@dataclass
class EventGroup:
    """Events that are told as one item. The first is what the item is about."""

    events: list[Event] = field(default_factory=list)
    fight: int | None = None
    """The number of the fight in it, as on the picture."""
    resumed: bool = False
    """Whether the group begins with the rest of a move that was interrupted."""

    @property
    def heads(self) -> bool:
        """Whether the group is a heading, in which case it has one event."""
        return heads(self.events[0])

    @property
    def kinds(self) -> set[str]:
        return {event.kind for event in self.events}

    @property
    def runs(self) -> list[list[Event]]:
        """The events that need a sentence of their own, with neighbours of one kind together."""
        told = (event for event in self.events if not (self.fight and self._is_implied(event)))
        return [list(run) for _, run in groupby(told, lambda event: event.kind)]

    @property
    def blow(self) -> ev.Fired | None:
        """The fire on the objective."""
        aimed = (FireKind.OFFENSIVE, FireKind.STRIKE)
        return next((fired for fired in self._all(ev.Fired) if fired.fire in aimed), None)

    @property
    def result(self) -> FightResult | None:
        """How the fight ended, if it came as far as that."""
        if (blow := self.blow) is None:
            return None
        if blow.fire is FireKind.STRIKE:
            return "struck"
        if self._all(ev.Advanced):
            return "taken"
        if blow.bridge:
            return "bridge" if self._all(ev.BridgeAttacked) else None
        if blow.targets and not blow.hits:
            return "held"
        if not blow.targets or (toll := self.toll(blow)) is None:
            return None
        wiped_out = sum(loss.steps for loss in toll.losses) == sum(t.steps for t in blow.targets)
        return "cleared" if wiped_out or self._all(ev.Retreated) else "held"

    @property
    def air_fire(self) -> dict[str, int]:
        """The fire value per step of each helicopter and aircraft that came in."""
        return {it.sortie.unit: it.sortie.profile.fire for it in self._all(ev.Launched)}

    @property
    def destroyed(self) -> set[str]:
        return {loss.unit for loss in self._losses() if loss.left == 0}

    @property
    def razed(self) -> list[ev.PositionChanged]:
        """The positions that their owners removed (17.3). The others fell with them (17.4)."""
        retreats = {it.start for it in self._all(ev.Retreated)}
        return [
            it
            for it in self._all(ev.PositionChanged)
            if not it.dug and (it.hex in retreats or not suffered(self._before(it), it.hex))
        ]

    def toll(self, fired: ev.Fired) -> ev.LossesTaken | None:
        """The losses that this fire caused. None while a player has yet to choose them."""
        later = self.events[len(self._before(fired)) + 1 :]
        own = takewhile(lambda event: not isinstance(event, ev.Fired), later)
        return next((event for event in own if isinstance(event, ev.LossesTaken)), None)

    def answers(self, fired: ev.Fired) -> bool:
        """Whether defensive fire came before this one."""
        earlier = (each for each in self._before(fired) if isinstance(each, ev.Fired))
        return any(each.fire is FireKind.DEFENSIVE for each in earlier)

    def beyond_approach(self, moves: Iterable[ev.Moved]) -> list[ev.Moved]:
        """These moves, less those that only brought attackers to where they fired or fell."""
        if self.blow is None or "attack_opened" not in self.kinds:
            return list(moves)
        engaged = {shot.unit for shot in self.blow.shots} | self.destroyed
        return [it for it in moves if it.side is not self.blow.side or not engaged >= set(it.units)]

    def goes_on(self, move: ev.Moved) -> bool:
        """Whether this is the rest of a move that was interrupted."""
        earlier = self._before(move)
        moved = {unit for each in earlier if isinstance(each, ev.Moved) for unit in each.units}
        return not moved.isdisjoint(move.units) if earlier else self.resumed

    def _all(self, type_: type[_E]) -> list[_E]:
        return [event for event in self.events if isinstance(event, type_)]

    def _before(self, event: Event) -> list[Event]:
        return list(takewhile(lambda each: each is not event, self.events))

    def _is_implied(self, event: Event) -> bool:
        """Whether the rest of a fight, or its small print, says as much."""
        match event:
            case ev.Declined() | ev.Paid() | ev.StrikeOpened():
                return True
            case ev.Spotted(acquired=False, spotter=None):
                return self.result == "struck"
            case ev.BridgeAttacked(by="fire"):
                return self.result == "bridge"
            case ev.LossesTaken():
                return any(self.toll(fired) is event for fired in self._all(ev.Fired))
            case ev.GunsDeclared():
                firers = {shot.unit for fired in self._all(ev.Fired) for shot in fired.shots}
                return all(gun in firers for gun, _ in event.guns)
            case ev.Sighted():
                return any(loss.unit == event.unit for loss in self._losses())
            case ev.Disrupted():
                return set(event.units) <= self.destroyed
        return False

    def _losses(self) -> list[ev.Loss]:
        return [loss for toll in self._all(ev.LossesTaken) for loss in toll.losses]
