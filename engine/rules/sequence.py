"""Chapter 3: the sequence of play, with the phases that the Advanced Game adds (21.2)."""

from typing import Literal

from engine.events import (
    DummiesShown,
    GameEnded,
    InitiativeWon,
    Planned,
    ReinforcementsDue,
    Resupplied,
    TurnBegan,
)
from engine.forces import Side
from engine.markers import Marks
from engine.public_state import Markers, Phase, Tracks
from engine.rules import (
    helicopter_display,
    missions,
    planning,
    positions,
    reconstitution,
    reinforcements,
    reserves,
    setup,
)
from engine.rules.advanced import engineers, gas, jamming
from engine.rules.intelligence import make_contact, remove_dummy
from engine.rules.marker_effects import starts_used
from engine.rules.procedure import Play, Procedure
from engine.rules.shattering import check_for_shatter
from engine.rules.victory import sudden_winner
from engine.scenario import Scenario, StageKind, Stock, Supply
from engine.state import State

_ROLLED_FOR: dict[Phase, Literal["mission", "reserve", "engineering"]] = {
    Phase.MISSION: "mission",
    Phase.RESERVE: "reserve",
    Phase.ENGINEERING: "engineering",
}


def new_state(
    scenario: Scenario, *, chemical: bool = False, secrets: dict[Side, str] | None = None
) -> State:
    """The state before the first set-up stage. The Pact plans turn 1 knowing its arrivals."""
    tracks = Tracks(chemical=chemical and scenario.advanced)
    state = State(scenario, tracks, Markers(blown=set(scenario.blown)), secrets=secrets or {})
    _take_delivery(state)
    _call_up_arrivals(state)
    if scenario.stages:
        setup.begin_stage(state)
    return state


def play_on(play: Play) -> Procedure[None]:
    """Play up to the next point between missions or phases.

    The state says where play stands, so this can also start again from the decision that opens
    any step.
    """
    state, tracks = play.state, play.state.tracks
    match tracks.phase:
        case _ if sudden_winner(state):
            missions.finish_mission(state)
            tracks.active = None
            _end_game(play)
        case Phase.SETUP:
            yield from _set_up(play)
        case Phase.PLANNING:
            yield from planning.plan_turn(play)
            tracks.phase = Phase.INITIATIVE
        case Phase.INITIATIVE:
            _roll_initiative(play, Phase.MISSION, state.game_turn.initiative)
        case Phase.MISSION if state.mission and state.mission.activity.attack:
            yield from missions.resolve_attack(play)
        case Phase.MISSION if tracks.jams is not None:
            yield from jamming.maneuver_segment(play)
        case Phase.MISSION if tracks.active:
            yield from missions.next_mission(play)
        case Phase.MISSION if tracks.passes < len(Side):
            yield from missions.activate_or_pass(play)
        case Phase.MISSION:
            _roll_initiative(play, Phase.RESERVE, state.game_turn.reserve_initiative)
        case Phase.RESERVE if tracks.to_act:
            yield from reserves.reserve_moves(play, tracks.to_act[0])
            del tracks.to_act[0]
        case Phase.RESERVE if state.scenario.advanced:
            _roll_initiative(play, Phase.ENGINEERING, state.game_turn.reserve_initiative)
        case Phase.ENGINEERING if tracks.to_act:
            yield from engineers.work(play, tracks.to_act[0])
            del tracks.to_act[0]
        case Phase.ENGINEERING:
            tracks.phase, tracks.to_act = Phase.DECONTAMINATION, list(Side)
        case Phase.DECONTAMINATION if tracks.to_act:
            yield from gas.decontaminate(play, tracks.to_act[0])
            del tracks.to_act[0]
        case Phase.RESERVE | Phase.DECONTAMINATION:
            yield from _begin_bookkeeping(play)
        case Phase.BOOKKEEPING if tracks.to_act:
            yield from reconstitution.return_hqs(play, tracks.to_act[0])
            del tracks.to_act[0]
        case Phase.BOOKKEEPING:
            _end_turn(play)


def _set_up(play: Play) -> Procedure[None]:
    state, stages = play.state, play.state.scenario.stages
    if stages:
        yield from setup.run_stage(play)
        state.tracks.stage += 1
    if state.tracks.stage < len(stages):
        play.log_all(setup.begin_stage(state))
        return
    _begin_turn(play)
    if any(stage.kind is StageKind.PLAN for stage in stages):
        state.tracks.phase = Phase.INITIATIVE


def _call_up_arrivals(state: State) -> None:
    for contingent in state.scenario.contingents:
        if state.tracks.due(contingent) == state.tracks.turn:
            reinforcements.call_up(state, contingent)


def _begin_turn(play: Play) -> None:
    state, tracks = play.state, play.state.tracks
    tracks.phase, tracks.to_act = Phase.PLANNING, [Side.PACT]
    play.log(TurnBegan(tracks.turn))
    for contingent in state.scenario.contingents:
        if tracks.due(contingent) == tracks.turn and contingent.stage is None and contingent.steps:
            play.log(ReinforcementsDue(contingent.side, contingent.id))
    if tracks.turn > 1:
        play.log_all(_take_delivery(state))
    _apply_surprise(state)
    make_contact(state)  # dates the sightings of units that stay in contact


def _roll_initiative(play: Play, phase: Phase, fixed: Side | None) -> None:
    """Decide who acts first in a phase. An odd roll is the Pact's (3.1, 8.51, 28.11)."""
    roll = None if fixed else play.roll()
    side = fixed or (Side.PACT if roll and roll % 2 else Side.NATO)
    tracks = play.state.tracks
    tracks.phase, tracks.to_act, tracks.passes = phase, [side, side.enemy], 0
    play.log(InitiativeWon(side, _ROLLED_FOR[phase], roll))


def _begin_bookkeeping(play: Play) -> Procedure[None]:
    """Clear the turn's markers (4.61, 5.36, 6.43, 13.21) and check for shatter (14.1)."""
    tracks = play.state.tracks
    yield from positions.dig_free_positions(play)
    for unit in play.state.units.values():
        unit.used = unit.fired = False
        unit.fired_from = None
    tracks.activated, tracks.regiments_run = set(), set()
    tracks.spent, tracks.resting_dummies = {}, {}
    _clear_markers(play.state)
    check_for_shatter(play)
    tracks.phase, tracks.to_act = Phase.BOOKKEEPING, list(Side)


def _end_turn(play: Play) -> None:
    state, tracks = play.state, play.state.tracks
    if state.plan:
        play.log(Planned(tuple(state.plan.items()), shown=True))  # 4.43
    state.plan = {}
    tracks.resting_dummies = {}  # those removed during Bookkeeping itself (6.43)
    if tracks.turn < len(state.scenario.turns):
        reinforcements.schedule_triggered(state)
        tracks.turn += 1
        _call_up_arrivals(state)
        _begin_turn(play)
    else:
        _end_game(play)


def _end_game(play: Play) -> None:
    state = play.state
    shown = {side: sorted(u.id for u in state.on_map(side) if u.dummy) for side in Side}
    dummies = [unit for unit in state.units.values() if unit.dummy]
    removals = [event for unit in dummies for event in remove_dummy(state, unit)]
    if state.rules_before(3):
        play.log_all(removals)
    else:
        play.log_all(DummiesShown(side, tuple(units)) for side, units in shown.items() if units)
    state.tracks.phase = Phase.OVER
    play.log(GameEnded())


def _supplies(state: State) -> list[Supply]:
    gas = (Stock.GAS, Stock.PERSISTENT_GAS)
    return [s for s in state.game_turn.supplies if state.tracks.chemical or s.stock not in gas]


def _take_delivery(state: State) -> list[Resupplied]:
    """Add this turn's support points and helicopters to what each side has left."""
    forces, helicopters = state.scenario.forces, state.game_turn.helicopters.items()
    for supply in _supplies(state):
        state.tracks.add_stock(supply.stock, supply.nation, supply.points)
    for type_, steps in helicopters:
        helicopter_display.deliver(state, forces.helicopters[type_], steps)
    arrivals = (
        Resupplied(
            side,
            tuple(s for s in _supplies(state) if forces.nations.get(s.nation) is side),
            tuple(each for each in helicopters if forces.helicopters[each[0]].side is side),
        )
        for side in Side
    )
    return [arrival for arrival in arrivals if arrival.supplies or arrival.helicopters]


def _apply_surprise(state: State) -> None:
    for unit in state.units.values():
        unit.used |= starts_used(state, unit)


def _clear_markers(state: State) -> None:
    """Clear the markers and limits that last one turn.

    See 22.13, 22.29, 23.13, 25.32, 25.64, 26.6, 27.14 and 30.13.
    """
    tracks, markers = state.tracks, state.markers
    for unit in state.units.values():
        unit.marks = Marks(contaminated=unit.marks.contaminated, immune=unit.marks.immune)
    markers.interdictions, markers.gas = [], [zone for zone in markers.gas if zone.persistent]
    tracks.ew_used, tracks.air_spent, state.lifted = set(), {}, {}
    helicopter_display.rearm(state)
