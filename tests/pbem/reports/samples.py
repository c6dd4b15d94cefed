"""A position in scenario 20.1 with an attack under way, and one of each thing a report tells."""

from dataclasses import replace

from engine import events as ev
from engine.briefing import Briefing, CommandPoints, Question
from engine.decisions import Activity, Decision, FireKind, Target, Topic
from engine.forces import Side
from engine.hexes import hexside
from engine.orders import Moment
from engine.public_state import Markers, Mission, Phase, Tracks
from engine.view import Score, SeenUnit, Sighting, View
from pbem.catalog import Catalog
from pbem.language.reader import read_orders
from pbem.reports.game_status import ClockStatus, GameStatus, TermsInWords
from pbem.reports.letters import Letter, Report

NATO, PACT = Side.NATO, Side.PACT
SCENARIO = Catalog().scenario("20.1")
BRIDGE = hexside(4610, 4611)


def orders(text):
    reading = read_orders(text, SCENARIO.board, SCENARIO.forces)
    assert not reading.errors
    return tuple(line.order for line in reading.lines)


def _unit(id_, hex_, steps, **state):
    return SeenUnit(SCENARIO.forces.counters[id_], hex_, steps, **state)


VIEW = View(
    scenario=SCENARIO,
    side=NATO,
    tracks=Tracks(turn=2, phase=Phase.MISSION, active="20g"),
    markers=Markers(blown={BRIDGE}),
    mission=Mission(PACT, Activity.ASSAULT, objective=4019, units=["55-1"]),
    units=(
        _unit("60-1", 3619, None, last_seen=Sighting(7, 1)),
        _unit("20g-hq", 3519, None),
        _unit("55-1", 3919, 9),
        _unit("35-3", 4019, 3),
        _unit("35-1", 4120, 2, used=True),
        _unit("35-a1", 4418, 3, fired=True),
        _unit("35-6", 4421, 0),
    ),
    waiting=(),
    plan={},
    real_crossings=(),
    awaited=NATO,
    decision=None,
)
TARGETS = (Target("35-3", 3, 6),)
FIRED = ev.Fired(
    side=PACT,
    fire=FireKind.OFFENSIVE,
    hex=4019,
    bridge=None,
    shots=(ev.Shot("55-1", 3919, 9, 18), ev.Shot("20g-a1", 3519, None, None, indirect=True)),
    targets=TARGETS,
    total=27,
    roll=9,
    modifier=2,
    hits=15,
)

TOLD = [
    (ev.TurnBegan(2), "Turn 2 of 5 (day 1, 08:00)"),
    (
        ev.InitiativeWon(PACT, "mission", 3),
        "The Pact won the initiative on a roll of 3 (rule 3.1).",
    ),
    (ev.Placed(NATO, "35-6", 4421, 0), "You set up 35-6 (a dummy) at 4421"),
    (ev.ReinforcementsDue(NATO, 3), "Reinforcements became due for you: 4th Canadian"),
    (
        ev.Diverted(NATO, 2508),
        "the Pact's reinforcements was blocked, and you sent them in by 2508",
    ),
    (ev.Planned((("55", Activity.HASTY), ("60", None)), True), "55 hasty attack; 60 no mission."),
    (ev.Activated(PACT, "20g"), "The Pact activated 20th Guards Motor Rifle Division (20g)."),
    (ev.Passed(NATO, True), "You had no formation left, and passed."),
    (
        ev.AttackOpened(PACT, Activity.ASSAULT, ("55-1",), 4019, None),
        "The Pact opened an assault on 4019 (Werneck) with 55-1.",
    ),
    (ev.LeftBehind("55-1", ("55-2",)), "55-2 was too far from 55-1 to go with"),
    (ev.Paid(("35-hq", "offmap")), "You spent 2 command points (35-hq, off-map)."),
    (
        ev.Moved(NATO, Activity.REACTION, ("35-1",), 4219, (4119, 4120), 5),
        "Your 35-1 reacted from 4219 to 4120. Route: 4119 4120; 1¼ movement points.",
    ),
    (ev.Exited(PACT, ("55-1",), 4634, 9), "The Pact's 55-1 left the map from 4634"),
    (ev.Restacked(PACT, 3919, "55-1"), "The Pact put 55-1 on top at 3919."),
    (ev.Reorganised(PACT, "split", "55-1", "55-2", 3919, None), "split 55-2 off from 55-1 at 3919"),
    (ev.Sighted(NATO, "55-1", 3919, 9), "You saw 9 steps on 55-1."),
    (ev.DummiesShown(NATO, ("35-6",)), "35-6 had been a dummy."),
    (ev.DummyRemoved(NATO, "35-6", 4421), "was a dummy, and came off the map (rule 6.42)."),
    (ev.Declined(PACT, Topic.REACT, 3919), "No reserves reacted"),
    (
        ev.GunsDeclared(PACT, (("20g-a1", 4019),), ("20g-hq",)),
        "20g-a1 against 4019, directed by 20g-hq.",
    ),
    (FIRED, "Total 27, halved to 13, +2 for a roll of 9: 15 hits."),
    (ev.LossesTaken(NATO, 4019, (ev.Loss("35-3", 2, 1),), 0), "Your 35-3 lost 2 steps (1 left)."),
    (ev.Retreated(NATO, ("35-3",), 4019, 4118), "Your 35-3 fell back from 4019 to 4118"),
    (ev.Advanced(PACT, ("55-1",), 3919, 4019), "55-1 advanced from 3919 into 4019 (Werneck)."),
    (ev.CityTaken(PACT, 3516), "The Pact took control of 3516"),
    (ev.BridgeAttacked(NATO, BRIDGE, "charges", False, 1), "4610/4611 failed on a roll of 1"),
    (ev.BridgeBuilt(PACT, BRIDGE), "The Pact rebuilt the Volkach bridge 4610/4611."),
    (ev.ChargesLifted(BRIDGE), "4610/4611 can no longer be blown by set charges."),
    (ev.PositionChanged(NATO, 4019, True), "You dug an improved position at 4019 (Werneck)."),
    (ev.ShatterChanged(PACT, "55", True), "The Pact's 55th Motor Rifle Regiment (55) shattered"),
    (ev.HqRestored(NATO, "35-hq", 4418), "Your 35-hq returned to play at 4418"),
    (ev.GameEnded(), "The game ended."),
    (
        ev.AnsweredWithReason(NATO, Topic.RETREAT, 4019, orders("retreat"), reason="it saves 2"),
        "By the default for retreat: retreat at 4019 (it saves 2).",
    ),
    (
        ev.AnsweredFor(
            NATO,
            Topic.REACT,
            4019,
            orders("react 35-1"),
            3,
            *orders("standing react 35-1 if hasty"),
        ),
        "By your standing order 3, standing react 35-1 if hasty: react 35-1 at 4019.",
    ),
    (ev.Lapsed(NATO, orders("advance 35-1")), "never came: advance 35-1"),
    (
        ev.Stopped(NATO, "35-1 is gone", "4.63", orders("march 35-1 to 4120")),
        "Your orders stopped. 35-1 is gone (rule 4.63).",
    ),
    (
        ev.LastingHalted(NATO, orders("march 35 to 4120 until arrival")[0], "It has arrived"),
        "march 35 to 4120 until arrival is over. It has arrived.",
    ),
    (ev.Unsealed(NATO, Moment.ACTIVATION), "Your sealed activation orders began to run."),
]
"""An event of each kind in the Standard Game, with words that must tell it."""


DEADLINE = "Tue 11 Mar 2031 13:00 EDT (UTC-04:00)"
AFFAIRS = GameStatus(
    NATO,
    TermsInWords("7 days", None, 14, "standing", True, True, True, False, 0),
    ClockStatus(True, DEADLINE, "6 days", False, False, None, (), 14, None),
    offers=(),
    notes=(),
    finish=None,
)


def question(topic):
    """A question with every field filled in, whether or not the topic uses it."""
    decision = Decision(
        topic,
        NATO,
        hex=4019,
        units=("55-1",),
        hexes=(2508, 2512),
        fire=FireKind.INFILTRATION,
        hits=15,
        targets=TARGETS,
        ways=(("35-hq",), ("offmap",)),
    )
    names = ("35",) if topic in (Topic.ACTIVATE, Topic.PLAN) else ("35-1",)
    return Question(decision, names, (4118,), (BRIDGE,), orders("react 35-1"), orders("react none"))


def briefing(**changes):
    plain = Briefing(
        view=VIEW,
        events=(),
        question=question(Topic.REACT),
        score=Score((2, 0, 6, 1, 0), {NATO: 8, PACT: 1}, (), NATO, "marginal"),
        points=(CommandPoints("35-hq", 1, 1),),
        entries=(),
        dummies=1,
        standing=(),
        sealed=(),
        queued=(),
        held=(),
    )
    return replace(plain, **changes)


def report(briefing, **changes):
    plain = Report(
        briefing,
        first=False,
        whole_map=False,
        seed_hash="ab" * 32,
        seed=None,
        guessable=False,
        echo=None,
        against_computer=False,
    )
    return replace(plain, **changes)


def letter(body, game="bridges", subject_tag=None):
    return Letter(game, "judge+token.3@example.org", subject_tag, body)
