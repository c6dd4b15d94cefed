import pytest

from engine.rules.victory import score
from engine.view import Waiting
from tests.engine.harness import NATO, PACT, scenario_war
from tests.engine.loading.custom import edited, refusal
from tests.engine.variants.table import situation, war_in

ID = "31.6-standard"


def deploying():
    war = scenario_war(ID)
    war.send(PACT, "plan all march")
    return war


@pytest.mark.rule("31.63")
@pytest.mark.parametrize("size", ["steps 3", "steps 8", "dummy"])
def test_counters_set_up_with_exact_steps(size):
    assert "exactly 4 steps" in deploying().refused(NATO, f"place 1/3-1 at 3214 {size}").reason


def test_the_offer_and_a_line_without_steps_keep_to_them():
    war = deploying()
    war.send(NATO, "place 1/3-1 at 3214; place 35 near 3529; place rest; end")
    sizes = {
        (unit.kind.id, unit.steps)
        for unit in war.state.on_map(NATO)
        if unit.formation.id != "2/11" and unit.kind.id in ("m1", "m2", "marder", "m109")
    }
    assert sizes == {("m1", 4), ("m2", 4), ("marder", 4), ("m109", 3)}
    assert war.asked == (PACT, "activate")


@pytest.mark.rule("31.66")
@pytest.mark.parametrize(("turn", "blown"), [(1, 0), (2, 1)])
def test_there_are_no_set_charges_on_turn_1(turn, blown):
    war = war_in(ID, "1/3-1 4019 4", turn=turn, active="1/3")
    if turn == 1:
        error = war.refused(NATO, "march 1/3-1; blow Volkach")
        assert "no set charges on turn 1" in error.reason
    war.send(NATO, "standing blow Volkach; march 1/3-1; end")
    assert len(war.state.markers.blown) == blown


@pytest.mark.rule("31.68")
@pytest.mark.parametrize(("turn", "dug"), [(8, 2), (9, 3)])
def test_nato_digs_more_on_the_second_day(turn, dug):
    units = [f"1/3-{n} {4010 + n} 2" for n in (1, 2, 3, 4)]
    war = war_in(ID, *units, turn=turn, phase="reserve")
    war.send(NATO, "redeploy none")
    assert len(war.state.markers.positions) == dug


def ending(*units, exited=0, waiting=0, shattered=()):
    state = situation(ID, *units, turn=14, phase="over")
    state.tracks.exited, state.tracks.shattered = {"112:bmp": exited}, set(shattered)
    state.waiting = [Waiting(0, "112:bmp", waiting)] if waiting else []
    return score(state)


@pytest.mark.rule("31.67")
@pytest.mark.parametrize(
    ("units", "how", "points"),
    [
        (["112-1 4010 9"], {}, 0),
        (["112-1 4110 9"], {}, 10),
        (["112-1 5610 8", "112-2 5510 1"], {}, 10),
        (["112-1 5610 9", "112-2 2010 0", "120-1 4110 9"], {}, 20),
        (["112-1 5610 1"], {"exited": 8}, 20),
        (["120-1 5610 9"], {"exited": 9}, 30),
        (["112-1 5610 8"], {"waiting": 1}, 0),
        (["112-1 5610 3"], {"shattered": ["112"]}, 0),
        (["39dtb-1 5610 5"], {}, 0),
    ],
)
def test_the_best_whole_regiment_alone_scores(units, how, points):
    result = ending(*units, **how)
    assert result.totals[PACT] == points
    assert result.decisive == (points == 0,)


def test_nato_scores_for_shatter_and_for_the_missing_paratroops():
    result = ending("112-1 5610 9", shattered=["120", "117", "35"])
    assert result.totals == {NATO: 2 + 4 * 3 + 5, PACT: 20}
    assert result.winner is None


def test_where_the_regiments_stand_is_not_scored_until_the_end():
    real, dummy = (war_in(ID, f"112-1 5610 {n}", f"112-2 2010 {9 - n}", turn=10) for n in (9, 0))
    assert real.game.briefing(NATO) == dummy.game.briefing(NATO)
    shown = real.game.briefing(NATO).score
    assert (shown.awards, shown.decisive) == ((None, None, None, 0, 15, 5), (None,))
    assert (shown.complete, shown.winner) == (False, None)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("marder = 4", "marder = 3", "The 8 steps of 35:marder do not go"),
        ("leopard1 = 4", "t80 = 4", "steps_per_counter.t80: There is no kind"),
        ("no_charges = [1]", "no_charges = [15]", "no_charges: The game is over before"),
        ('if_none = { count = "flown_in"', "#", "Give exactly one of"),
    ],
)
def test_faults_in_the_file_are_named(old, new, said):
    assert said in refusal(edited, "scenario", old, new, ID)
