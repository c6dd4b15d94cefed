"""Writing a whole turn in one mail: what is invited, what may be left out, and late replies."""

import pytest

from engine.briefing import Invitation
from engine.decisions import Activity
from engine.events import Activated, Stopped
from tests.engine.harness import NATO, PACT, advanced, field

UNITS = ("35-1 4419 2", "36-1 5419 2", "55-1 3819 9", "60-1 3019 9", "112-1 3025 9")
FIRST = "activate 35; march 35-1 to 4422; end"
SECOND = "activate 36; march 36-1 to 5422; end"
PACT_TURN = "plan all march; activate 20g; march 55 to {}; end; activate 39g; end"


def opening(**how):
    """The Pact is asked for its plan, and will have the initiative."""
    return field(*UNITS, phase="planning", points=(1, 2), **how)


def invited(war, side):
    return war.game.briefing(side).invitation


def sealed(war, side=NATO):
    return [war.text(block.orders) for block in war.game.briefing(side).sealed]


def late(war, text, report=7):
    war.game.take_as_reply(NATO, report)
    with war._scripted():
        return war.game.submit(NATO, war.lines(text), overtaken=True).verdict


def test_both_sides_are_invited_to_write_the_turn():
    war = opening()
    pact, nato = invited(war, PACT), invited(war, NATO)
    assert (set(pact.regiments), set(pact.formations)) == ({"55", "60", "112"}, {"20g", "39g"})
    assert (nato.regiments, nato.formations, nato.reserves) == ((), ("35", "36"), True)


def test_only_what_is_unwritten_is_invited():
    war = opening()
    war.send(NATO, SECOND)
    assert invited(war, NATO).formations == ("35",)
    war.send(NATO, FIRST)
    assert invited(war, NATO) == Invitation(reserves=True)
    war.send(NATO, "redeploy none")
    assert invited(war, NATO) is None


@pytest.mark.parametrize(("hex_", "left"), [(5019, ("35",)), (5119, ())])
def test_a_later_formation_near_the_enemy_is_best_left_undecided(hex_, left):
    war = field(f"35-1 {hex_} 2", "36-1 4419 2", "55-1 3819 9", phase="planning", points=(1, 2))
    assert invited(war, NATO).best_left == left
    war.send(NATO, "activate 36; end")
    assert invited(war, NATO).best_left == left


@pytest.mark.parametrize(("game", "left"), [(field, ("39g",)), (advanced, ())])
def test_the_pact_leaves_nothing_undecided_in_the_advanced_game(game, left):
    war = game(*UNITS[:4], "112-1 3519 9", phase="planning")
    assert invited(war, PACT).best_left == left


def test_a_formation_is_no_longer_best_left_once_its_time_has_come():
    war = field("35-1 4419 2", "36-1 4619 2", *UNITS[2:], phase="planning", points=(1, 2))
    war.send(NATO, "activate 35; end")
    war.send(PACT, "plan all march; activate 20g; end")
    assert invited(war, NATO).best_left == ("36",)
    war.send(PACT, "activate 39g; end")
    assert war.asked == (NATO, "activate")
    assert (invited(war, NATO).formations, invited(war, NATO).best_left) == (("36",), ())


@pytest.mark.parametrize("mail", ["ask everything", "standing pass; standing redeploy never"])
def test_nothing_is_invited_against_a_standing_order(mail):
    war = opening()
    war.send(NATO, mail)
    assert invited(war, NATO) is None


def test_engineers_are_invited_with_the_reserves():
    war = advanced("35-1 4419 2", "35-e1 4519 1", "55-1 3019 9", phase="planning")
    assert invited(war, NATO).engineers == ("35-e1",)
    war.send(NATO, "dig 4519 with 35-e1")
    assert len(sealed(war)) == 1


def test_the_referee_interleaves_two_whole_turns_and_tells_neither_of_the_others():
    war = opening()
    before = war.game.briefing(PACT)
    war.send(NATO, f"{FIRST}; {SECOND}; redeploy none")
    assert war.game.briefing(PACT) == before
    war.send(PACT, PACT_TURN.format(3619) + "; redeploy none")
    assert [each.formation for each in war.events(Activated)] == ["20g", "35", "39g", "36"]
    assert (war.game.turn, war.asked) == (2, (PACT, "plan"))


def test_a_later_mail_rewrites_only_the_formations_that_it_names():
    war = opening()
    war.send(NATO, f"{FIRST}; {SECOND}")
    war.send(NATO, "activate 35; march 35-1 to 4421; end")
    assert sealed(war) == ["activate 35; march 35-1 to 4421; end", SECOND]
    war.send(NATO, f"{SECOND}; {FIRST}")
    assert sealed(war) == [SECOND, FIRST]


def test_a_move_that_is_over_is_not_taken_for_the_next_turns():
    war = field(*UNITS, active="35")
    war.send(NATO, "end")
    assert war.refused(NATO, FIRST).fix


@pytest.mark.parametrize("reserves", ["redeploy none", "redeploy auto"])
@pytest.mark.parametrize("side", [NATO, PACT])
def test_the_skeleton_sent_back_unchanged_gives_no_order(side, reserves):
    war = opening()
    before = war.game.save()
    blocks = (f"activate {id_}; undecided; end" for id_ in invited(war, side).formations)
    (warning,) = war.send(side, "; ".join([*blocks, reserves])).verdict.warnings
    assert "undecided" in warning.reason
    assert war.game.save() == before


@pytest.mark.parametrize(
    "left", ["activate 35; undecided; end; {}", "{}; activate 35; undecided; end; redeploy none"]
)
@pytest.mark.parametrize("edited", [SECOND, "activate 36; undecided; march 36-1 to 5422; end"])
def test_what_is_left_undecided_is_asked_in_its_time(left, edited):
    war = opening()
    war.send(NATO, left.format(edited))
    assert sealed(war) == [SECOND]
    war.send(PACT, PACT_TURN.format(3619))
    assert (war["36-1"].hex, war.asked) == (5422, (NATO, "activate"))


def test_reserve_moves_below_undecided_activations_wait_for_their_phase():
    war = field(*UNITS, first=NATO, points=(1, 0))
    war.send(NATO, "activate 35; undecided; end; redeploy 36-1 to 5420")
    assert (sealed(war), war.asked) == (["redeploy 36-1 to 5420"], (NATO, "activate"))


@pytest.mark.parametrize("mission", ["sit 36", "march 36 to 5430 until arrival"])
def test_a_lasting_order_may_take_the_place_of_undecided(mission):
    war = opening()
    war.send(NATO, f"activate 36; {mission}; end; {FIRST}; redeploy none")
    war.send(PACT, PACT_TURN.format(3619) + "; redeploy none")
    assert (war.game.turn, invited(war, NATO).formations) == (2, ("35",))


def test_a_plan_that_is_left_out_is_made_from_the_missions():
    war = opening()
    mail = "activate 20g; hasty with 55; move 55 to 3919; march 60 to 3119; end; activate 39g; end"
    (warning,) = war.send(PACT, mail + "; redeploy 112 to 3125").verdict.warnings
    assert "55 for a hasty attack" in warning.reason
    assert war.state.plan == {"55": Activity.HASTY, "60": Activity.MARCH, "112": Activity.RESERVE}


def test_no_plan_is_made_for_a_division_that_has_no_orders_yet():
    error = opening().refused(PACT, "activate 20g; hasty with 55; move 55 to 3919; end")
    assert "39g" in error.reason
    assert opening().text(error.fix) == "plan 55 hasty; activate 20g"


@pytest.mark.parametrize("pact_goes_to", [3619, 4322])
def test_a_late_reply_plays_out_as_if_it_had_come_first(pact_goes_to):
    turn, early, tardy = f"{FIRST}; {SECOND}; redeploy none", opening(), opening()
    early.send(NATO, turn)
    tardy.game.mark_invited(NATO, 7)
    for war in (early, tardy):
        war.send(PACT, PACT_TURN.format(pact_goes_to))
    assert not late(tardy, turn).errors
    first, second = (war.game.briefing(NATO) for war in (early, tardy))
    assert (first.view.units, first.events) == (second.view.units, second.events)
    assert (first.question, first.held) == (second.question, second.held)
    assert bool(early.events(Stopped)) == (pact_goes_to == 4322)


def test_a_late_reply_may_add_what_is_unwritten_but_repeats_nothing():
    war = opening()
    war.game.mark_invited(NATO, 7)
    war.send(NATO, FIRST)
    war.send(PACT, PACT_TURN.format(3619))
    for mail in (f"{FIRST}; {SECOND}", "pass", "retreat none"):
        assert "play has moved on" in late(war, mail).errors[0].reason
    assert late(war, SECOND, report=6).errors
    assert not late(war, SECOND).errors
    assert war.game.state.units["36-1"].hex == 5422


def test_a_reply_to_an_earlier_turns_invitation_is_refused():
    war = opening()
    war.game.mark_invited(NATO, 7)
    war.send(NATO, "pass; pass; redeploy none")
    war.send(PACT, "plan all march; pass; pass")
    assert war.game.turn == 2
    assert "play has moved on" in late(war, FIRST).errors[0].reason
