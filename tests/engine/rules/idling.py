"""Letting a game run on while both sides do nothing."""

_NOTHING = {
    "plan": "plan all none",
    "activate": "pass",
    "mission": "end",
    "redeploy": "redeploy none",
}


def idle_out_turn(war):
    """Decline everything until the game turn is over, or an HQ's return is asked about."""
    turn = war.game.turn
    while war.asked and war.game.turn == turn and war.asked[1] != "restore":
        side, topic = war.asked
        war.send(side, _NOTHING[topic])
