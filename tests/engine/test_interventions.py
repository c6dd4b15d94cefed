"""Rolling a game back, and correcting its position."""

import json

import pytest

from engine.corrections import SetBridge, SetCity, SetMarker, SetUnit
from engine.game import CannotResume, Game
from engine.hexes import hexside
from engine.orders import IllegalOrder
from engine.serialization import to_json
from tests.engine.harness import NATO, PACT, SEED, advanced, field, position

UNITS = ("35-1 4019 4", "35-hq 4519 1", "55-1 3819 9")
ATTACK = "activate 20g; assault 4019 with 55; move 55 to 3919; end"


def test_a_rollback_keeps_standing_orders_drops_sealed_ones_and_rolls_new_dice():
    start = position(*UNITS, plan={"55": "assault"})
    war, game = field(*UNITS), Game.from_position(start.copy(), SEED)
    game.submit(NATO, war.lines("standing retreat never; next reserve; redeploy none"))
    game.submit(PACT, war.lines(ATTACK))
    first = game.take_record().rolls
    game.rewind(start)
    game = Game.load(start.scenario, SEED, game.save())
    nato = game.briefing(NATO)
    assert to_json(game.state) == to_json(start)
    assert (len(nato.standing), nato.sealed, nato.events) == (1, (), ())
    game.submit(PACT, war.lines(ATTACK))
    assert game.take_record().rolls[0].number == first[-1].number + 1


def test_the_snapshots_begin_at_the_start_and_do_not_depend_on_saving_and_loading():
    war, start = field(*UNITS), position(*UNITS, plan={"55": "assault"})

    def snapshots(reload):
        game, found = Game.from_position(start.copy(), SEED), []
        for _ in range(2):
            found += game.take_record().snapshots
            game = Game.load(start.scenario, SEED, game.save()) if reload else game
            assert game.submit(game.awaited, war.lines("pass")).played
        return [to_json(each.state) for each in found + game.take_record().snapshots]

    assert snapshots(reload=True) == snapshots(reload=False)
    assert snapshots(reload=True)[0] == to_json(start)


def test_a_game_that_no_longer_loads_can_be_rolled_back():
    start = position(*UNITS, plan={"55": "assault"})
    saved = Game.from_position(start.copy(), SEED).save()
    damaged = json.dumps(json.loads(saved) | {"position": "another"})
    with pytest.raises(CannotResume):
        Game.load(start.scenario, SEED, damaged)
    game = Game.load_to_rewind(start.scenario, SEED, damaged)
    game.rewind(start)
    assert game.save() == saved


def test_a_game_that_is_over_can_be_rolled_back():
    war = field(*UNITS)
    start = war.state.copy()
    war.send(NATO, "standing pass; auto everything")
    war.send(PACT, "standing pass; pass; plan all none; next plan; plan all none")
    assert war.asked is None
    war.game.rewind(start)
    assert war.asked == (PACT, "plan")  # their standing orders pass out the turn


def test_corrected_steps_are_counted_as_lost_or_as_never_lost():
    war = field(*UNITS, plan={"55": "assault"})
    war.game.correct(
        [SetUnit("35-1", steps=1), SetUnit("35-2", 4219, 2), SetUnit("35-hq", steps=0)]
    )
    assert sorted(war.state.tracks.losses.values()) == [1, 1]
    war.game.correct([SetUnit("35-hq", 4419, 1, used=True), SetUnit("55-1", 3919)])
    assert (war.state.tracks.lost_hqs, war["35-hq"].used) == ({}, True)
    seen = {unit.id: unit.steps for unit in war.game.view(PACT).units}
    assert (seen["35-1"], seen["35-2"]) == (1, None)
    war.send(PACT, "activate 20g; assault 4019 with 55; end")
    assert war.game.briefing(NATO).question.names == ("35-2",)


def test_markers_can_be_corrected():
    river = {"rivers": [(4010, 4110)], "roads": [[4010, 4110]], "terrain": {4005: "city"}}
    war, bridge = advanced(*UNITS, mines=[4012], **river), hexside(4010, 4110)
    changes = [SetMarker(4012, "mines", False), SetMarker(4013, "obstacles", True)]
    war.game.correct([SetBridge(bridge, False), SetCity(4005, PACT), *changes])
    markers = Game.load(war.scenario, SEED, war.game.save()).state.markers
    assert (markers.blown, markers.pact_cities) == ({bridge}, {4005})
    assert (markers.mines, markers.obstacles) == ({}, {4013})


@pytest.mark.parametrize(
    ("wrong", "rule"),
    [
        (SetUnit("35-1", 3819), "8.16"),
        (SetUnit("35-1", 1019), "19.11"),
        (SetUnit("35-1", steps=5), "6.15"),
        (SetUnit("35-2", 4219), "6.15"),
        (SetUnit("99-9", 4219), "6.13"),
        (SetBridge(hexside(4010, 4110), True), "8.17"),
        (SetCity(4005, PACT), "15.1"),
        (SetMarker(4012, "mines", True), "21.1"),
    ],
)
def test_a_wrong_correction_changes_nothing(wrong, rule):
    game = field(*UNITS).game
    before = game.save()
    with pytest.raises(IllegalOrder) as refusal:
        game.correct([SetUnit("35-hq", 4419), wrong])
    assert (refusal.value.rule, game.save()) == (rule, before)


def test_no_correction_inside_an_attack():
    war = field(*UNITS, plan={"55": "assault"})
    war.send(NATO, "standing defend ask")
    war.send(PACT, ATTACK)
    with pytest.raises(IllegalOrder, match="between missions"):
        war.game.correct([SetUnit("35-hq", 4419)])
