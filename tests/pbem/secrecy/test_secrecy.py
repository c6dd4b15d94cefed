import re
from dataclasses import fields, is_dataclass
from random import Random
from typing import get_args, get_type_hints

import pytest

from engine.decisions import Jamming, Travel
from engine.forces import Counter, Profile
from engine.scenario import Scenario
from engine.state import State
from engine.view import Sighting, Waiting
from pbem.catalog import Catalog
from tests.engine.harness import NATO, PACT, field, scenario_war
from tests.pbem.secrecy import ledger
from tests.pbem.secrecy.obtainable import letters, rendered
from tests.pbem.secrecy.trial import Depth, Trial
from tests.pbem.secrecy.twins import CHANGES
from tools import secrecy

WHOLE = {Scenario, Counter, Profile, Sighting, Jamming, Waiting, Travel}
"""Open or secret as a whole, along with the field that holds them."""


def parts_of(hint):
    if not is_dataclass(hint):
        return {part for inner in get_args(hint) for part in parts_of(inner)}
    inner = () if hint in WHOLE else get_type_hints(hint).values()
    return {hint}.union(*map(parts_of, inner))


def test_every_field_of_a_game_is_classified_as_open_or_secret():
    for type_ in (parts_of(State) - WHOLE) | ledger.SECRET.keys() | ledger.OPEN.keys():
        classified = [*ledger.SECRET.get(type_, ()), *ledger.OPEN.get(type_, "").split()]
        assert sorted(classified) == sorted(each.name for each in fields(type_)), type_


def test_every_kind_of_secret_is_changed_and_counted():
    classified = {kind for kinds in ledger.SECRET.values() for kind in kinds.values()}
    changed = {change.__name__.replace("_", " ") for change in CHANGES}
    assert classified <= changed <= ledger.secrets(scenario_war("20.1").game, NATO).keys()


@pytest.mark.parametrize(("id_", "seed", "mails"), [("20.1", 1, 6), ("31.2", 3, 8)])
def test_a_sample_of_positions_gives_nothing_away(id_, seed, mails):
    tally = secrecy.examine(id_, seed, mails, lambda _: Depth())
    counts = tally["counts"]
    assert tally["faults"] == []
    assert counts["positions"] == counts["as mailed: report, HTML"] >= mails - 1
    assert counts["differed: steps"] and counts["mails played on"]


@pytest.mark.slow
def test_pictures_the_stand_in_and_the_referees_own_mails_give_nothing_away():
    trial, everything = Trial(Catalog().scenario("20.1"), 1), ("report", *secrecy.OTHER_LETTERS)
    trial.play_out("easy", "default", False, 6)
    depth = Depth(everything, everything, auto=True, by_mail=True)
    compared = " ".join(trial.examine(4, trial.mails[4].side, Random(1), depth))
    assert re.search(r"check, \w+\.png", compared) and "report, map.png" in compared
    assert re.search(r"pad, [\w-]+\.html", compared)
    assert "`auto`" in compared and "by mail: archive" in compared


@pytest.mark.slow
def test_runs_add_up(tmp_path, capsys):
    first = secrecy.take(["20.1"], 1, tmp_path / "tallies", workers=1)
    assert "20.1, seed 1: " in capsys.readouterr().out
    assert secrecy.take(["20.1"], 1, tmp_path / "tallies") == first
    assert capsys.readouterr().out == ""


@pytest.mark.soak
def test_five_thousand_positions_give_nothing_away():
    tallies = secrecy.take(Catalog().ids(), 5000)
    counts = secrecy.total(tallies)
    assert [fault for tally in tallies for fault in tally["faults"]] == []
    assert counts["positions"] >= 5000
    for kind in ledger.secrets(scenario_war("20.1").game, NATO):
        assert counts[f"differed: {kind}"], kind


def test_direct_fire_out_of_sight_is_worded_without_its_steps():
    crossing = {"main": [(4019, 4018)], "roads": [(4019, 4018)]}
    war = field("35-1 6019 2", "55-1 4019 8", plan={"55": "hasty"}, active="20g", **crossing)
    war.send(PACT, "hasty 4019/4018 with 55; end")
    report = letters(war.game, NATO, "pass", "pass", "")["report"]
    words = " ".join(rendered(report, drawing=False)["text"].split())
    assert "55-1, strength hidden. Total 24" in words
