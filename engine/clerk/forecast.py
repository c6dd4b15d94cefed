"""What a dry run tells beyond a check: the moves, the points left and the chances."""

from engine import events as ev
from engine.advice.air import strike_odds
from engine.advice.odds import attack_odds, defence_odds
from engine.advice.options import command_points
from engine.assumed import assume, guessed_steps
from engine.briefing import Odds, StrikeOdds
from engine.decisions import Bombardment, Topic
from engine.forces import Side
from engine.markers import CombatJamming
from engine.state import State
from engine.tracks import Step
from engine.view import View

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
    ev.Interdicted,
    ev.MinesLaid,
    ev.ObstaclesChanged,
    ev.StrikeOpened,
    ev.TurnedBack,
)


class Forecast:
    """Filled in by a rehearsal, with what the sender's new lines bring about."""

    def __init__(self, view: View) -> None:
        self._view = view
        self.events: list[ev.Event] = []
        planning = view.decision is not None and view.decision.topic is Topic.PLAN
        self.points = command_points(assume(view), view.side, planning_now=planning)
        self._attacks: list[Odds] = []
        self._defence: list[Odds] = []
        self.strikes: list[StrikeOdds] = []

    @property
    def odds(self) -> list[Odds]:
        return self._defence + self._attacks

    def note(self, event: ev.Event) -> None:
        by_engineers = isinstance(event, ev.MinesRemoved | ev.PositionChanged) and event.engineer
        helicopter = isinstance(event, ev.Launched) and event.sortie.helicopter
        old_plan = isinstance(event, ev.Planned) and event.shown
        if (isinstance(event, _SHOWN) and not old_plan) or by_engineers or helicopter:
            self.events.append(event)

    def count_points(self, state: State, *, planning: bool) -> None:
        if planning or self._view.side is Side.NATO:
            self.points = command_points(state, self._view.side, planning_now=planning)

    def weigh_attack(self, state: State, firers: tuple[str, ...], *, under_way: bool) -> None:
        """`under_way` if the attack was opened before this mail."""
        seen = self._view.mission
        fired_on = (
            under_way and seen is not None and seen.step in (Step.HELICOPTER, Step.OFFENSIVE_FIRE)
        )
        state.current.silence = seen.silence if under_way and seen else CombatJamming.NONE
        odds = attack_odds(state, firers, guessed_steps(self._view), fired_on=fired_on)
        self._attacks.append(odds)
        for gun in state.surviving([shot.unit for shot in odds.defensive if shot.indirect]):
            gun.fired = True  # so that a later attack is not charged with it too (13.21)

    def weigh_strike(self, state: State, strike: Bombardment) -> None:
        view = self._view
        self.strikes.append(strike_odds(state, view.side, strike, guessed_steps(view)))

    def weigh_defence(self, state: State) -> None:
        """The enemy's present attack. Each of the defender's steps replaces the last estimate."""
        if (seen := self._view.mission) and seen.objective:
            called, guesses = (
                seen.step not in (Step.REACTION, Step.COVER),
                guessed_steps(self._view),
            )
            self._defence = [defence_odds(state.copy(), guesses, guns_called=called)]
