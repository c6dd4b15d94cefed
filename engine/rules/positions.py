"""Chapter 17: improved positions. Their effect on defense is in `terrain.cover`."""

from engine.decisions import Decision, Entrenchment, FreePositionChoice, HexChoice, Topic
from engine.events import PositionChanged
from engine.forces import Side
from engine.hexes import Hex, distance
from engine.orders import IllegalOrder
from engine.phrases import listed
from engine.public_state import Phase
from engine.rules.procedure import Play, Procedure, allowed, offer
from engine.state import State, Unit, ids


def check_dig(state: State, side: Side, spot: HexChoice) -> None:
    most = state.stage.positions
    if state.tracks.dug >= most:
        raise IllegalOrder("17.1", f"You have dug all {most} of your positions")
    _check_site(state, side, spot.hex)


def _check_site(state: State, side: Side, hex_: Hex) -> None:
    """Check that a side may dig in a hex. A dummy will do, so digging gives nothing away."""
    if hex_ in state.markers.positions:
        raise IllegalOrder("17.1", f"{hex_} already has an improved position")
    if not (stack := state.stack(hex_, side)):
        raise IllegalOrder("17.1", f"A position goes under your units, and {hex_} has none")
    if state.tracks.phase is Phase.SETUP:
        diggers = state.stage.formations
        if diggers and not any(unit.formation.id in diggers for unit in stack):
            raise IllegalOrder("17.1", f"{hex_} holds no unit of {listed(diggers, 'or')}")
    elif all(unit.used for unit in stack):
        raise IllegalOrder("17.1", f"A position needs an unused unit, and {hex_} has none")


def sites(state: State, side: Side) -> list[Hex]:
    held = {unit.at for unit in state.on_map(side)}
    return sorted(hex_ for hex_ in held if allowed(_check_site, state, side, hex_))


def free_sites(state: State, side: Side) -> list[Hex]:
    """Where this turn's free positions could go, if the scenario gives the side any."""
    return sites(state, side) if state.game_turn.free_positions.get(side) else []


def check_earmark(state: State, side: Side, choice: FreePositionChoice) -> None:
    most, named = state.game_turn.free_positions.get(side), state.earmarks.get(side, ())
    if not most:
        raise IllegalOrder("17.1", "The scenario gives you no positions to dig this turn")
    if choice.hex is None:
        return
    if choice.hex in named:
        raise IllegalOrder("17.1", f"You have already chosen to dig at {choice.hex}")
    if len(named) >= most:
        raise IllegalOrder("17.1", f"You may dig only {most} this turn: {listed(named)}")
    _check_site(state, side, choice.hex)


def mark(state: State, side: Side, choice: FreePositionChoice) -> None:
    more = () if choice.hex is None else (choice.hex,)
    state.earmarks[side] = state.earmarks.get(side, ()) + more


def check_diggers_stay(state: State, movers: list[Unit]) -> None:
    side = movers[0].side
    for hex_ in state.earmarks.get(side, ()):
        if all(unit.used or unit in movers for unit in state.stack(hex_, side)):
            raise IllegalOrder(
                "17.1",
                f"This move leaves no unused unit to dig at {hex_}",
                "Leave out the move, or dig elsewhere.",
            )


def planned_sites(state: State, side: Side) -> list[Hex]:
    """The free positions named with the reserve moves, or else the sites nearest the enemy."""
    sites_ = free_sites(state, side)
    if side in state.earmarks:
        return [hex_ for hex_ in state.earmarks[side] if hex_ in sites_]
    enemies = {unit.at for unit in state.on_map(side.enemy)}
    sites_.sort(key=lambda hex_: min((distance(hex_, e) for e in enemies), default=0))
    return sites_[: state.game_turn.free_positions.get(side, 0)]


def check_entrenchment(state: State, side: Side, choice: Entrenchment) -> None:
    if len(set(choice.hexes)) < len(choice.hexes):
        raise IllegalOrder("17.1", "A hex takes only one improved position")
    if len(choice.hexes) > (most := state.game_turn.free_positions.get(side, 0)):
        raise IllegalOrder("17.1", f"You may dig only {most} this turn", "Name fewer hexes.")
    for hex_ in choice.hexes:
        _check_site(state, side, hex_)


def dig_free_positions(play: Play) -> Procedure[None]:
    """Dig the turn's free positions, before Bookkeeping clears used units (31.37, 31.68)."""
    state = play.state
    for side in Side:
        hexes = planned_sites(state, side)
        if free_sites(state, side) and not state.rules_before(3):
            choice = yield from offer(Decision(Topic.ENTRENCH, side), Entrenchment)
            hexes = sorted(choice.hexes) if choice else []
        state.earmarks.pop(side, None)
        for hex_ in hexes:
            dig(play, side, hex_)


def dig(play: Play, side: Side, hex_: Hex, engineer: str | None = None) -> None:
    play.state.markers.positions.add(hex_)
    play.state.tracks.dug += 1
    play.log(PositionChanged(side, hex_, True, engineer))


def remove(play: Play, side: Side, hex_: Hex) -> None:
    if hex_ in play.state.markers.positions:
        play.state.markers.positions.remove(hex_)
        play.log(PositionChanged(side, hex_, dug=False))


def remove_if_empty(play: Play, side: Side, hex_: Hex) -> None:
    """Remove a position once losses have left its hex empty (17.4)."""
    if not play.state.stack(hex_):
        remove(play, side, hex_)


def leave(play: Play, units: list[Unit]) -> Procedure[None]:
    """Let units that move or retreat out of a position remove it (17.3)."""
    side, hex_ = units[0].side, units[0].at
    if hex_ in play.state.markers.positions and (
        yield from offer(Decision(Topic.RAZE, side, hex_, ids(units)), HexChoice)
    ):
        remove(play, side, hex_)


def check_raze(decision: Decision, spot: HexChoice) -> None:
    if spot.hex != decision.hex:
        raise IllegalOrder("17.3", f"The position that you are leaving is in {decision.hex}")
