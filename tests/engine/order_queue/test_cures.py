"""The cure that an error offers for a misplaced line is itself accepted."""

from random import Random

import pytest

from engine.orders import Line
from tests.engine.harness import NATO, PACT, War, advanced_position, position

UNITS = (
    *("35-1 4219 4", "35-2 4619 2", "35-3 4620 2", "35-a1 4319 2", "35-hq 4319 1"),
    *("55hs-1 4819 3", "55-1 3919 2", "55-2 3915 6", "60-1 3005 9", "20g-a1 3519 3"),
    "20g-hq 3518 1",
)
NATO_MOVE = (
    "activate 35; hasty 3919 with 35-1; move 35-1 to 4019; march 35-2 to 4618; end; redeploy none"
)
NATO_STRAYS = (
    "march 35-3 to 4621; restore 55hs-hq at 4819; restore none; react none; guns 35-a1; retreat; "
    "retreat if hits >= 3; defend all; support 35-a1; advance none; fire with all; "
    "kill armor first; shoot none; raze none; pay offmap; top 35-1; look; "
    "split 35-3 into 35-5 steps 1"
)
ADVANCED_STRAYS = (
    "strike 3915 air; interdict 3918 with 35-a1; heli pah1-1; cover pah1-1; disrupt; dig 4419; "
    "obstruct 4419; jam none; flak max 2; lose infantry first; air high; abort all"
)
PACT_MOVE = "activate 20g; march 60 to 3006; end; redeploy none; plan 60 march"
PACT_STRAYS = "march 55-2 to 3914; react none; retreat; guns none; lead 55-1; raze none; look"
GAMES = {
    "standard": (NATO, NATO_MOVE, NATO_STRAYS),
    "advanced": (NATO, NATO_MOVE, f"{NATO_STRAYS}; {ADVANCED_STRAYS}"),
    "passing": (NATO, "pass; redeploy none", "march 35-3 to 4621; retreat; guns none"),
    "pact": (PACT, PACT_MOVE, PACT_STRAYS),
}


def war_of(name):
    how = {"first": GAMES[name][0], "points": (3, 3), "plan": {"55": "march", "60": "march"}}
    if name == "advanced":
        state = advanced_position(
            *UNITS, "35-e1 4419 1", flights={"pah1-1": 4}, stocks={"air:wg": 1}, **how
        )
    else:
        state = position(*UNITS, **how)
    state.tracks.lost_hqs["55hs-hq"] = 1
    return War(state)


def cured(war, orders, error):
    """The mail as a player would write it who did as he was told; None if he was told nothing."""
    at = error.line - 1
    above, line, below = orders[:at], orders[at], orders[at + 1 :]
    if error.fix:
        return [*above, *error.fix, *below]
    words = [war.text([order]).split()[0] for order in above + below]
    places = {
        "before `end`": ("end", 0),
        "below `end`": ("end", 1),
        "below `activate`": ("activate", 1),
        "below its `hasty`": ("hasty", 1),
    }
    for phrase, (word, offset) in places.items():
        if phrase in error.advice:
            assert word in words, f"the cure names `{word}`, which the mail does not have"
            others = above + below
            others.insert(words.index(word) + offset, line)
            return others
    return None


def errors_of(war, side, orders):
    return war.game.check(side, [Line(order, n) for n, order in enumerate(orders, 1)]).errors


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in (1, 2, 3))])
@pytest.mark.parametrize("name", GAMES)
def test_an_offered_cure_is_accepted(name, seed):
    (side, move, strays), war = GAMES[name], war_of(name)
    move = [line.order for line in war.lines(move)]
    assert not errors_of(war, side, move)
    cases = [(line.order, at) for line in war.lines(strays) for at in range(len(move) + 1)]
    Random(0).shuffle(cases)
    tried, wrong = 0, []
    for stray, at in cases[seed::4] if cases[60:] else cases:
        orders = [*move[:at], stray, *move[at:]]
        errors = errors_of(war, side, orders)
        if errors and errors[0].line and (mended := cured(war, orders, errors[0])):
            tried += 1
            if again := errors_of(war, side, mended):
                wrong.append(f"{war.text(orders)}: {errors[0].reason}; then {again[0].reason}")
    assert tried
    assert not wrong, "\n".join(wrong)
