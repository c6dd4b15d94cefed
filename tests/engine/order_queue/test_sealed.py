import pytest

from engine.events import HqRestored, Lapsed, Stopped, Unsealed
from tests.engine.harness import NATO, PACT, War, field

MARCH = "next activation; activate 35; march 35-1 to 4422; end"


def front(*more, plan=None):
    units = ("35-1 4419 2", "35-hq 5019 1", "55-1 3819 9", *more)
    return field(*units, plan=plan or {"55": "march"}, active="20g", points=(0, 1))


def test_a_sealed_activation_runs_when_its_time_comes_and_stays_secret():
    war = front()
    before = war.game.briefing(PACT)
    assert not war.send(NATO, MARCH).played
    assert war.game.briefing(PACT) == before
    (block,) = war.game.briefing(NATO).sealed
    assert (block.moment, block.turn) == ("activation", 1)
    war.send(PACT, "end")
    assert war["35-1"].hex == 4422
    assert (len(war.events(Unsealed, NATO)), war.events(Unsealed, PACT)) == (1, [])


def test_sealed_lines_are_checked_when_they_are_sent():
    assert front().refused(NATO, MARCH.replace("4422", "4429")).rule == "8.2"


def test_a_sealed_line_that_needs_the_enemy_to_move_first_is_only_warned_of():
    war = front()
    text = "next activation; activate 35; hasty 4319 with 35-1; end"
    assert [warning.rule for warning in war.send(NATO, text).verdict.warnings] == ["10.1"]


def test_stop_never_runs_it_anyway_unless_it_is_illegal():
    for pact_goes_to, ends_in in ((4221, 4422), (4322, 4419)):
        war = front()
        war.send(NATO, MARCH + "; stop never")
        war.send(PACT, f"march 55 to {pact_goes_to}; end")
        assert war["35-1"].hex == ends_in
    assert war.events(Stopped)[0].rule == "8.22"
    assert "35" not in war.state.tracks.activated


def test_its_owner_can_add_a_condition():
    war = front()
    war.send(NATO, MARCH + "; stop if enemy within 4 of 4419")
    war.send(PACT, "march 55 to 4019; end")
    assert war.asked == (NATO, "activate")
    assert "`stop if`" in war.events(Stopped)[0].reason


def test_one_mail_can_carry_a_side_through_a_whole_turn():
    war = front()
    war.send(NATO, "auto everything; standing pass")
    war.send(PACT, "end; plan 55 reserve; pass; redeploy 55-1 to 3820")
    assert (war.game.turn, war.asked, war["55-1"].hex) == (3, (PACT, "plan"), 3820)


def test_a_second_activation_of_one_formation_waits_for_the_next_turn():
    war = front()
    war.send(NATO, MARCH + "; activate 35; march 35-1 to 4423; end")
    assert [block.turn for block in war.game.briefing(NATO).sealed] == [1, 2]


@pytest.mark.parametrize(("reserves", "told"), [("35-1 to 4420", True), ("none", False)])
def test_a_block_whose_moment_passes_lapses_and_is_reported_if_it_did_anything(reserves, told):
    war = field("35-1 4419 9", "55-1 4319 2", plan={"55": "hasty"}, active="20g", points=(1, 1))
    war.send(NATO, "standing retreat; standing defend never")
    war.send(NATO, f"next activation; pass; redeploy {reserves}")
    war.send(PACT, "hasty 4419 with 55; advance none; end")
    assert (war.game.turn, war.game.briefing(NATO).sealed) == (2, ())
    assert bool(war.events(Lapsed, NATO)) == told


def test_a_cancelled_block_can_be_run_after_all_and_later_ones_stay_sealed():
    war = front()
    war.send(NATO, MARCH + "; stop if enemy within 3; redeploy none")
    war.send(PACT, "march 55 to 4221; end")
    briefing = war.game.briefing(NATO)
    assert [block.moment for block in briefing.sealed] == ["reserve"]
    assert war.text(briefing.question.offered) == "continue"
    war.send(NATO, "continue")
    assert (war["35-1"].hex, war.game.turn) == (4422, 2)


def test_a_new_block_replaces_the_old_and_cancel_withdraws_it():
    war = front()
    war.send(NATO, MARCH)
    war.send(NATO, "next activation; pass")
    assert [war.text(block.orders) for block in war.game.briefing(NATO).sealed] == ["pass"]
    war.send(NATO, "cancel next activation")
    assert war.game.briefing(NATO).sealed == ()
    assert "nothing sealed" in war.refused(NATO, "cancel next activation").reason


def test_nothing_can_be_sealed_for_after_the_end():
    text = "next activation" + "; activate 35; end" * 4
    assert "after the game has ended" in front().refused(NATO, text).reason


def headless(**how):
    war = field("35-1 4419 2", "35-2 4619 4", "55-1 3019 9", **how)
    war.state.tracks.lost_hqs["35-hq"] = 1
    return War(war.state)


@pytest.mark.rule("5.42")
@pytest.mark.parametrize("restore", ["restore 35-hq at 4419", "restore 35-hq at 4619"])
@pytest.mark.parametrize(
    "mail",
    [
        "end; redeploy none; {}",
        "end; {}; redeploy none",
        "{}; end; redeploy none",
        "end; redeploy none; next bookkeeping; {}",
    ],
)
def test_restore_waits_sealed_for_the_end_of_the_turn(mail, restore):
    war = headless(active="35")
    assert not war.send(NATO, mail.format(restore)).verdict.warnings
    assert [(b.moment, b.turn) for b in war.game.briefing(NATO).sealed][-1] == ("bookkeeping", 1)
    war.send(PACT, "standing redeploy never; pass")
    assert [str(event.hex) for event in war.events(HqRestored)] == [restore[-4:]]
    assert war.game.briefing(NATO).standing == war.game.briefing(NATO).sealed == ()


def test_a_sealed_restore_is_checked_and_can_be_cancelled():
    war = headless(active="20g")
    assert war.refused(NATO, "restore 35-hq at 4420").rule == "5.43"
    war.send(NATO, "restore 35-hq at 4419")
    war.send(NATO, "cancel next bookkeeping")
    assert war.game.briefing(NATO).sealed == ()


def test_a_sealed_restore_whose_hex_is_left_is_asked_again():
    war = headless(active="35")
    war.send(NATO, "restore 35-hq at 4419")
    war.send(NATO, "march 35-1 to 4420; end; redeploy none")
    war.send(PACT, "standing redeploy never; pass")
    assert (war.asked, war.events(Stopped)[0].rule) == ((NATO, "restore"), "5.43")
    war.send(NATO, "restore 35-hq at 4420")
    assert war["35-hq"].hex == 4420


def test_restoring_an_hq_that_is_not_lost_is_warned_of():
    war = front()
    (warning,) = war.send(NATO, "restore 35-hq at 4419").verdict.warnings
    assert warning.rule == "5.41"
