"""What cancels a sealed mission, what lets it stand, and the replies that a stop offers."""

import json

import pytest

from engine.events import AttackOpened, BridgeAttacked, Lapsed, Stopped, Unsealed
from engine.game import Game
from engine.hexes import hexside
from tests.engine.harness import NATO, PACT, SEED, advanced, field

ATTACK = "hasty 4119 with 35-1; advance 35-1"
REST = "march 35-2 to 4626; end"
PLANS = {"55": "march", "60": "march"}


def front(*more, mail=f"{ATTACK}; {REST}", plan=PLANS, **how):
    """The Pact is active, and NATO has sealed an attack on a weak stack and a march."""
    units = ("35-1 4219 6", "35-2 4624 2", "35-hq 4719 1", "55-1 4119 1", "60-1 3819 9", *more)
    war = field(*units, plan=plan, active="20g", points=(2, 1), **how)
    war.send(NATO, f"next activation; activate 35; {mail}")
    return war


def offers(war, side=NATO):
    quick = war.text(war.game.briefing(side).question.quick).split("; ")
    return [word for word in quick if word in ("skip", "continue")]


def reasons(war, side=NATO):
    briefing = war.game.briefing(side)
    return {war.text([briefing.held[p.line - 1]]): p.reason for p in briefing.overtaken}


def test_an_enemy_near_a_route_cancels_nothing():
    war = front(mail=REST)
    war.send(PACT, "march 55 to 4424; end")
    assert (war["35-2"].hex, war.events(Stopped)) == (4626, [])


def test_a_change_that_does_the_odds_no_harm_cancels_nothing():
    war = front("55-2 4119 1")
    war.send(PACT, "march 55-2 to 3719; end")
    assert war.events(AttackOpened) and not war.events(Stopped)


def test_fallen_odds_hold_the_attack_alone():
    war = front()
    war.send(PACT, "march 60 to 4119; end")
    assert (war.asked, war["35-2"].hex, war["35-1"].hex) == ((NATO, "mission"), 4626, 4219)
    assert "has fallen from" in reasons(war)["hasty 4119 with 35-1"]
    assert war.text(war.game.briefing(NATO).held) == f"{ATTACK}; end"
    assert offers(war) == ["skip", "continue"]
    assert not war.events(Stopped, PACT)


@pytest.mark.parametrize(
    ("reply", "attacks"), [("skip", 0), ("continue", 1), (f"{ATTACK}; end", 1)]
)
def test_each_reply_to_a_stop_finishes_the_activation(reply, attacks):
    war = front()
    war.send(PACT, "march 60 to 4119; end")
    war.send(NATO, reply)
    assert len(war.events(AttackOpened)) == attacks
    assert (war.state.tracks.active, len(war.events(Stopped))) == (None, 1)


def test_a_move_that_would_now_draw_fire_is_held():
    war = front("35-3 4419 2", mail="hasty with 35-3; move 35-3 to 4422 via 4420 4421; " + REST)
    war.send(PACT, "march 60 to 4321; end")
    assert "would now draw fire in 442" in reasons(war)["hasty with 35-3"]


def test_an_objective_that_gains_unseen_steps_holds_an_attack_that_was_a_gamble():
    war = front("35-3 4419 3", "55-2 4122 1", mail="hasty 4122 with 35-3; move 35-3 to 4222; end")
    war.send(PACT, "march 60 to 4122; end")
    assert "more strongly held" in reasons(war)["hasty 4122 with 35-3"]


def test_an_illegal_mission_is_offered_only_skip():
    war = front()
    war.send(PACT, "march 55 to 3719; end")
    assert "holds no enemy" in reasons(war)["hasty 4119 with 35-1"]
    assert (offers(war), war["35-2"].hex) == (["skip"], 4626)
    war.send(NATO, "skip")
    assert war.state.tracks.active is None


@pytest.mark.parametrize("rest", ["end", REST])
def test_one_stop_names_every_overtaken_mission_and_skip_drops_them_all(rest):
    more = ("36-1 4223 4", "36-2 4625 1", "36-hq 4523 1", "57-1 4123 1")
    war = front(*more, mail=f"{ATTACK}; {rest}", plan=PLANS | {"57": "march"})
    war.send(NATO, "next activation; activate 36; hasty 4123 with 36-1; march 36-2 to 4725; end")
    war.send(PACT, "march 55 to 3719; march 57 to 3723; end")
    assert reasons(war) == {"hasty 4119 with 35-1": "4119 holds no enemy unit: 55-1 is now at 3719"}
    (block,) = war.game.briefing(NATO).sealed
    assert [(p.line, p.reason) for p in block.overtaken] == [
        (2, "4123 holds no enemy unit: 57-1 is now at 3723")
    ]
    war.send(NATO, "skip")
    assert (war["36-2"].hex, len(war.events(Stopped))) == (4725, 1)


def test_a_later_activation_that_is_sound_is_not_named():
    war = front("36-2 4625 1")
    war.send(NATO, "next activation; activate 36; march 36-2 to 4725; end")
    war.send(PACT, "march 55 to 3719; end")
    assert [block.overtaken for block in war.game.briefing(NATO).sealed] == [()]


def test_when_nothing_stands_the_formation_is_not_yet_activated():
    war = front(mail=f"{ATTACK}; end")
    war.send(PACT, "march 60 to 4119; end")
    assert (war.asked, war.events(Unsealed)) == ((NATO, "activate"), [])
    assert war.text(war.game.briefing(NATO).held) == f"activate 35; {ATTACK}; end"


@pytest.mark.parametrize(
    "later", ["march 35-hq to 4819", "march 35-3 to 4119", "blow all", "march 35 toward 4626"]
)
def test_lines_that_could_spoil_a_held_attack_wait_with_it(later):
    ground = {"rivers": [(5019, 5020)], "roads": [(5019, 5020)]}
    war = front("35-3 4420 1", mail="march 35-2 to 4626; end", **ground)
    war.send(NATO, f"next activation; activate 35; march 35-2 to 4626; {ATTACK}; {later}; end")
    war.send(PACT, "march 60 to 4119; end")
    assert war.text(war.game.briefing(NATO).held) == f"{ATTACK}; {later}; end"
    assert offers(war) == ["skip", "continue"]
    war.send(NATO, "skip")
    assert war.state.tracks.active is None


def test_units_that_can_no_longer_act_are_left_out_with_no_stop():
    units = ("35-1 4419 1", "35-2 4619 2", "35-3 4624 2", "55-1 4319 9")
    war = field(*units, plan={"55": "hasty"}, active="20g")
    war.send(NATO, "standing retreat never; standing react never")
    marches = "march 35-1 35-2 to 4719; march 35-3 to 4626"
    war.send(NATO, f"next activation; activate 35; {marches}; end")
    war.send(PACT, "hasty 4419 with 55; advance none; end")
    assert ("35-1" in war, war["35-2"].hex, war["35-3"].hex) == (False, 4719, 4626)
    assert not war.events(Stopped)


def test_a_mission_with_no_unit_left_lapses_with_no_stop():
    war = field("35-1 4419 1", "35-3 4624 2", "55-1 4319 9", plan={"55": "hasty"}, active="20g")
    war.send(NATO, "standing retreat never; standing react never")
    war.send(NATO, "next activation; activate 35; march 35-1 to 4719; march 35-3 to 4626; end")
    war.send(PACT, "hasty 4419 with 55; advance none; end")
    assert (war["35-3"].hex, war.events(Stopped)) == (4626, [])
    assert war.text(war.events(Lapsed, NATO)[0].orders) == "march 35-1 to 4719"


def test_charges_that_the_enemy_has_reached_are_left_out_with_no_stop():
    crossings = [(3920, 3921), (5019, 5020)]
    war = front(mail="march 35-2; blow 3920/3921 5019/5020; end", rivers=crossings, roads=crossings)
    war.send(PACT, "march 60 to 3921 via 3920; end")
    assert [event.bridge for event in war.events(BridgeAttacked)] == [hexside(5019, 5020)]
    assert not war.events(Stopped)


def test_a_failed_attack_holds_only_the_later_one_that_counted_on_it():
    units = ("35-3 4019 8", "35-1 4222 1", "55-1 3919 9", "60-1 3920 9", "57-1 3719 9")
    plan = {"55": "hasty", "60": "hasty", "57": "march"}
    war = field(*units, plan=plan, active="20g")
    war.send(NATO, "standing retreat never; standing react never")
    second = "hasty 4222 with 60; move 60 to 4221 via 4020 4121"
    war.send(PACT, f"hasty 4019 with 55; advance none; {second}; march 57 to 3721; end")
    assert "would now draw fire in 4020" in reasons(war, PACT)["hasty 4222 with 60"]
    assert war["57-1"].hex == 3721


def test_a_line_that_fails_in_play_is_given_back_and_skipped_with_its_steps():
    units = ("35-3 4019 1", "55-1 3919 9", "60-1 3820 9", "57-1 3719 9")
    war = field(*units, plan={"55": "hasty", "60": "hasty", "57": "march"}, active="20g")
    war.send(NATO, "standing retreat never")
    second = "hasty 4019 with 60; move 60 to 3920"
    war.send(PACT, f"hasty 4019 with 55; advance none; {second}; look; march 57 to 3721; end")
    assert war.text(war.game.briefing(PACT).held).startswith(second)
    assert offers(war, PACT) == ["skip"]
    war.send(PACT, "skip")
    assert offers(war, PACT) == ["continue"]
    war.send(PACT, "continue")
    assert (war["57-1"].hex, war["60-1"].hex) == (3721, 3820)


def test_after_any_stop_the_held_lines_that_cannot_run_are_found():
    war = field(
        "35-3 4019 8", "55-1 3919 9", "60-1 3719 9", plan=PLANS | {"55": "hasty"}, active="20g"
    )
    war.send(NATO, "standing retreat never")
    war.send(PACT, "hasty 4019 with 55; advance none; look; march 60 to 4019; end")
    assert (list(reasons(war, PACT)), offers(war, PACT)) == (["march 60 to 4019"], ["skip"])


def test_skip_declines_a_step_whose_line_has_failed():
    war = field("35-3 4019 3", "55-1 3919 9", plan={"55": "assault"}, active="20g")
    war.send(NATO, "standing retreat never")
    war.send(PACT, "assault 4019 with 55; advance 55-1 steps 9; end", dice=[7, 10])
    assert (war.asked, offers(war, PACT)) == ((PACT, "advance"), ["skip"])
    war.send(PACT, "skip")
    assert (war["55-1"].hex, war.state.tracks.active) == (3919, None)


def test_skip_needs_an_overtaken_mission():
    war = field("35-1 4419 2", "55-1 3019 9", active="35")
    assert "being held" in war.refused(NATO, "skip").reason
    war.send(NATO, "look; march 35-1 to 4420; end")
    assert "none to skip" in war.refused(NATO, "skip").reason


def test_an_overtaken_reserve_move_leaves_the_others_standing():
    units = ("35-1 4419 2", "35-2 4624 2", "55-1 4019 9")
    war = field(*units, plan={"55": "march"}, active="20g", points=(2, 0))
    war.send(NATO, "next activation; pass; redeploy 35-1 to 4421; redeploy 35-2 to 4625")
    war.send(PACT, "march 55 to 4421; end")
    assert (war.asked, war["35-2"].hex, offers(war)) == ((NATO, "redeploy"), 4625, ["skip"])
    war.send(NATO, "skip")
    assert war.game.turn == 2


def test_no_stop_comes_once_every_engineer_has_worked():
    war = advanced("35-e1 4219 1", "55-1 3005 9", phase="engineering", first=NATO)
    war.send(NATO, "obstruct 4219; look")
    assert (war.game.turn, war.events(Stopped)) == (2, [])


def test_jamming_stops_a_sealed_march_only_if_it_makes_it_illegal():
    for march, stops in (("toward 3030", 0), ("to 3011", 1)):
        units = ("35-1 4019 4", "12pz-hq 3406 1", "60-1 3005 9")
        war = advanced(*units, ew=["12pz-hq"], plan={"60": "march"}, active="35")
        war.send(NATO, "standing jam 60")
        war.send(PACT, f"next activation; activate 20g; march 60 {march}; end")
        war.send(NATO, "end", dice=[8])
        assert len(war.events(Stopped)) == stops


def test_a_sealed_line_is_refused_if_the_enemy_cannot_move_before_it():
    war = field("35-1 4419 2", "55-1 4019 9", phase="reserve", first=NATO, points=(1, 0))
    assert war.accepts(NATO, "redeploy none; activate 35; hasty 4319 with 35-1; end")
    war = field("35-1 4419 2", "36-1 4425 2", "55-1 4019 9", active="35", points=(1, 0))
    war.state.tracks.activated.add("20g")
    war = type(war)(war.state)
    assert war.refused(NATO, "end; activate 36; hasty 4325 with 36-1; end").rule == "10.1"


@pytest.mark.parametrize(("pact", "stops"), [("march 60 to 4119; end", 1), ("end", 0)])
def test_a_block_stored_by_an_earlier_release_still_watches_its_objective(pact, stops):
    war = front()
    saved = json.loads(war.game.save())
    (block,) = saved["desks"]["nato"]["sealed"]
    for entry in block["entries"]:
        entry.pop("prospect", None), entry.pop("setback", None)
    block["watch"] = {"units": [["35-1", 4219, 6, False]], "objectives": [[4119, ["55-1"]]]}
    war.game = Game.load(war.scenario, SEED, json.dumps(saved))
    war.send(PACT, pact)
    assert (len(war.events(Stopped)), war["35-2"].hex) == (stops, 4626)
