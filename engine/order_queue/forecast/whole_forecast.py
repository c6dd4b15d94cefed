"""Gathers the forecast of a dry run: the moves, the command points left and the chances."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cache

from engine import events as ev
from engine.advice.odds import Skies, attack_odds, defence_odds
from engine.advice.options import command_points
from engine.briefing import DryRun, FlakOdds, Odds, Outcome, StrikeOdds, Struck, Verdict
from engine.decisions import Topic
from engine.forces import Side
from engine.hexes import Hex, within
from engine.interpreting.air import acquisition_chance
from engine.markers import CombatJamming
from engine.order_queue.forecast import flak, strike, tolls
from engine.public_state import Phase, Step
from engine.rules import attacks, sorties
from engine.rules.advanced.anti_aircraft import FLAK_RANGE
from engine.state import State, Unit
from engine.view import View
from engine.visibility.assumed import assume, uncertain_steps
from engine.work import charged_to

_SHOWN = (
    ev.Activated,
    ev.Advanced,
    ev.AttackOpened,
    ev.BridgeBuilt,
    ev.Exited,
    ev.LeftBehind,
    ev.Moved,
    ev.Paid,
    ev.Placed,
    ev.Planned,
    ev.Contaminated,
    ev.Flew,
    ev.GasReleased,
    ev.HeldUp,
    ev.HqRestored,
    ev.Decontaminated,
    ev.Interdicted,
    ev.MinesLaid,
    ev.ObstaclesChanged,
    ev.StrikeOpened,
    ev.TurnedBack,
)

_OPEN = (Phase.SETUP, Phase.MISSION)


class Forecast:
    """A record of what the sender's new lines bring about, which a rehearsal fills in."""

    def __init__(self, view: View) -> None:
        self._view, self._guesses = view, uncertain_steps(view)
        self.events: list[ev.Event] = []
        planning = view.decision is not None and view.decision.topic is Topic.PLAN
        self._points = command_points(assume(view), view.side, planning_now=planning)
        self._points_turn = view.tracks.turn
        self._overdrawn = self._air_points = 0
        self._attacks: list[Odds] = []
        self._defence: list[Odds] = []
        self._strikes: list[StrikeOdds] = []
        self._flights: list[FlakOdds] = []
        self._aftermath = _Aftermath()
        self._moved: State | None = None
        self._on_enemy: list[tolls.Toll] = []
        self._on_attackers: list[tolls.Toll] = []
        self._acquisition: float | None = None

    def dry_run(self, verdict: Verdict) -> DryRun:
        return DryRun(
            verdict,
            self._view,
            tuple(self.events),
            self._points,
            odds=tuple(self._defence + self._attacks),
            strikes=tuple(self._strikes),
            flights=tuple(self._flights),
            points_turn=self._points_turn if self._points_turn > self._view.tracks.turn else None,
            overdrawn=self._overdrawn,
        )

    def note(self, state: State, event: ev.Event) -> None:
        if _is_shown(state, event):
            self.events.append(event)
            self._follow(state)
        match event:
            case ev.Paid() | ev.Placed(side=Side.NATO):
                self.count_points(state, planning=False)
            case ev.AirCalled():
                self._overdrawn += event.overdrawn
            case ev.StrikeOpened():
                self._air_points = event.air_points
            case ev.Spotted() if state.tracks.strike:
                self._weigh_strike(self._aftermath.likely(state))
            case ev.AttackOpened():
                self._on_attackers, self._acquisition = [], None
            case ev.Spotted() if state.mission and state.mission.step is Step.LANDING:
                self._acquisition = tolls.chance_of(event)
                self._on_attackers.append(tolls.of_landing(state, event))
            case ev.GasReleased():
                self._on_enemy += tolls.of_gas(self._aftermath.likely(state), event)
            case ev.MinesLaid(dummy=False) if state.tracks.phase is Phase.MISSION:
                stack = self._aftermath.likely(state).stack(event.hex, event.side.enemy)
                self._on_enemy.append(tolls.of_mines(stack, acquisition_chance(state, event.hex)))
            case ev.MineAttack() if event.side is self._view.side:
                self._on_attackers.append(tolls.of_mines(state.surviving(event.units)))
            case ev.Flew():
                likely = self._aftermath.likely(state)
                self._flights += flak.flight_odds(likely, event, self._guesses)
                self._on_attackers += tolls.of_flight(likely, event)

    def _follow(self, state: State) -> None:
        """Keep the position that the side's set-up, or its missions of this turn, have led to."""
        own = state.mission is None or state.mission.side is self._view.side
        if own and state.tracks.turn == self._view.tracks.turn and state.tracks.phase in _OPEN:
            with charged_to(None):
                self._moved = state.copy()
            if mission := self._moved.mission:
                moving = mission.travel.units if mission.travel else ()
                for unit in self._moved.surviving([*mission.units, *moving]):
                    unit.used = state.tracks.phase is Phase.MISSION

    def position(self) -> State:
        """The position that the enemy's attacks would meet, once the mail's moves are made."""
        return self._moved or assume(self._view)

    def count_points(self, state: State, *, planning: bool) -> None:
        self._points = command_points(state, self._view.side, planning_now=planning)
        self._points_turn = state.tracks.turn

    def weigh_attack(
        self, state: State, firers: tuple[str, ...], *, under_way: bool, attacked_again: bool
    ) -> None:
        """Add the odds of an attack, which is `under_way` if it was opened before this mail."""
        seen = self._view.mission
        fired_on = (
            under_way and seen is not None and seen.step in (Step.HELICOPTER, Step.OFFENSIVE_FIRE)
        )
        state.current.silence = seen.silence if under_way and seen else CombatJamming.NONE
        likely, objective = self._aftermath.likely(state), state.current.objective
        skies, risks = self._flak(likely)
        hexes = {hex_ for at in attacks.exposed_hexes(state) for hex_ in within(at, 1)}

        @cache
        def odds_after(steps: tolls.Steps) -> Odds:
            left = tolls.after(likely, steps)
            return attack_odds(left, firers, self._guesses, fired_on=fired_on, skies=skies)

        enemy = {u.id: u for u in likely.on_map(self._view.side.enemy) if u.hex in hexes}
        toll = tolls.on({*enemy, *likely.current.units}, self._on_enemy + self._on_attackers)
        cases = tolls.cases(likely, toll)
        typical = tolls.median(cases, enemy)
        odds = replace(odds_after(typical), outcomes=_mixed(cases, odds_after))
        hexes |= {shot.hex for shot in odds.defensive}
        struck = {
            s.unit: s for s in self._aftermath.near(hexes | _under_flak(risks), state.tracks.turn)
        }
        for id_, lost in typical:
            before = struck.get(id_) or Struck(id_, enemy[id_].steps, enemy[id_].steps, False)
            struck[id_] = replace(before, left=max(0, before.left - lost))
        self._attacks.append(
            replace(odds, flak=risks, struck=tuple(struck.values()), acquisition=self._acquisition)
        )
        if objective:
            self._aftermath.note_attack(objective)
        if attacked_again:
            self._on_enemy.append(tolls.of_attack(likely, odds))
        for gun in state.surviving([shot.unit for shot in odds.defensive if shot.indirect]):
            gun.fired = True  # so that a later attack is not charged with it too (13.21)

    def _weigh_strike(self, likely: State) -> None:
        hex_ = likely.strike.hex
        if stack := likely.stack(hex_):
            odds, result = strike.weigh(likely, self._air_points, self._guesses)
            struck = self._aftermath.near({hex_} | _under_flak(odds.flak), likely.tracks.turn)
            self._strikes.append(replace(odds, struck=struck))
            self._aftermath.note_strike(stack, result, likely.tracks.turn)

    def weigh_defence(self, state: State, *, retreating: bool) -> None:
        """Estimate the enemy's present attack, replacing the estimate from any earlier step."""
        if (seen := self._view.mission) and seen.objective:
            called = seen.step not in (Step.REACTION, Step.COVER)
            skies, risks = self._flak(state)
            odds = defence_odds(
                state.copy(), self._guesses, guns_called=called, retreating=retreating, skies=skies
            )
            self._defence = [replace(odds, flak=risks)]

    def _flak(self, state: State) -> tuple[Skies, tuple[FlakOdds, ...]]:
        """The flak on helicopters that this mail sends up.

        One that is already up has met its flak.
        """
        own = sorties.aloft(state, self._view.side)
        if all(sortie in self._view.markers.sorties for sortie in own):
            return (), ()
        risks = tuple(flak.sortie_odds(state, [sortie], self._guesses) for sortie in own)
        return list(flak.after_flak(state, own)), risks


def _mixed(
    cases: Iterable[tuple[tolls.Steps, float]], odds_after: Callable[[tolls.Steps], Odds]
) -> tuple[Outcome, ...]:
    """The outcomes of an attack that may be made in any of several positions, likeliest first."""
    chances: dict[Outcome, float] = defaultdict(float)
    for steps, weight in cases:
        for outcome in odds_after(steps).outcomes:
            chances[replace(outcome, chance=0)] += weight * outcome.chance
    found = (replace(outcome, chance=round(chance, 9)) for outcome, chance in chances.items())
    return tuple(sorted(found, key=lambda o: (-o.chance, o.own_losses, -o.enemy_losses)))


def _under_flak(risks: tuple[FlakOdds, ...]) -> set[Hex]:
    return {hex_ for risk in risks if not risk.sam for hex_ in within(risk.hex, FLAK_RANGE)}


def _is_shown(state: State, event: ev.Event) -> bool:
    match event:
        case ev.PositionChanged():
            return bool(event.engineer) or (event.dug and state.tracks.phase is Phase.SETUP)
        case ev.MinesRemoved():
            return bool(event.engineer)
        case ev.BridgeAttacked():
            return event.by != "fire"
        case ev.Launched():
            return event.sortie.helicopter
        case ev.Planned():
            return not event.shown
    return isinstance(event, _SHOWN)


@dataclass
class _Aftermath:
    """The enemy units that have been struck, as the strikes are likely to leave them."""

    _before: dict[str, Unit] = field(default_factory=dict)
    """Each unit that has been struck, as the first strike found it."""
    _left: dict[str, int] = field(default_factory=dict)
    _disrupted: set[tuple[str, int]] = field(default_factory=set)
    """Each disrupted unit, with the turn at whose end that wears off (25.64)."""
    _attacked: set[Hex] = field(default_factory=set)

    def note_strike(self, stack: list[Unit], result: strike.Result, turn: int) -> None:
        for unit in (unit for unit in stack if not unit.dummy):
            self._before.setdefault(unit.id, unit)
            self._left[unit.id] = unit.steps - result.losses.get(unit.id, 0)
            if result.disrupted:
                self._disrupted.add((unit.id, turn))

    def note_attack(self, hex_: Hex) -> None:
        """Note an attack, to which a unit that is missing from this hex may have fallen."""
        self._attacked.add(hex_)

    def likely(self, state: State) -> State:
        """A copy of the rehearsal's state, in which no strike did better or worse than likely."""
        state = state.copy()
        for id_, before in self._before.items():
            taken = before.at in self._attacked or state.stack(before.at, before.side.enemy)
            if not self._left[id_] or (taken and id_ not in state.units):
                state.units.pop(id_, None)
                continue
            unit = state.units.setdefault(id_, before.copy())
            unit.steps = self._left[id_]
            if (id_, state.tracks.turn) in self._disrupted:
                unit.mark(disrupted=True)
                unit.used, unit.fired = True, unit.fired or unit.kind.artillery  # 25.63
        return state

    def near(self, hexes: set[Hex], turn: int) -> tuple[Struck, ...]:
        """What is taken to have become of the struck units in these hexes."""
        return tuple(
            Struck(id_, before.steps, self._left[id_], (id_, turn) in self._disrupted)
            for id_, before in self._before.items()
            if before.at in hexes
        )
