"""Playing a game on with both sides doing as little as they may."""

from tests.engine.harness import War

_NOTHING = {
    "blow": "blow none",
    "place": "place rest; end",
    "dig": "dig none",
    "march": "end",
    "plan": "plan all none",
    "activate": "pass",
    "mission": "end",
    "redeploy": "redeploy none",
    "lay": "lay none",
    "strike": "strike none",
    "engineer": "engineer none",
}


def idle(war, turn=None, side=None, topic=None):
    """Play on to the first question that fits what is given, or with nothing given to the end."""
    while war.asked:
        now = (war.game.turn, *war.asked)
        wanted = [a == b for a, b in zip((turn, side, topic), now, strict=True) if a is not None]
        if wanted and all(wanted):
            return war
        war.send(war.asked[0], _NOTHING[war.asked[1]])
    assert (turn, side, topic) == (None, None, None), "the game ended first"
    return war


def rearranged(war, **changes):
    """The same game from a point between missions, with `units` moved and tracks or markers set."""
    state = war.state.copy()
    for id_, hex_ in changes.pop("units", {}).items():
        state.units[id_].hex = hex_
    for name, value in changes.items():
        setattr(state.markers if hasattr(state.markers, name) else state.tracks, name, value)
    return War(state)


def idle_out_turn(war):
    """Decline everything until the game turn is over, or an HQ's return is asked about."""
    turn = war.game.turn
    while war.asked and war.game.turn == turn and war.asked[1] != "restore":
        side, topic = war.asked
        war.send(side, _NOTHING[topic])
