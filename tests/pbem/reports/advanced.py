"""A position in scenario 31.6 with every kind of marker, and one of each Advanced thing to tell."""

from dataclasses import replace

from engine import events as ev
from engine.briefing import Question
from engine.decisions import AIR_UNIT, Activity, Decision, FireKind, Target, Topic
from engine.markers import (
    CombatJamming,
    FireStrike,
    Flight,
    GasZone,
    Interdiction,
    Marks,
    Minefield,
    Sortie,
)
from engine.public_state import Markers, Mission, Phase, Tracks
from engine.scenario import Stock, Supply
from engine.view import Score, SeenUnit, Sighting, View
from pbem.catalog import Catalog
from tests.pbem.reports import samples
from tests.pbem.reports.samples import BRIDGE, NATO, PACT

SCENARIO = Catalog().scenario("31.6")
FORCES = SCENARIO.forces
TOPICS = list(Topic)[list(Topic).index(Topic.LAY) :]


def _unit(id_, hex_, steps, **state):
    return SeenUnit(FORCES.counters[id_], hex_, steps, **state)


VIEW = View(
    scenario=SCENARIO,
    side=NATO,
    tracks=Tracks(
        turn=9,
        phase=Phase.MISSION,
        active="20g",
        chemical=True,
        ew_used={"20g-hq"},
        ew_lost={"12pz-hq"},
        stocks={"air:us": 4, "air:su": 7, "adm:us": 2, "gas:us": 1, "persistent_gas:us": 1},
        air_spent={"su": 2},
        air_hits={PACT: 1},
        helicopters_lost={"mi24": 3},
    ),
    markers=Markers(
        obstacles={4220},
        mines={
            4020: Minefield(4020, NATO, False),
            4021: Minefield(4021, NATO, True),
            3819: Minefield(3819, PACT, None),
        },
        interdictions=[Interdiction(4119, PACT, None), Interdiction(3619, NATO, 3)],
        gas=[GasZone(4418, True), GasZone(3012, False)],
    ),
    mission=None,
    units=(
        _unit("60-1", 3619, None, last_seen=Sighting(0, 8)),
        _unit("20g-hq", 3519, None),
        _unit("55-1", 3919, 9, marks=Marks(jammed=2)),
        _unit("35-3", 4019, 3, marks=Marks(disrupted=True)),
        _unit("35-1", 4120, 2),
        _unit("35-e1", 4020, 1, marks=Marks(immune=True)),
        _unit("35-a1", 4418, 3, marks=Marks(contaminated=True)),
        _unit("3m-hq", 4518, 1),
        _unit("26ll-1", 4518, 2),
    ),
    waiting=(),
    plan={},
    real_crossings=(),
    awaited=NATO,
    decision=None,
    flights=(Flight("ah64-1", NATO, 4), Flight("mi24-1", PACT, None, ready=False)),
    lifted=1,
)
TARGETS = (Target("35-3", 3, 4), Target("35-1", 2, 3))
BOMBERS = Sortie(AIR_UNIT, PACT, "su24", 4019, 6, FORCES.aircraft["su24"].profiles[0])
GUNSHIP = Sortie("ah64-1", NATO, "ah64", 4018, 4, FORCES.helicopters["ah64"].profiles[0])
STRIKE = ev.StrikeOpened(PACT, 4019, (), None, 2)
CALLED = ev.AirCalled(PACT, "su", 1, 10, 1, "su24", 6)
SAMS = ev.AntiAircraftFired(NATO, True, AIR_UNIT, "su24", 4019, 3, True, 10, 2, (9, 7), True)
FLAK = ev.AntiAircraftFired(PACT, False, "26ll-1", None, 4518, 0, False, 4, 0, None, False)
SPOTTED = ev.Spotted(PACT, 4019, "55-1", 5, ((ev.Factor.INTELLIGENCE, 3),), 10, False, ())
BOMBED = replace(
    samples.FIRED,
    fire=FireKind.STRIKE,
    shots=(ev.Shot(AIR_UNIT, 4019, 4, 10, modifiers=(ev.Modifier.NIGHT,), airframe="su24"),),
    targets=TARGETS,
    total=10,
    hits=4,
    acquired=False,
)
DISRUPTED = ev.Disrupted(NATO, 4019, ("35-3",))
FLEW = ev.Flew(NATO, Activity.HASTY, ("26ll-1",), 4518, 3918)
JAMMED = ev.ManeuverJammed(
    NATO, "3m-hq", None, "55", ("55-1",), 10, ((ev.Factor.DISTANCE, -2),), 2, False
)
SILENCED = ev.CombatJammed(PACT, "20g-hq", 4019, 8, (), CombatJamming.NO_GUNS, False)
GASSED = ev.Gassed(NATO, "35-a1", 4418, 2, 1, (1, 7, 9), ev.Loss("35-a1", 1, 2), True)
MINED = ev.MineAttack(PACT, ("55-1",), 4020, None, None, (ev.Loss("55-1", 2, None),))

TOLD = [
    (
        ev.Resupplied(NATO, (Supply(Stock.AIR, "us", 3),), (("ah64", 4),)),
        "You received 3 U.S. air points and 4 AH-64 steps.",
    ),
    (ev.Regrouped(NATO, "ah64-1", 4), "You regrouped helicopters: ah64-1 to 4 steps."),
    (JAMMED, "(55): the Pact's 55-1 lost two thirds of the movement allowance."),
    (SILENCED, "jammed the defense of 4019 (Werneck), which left you no helicopters or guns."),
    (STRIKE, "The Pact struck at 4019 (Werneck) with 2 air points."),
    (CALLED, "a roll of 10, -1 for air hits = 9."),
    (ev.Launched(NATO, GUNSHIP), "helicopter ah64-1 (4 steps) came in over 4018, in gunnery mode."),
    (SAMS, "a roll of 10, +3 for strength, -1 for night = 12; it needs 10. Hit check: a roll of 9"),
    (ev.TurnedBack(NATO, ("26ll-1",), 4518, "unacquired"), "found no target, and turned back"),
    (ev.WrittenOff(NATO, "ah64-1", 2), "Your ah64-1 gave up 2 aborted steps as lost"),
    (FLEW, "Your 26ll-1 flew from 4518 to 3918."),
    (SPOTTED, "a roll of 5, +3 for intelligence = 8; it needs 10."),
    (DISRUPTED, "Your 35-3 became disrupted."),
    (ev.Interdicted(PACT, 4119, ("20g-a1",), None), "The Pact's 20g-a1 interdicted 4119."),
    (ev.InterdictionLifted(NATO, 3619), "That ended your own interdiction of 3619"),
    (ev.Delayed(NATO, ("35-1",), 4119, 3, 9, 2, 5), "your 35-1 needed 5 more movement points."),
    (ev.HeldUp(PACT, ("55-1",), 4020, "mines"), "Mines halted the Pact's 55-1 at 4020."),
    (ev.GasReleased(PACT, 4418, True), "The Pact released persistent gas on 4418"),
    (GASSED, "Your 35-a1 lost 1 step (2 left) and was contaminated."),
    (ev.Contaminated(NATO, ("35-1",), 4419), "The gas at 4419 contaminated your 35-1."),
    (ev.Decontaminated(NATO, "3m-hq", ("35-1",), 4120), "Your 3m-hq decontaminated 35-1 at 4120."),
    (ev.ObstaclesChanged(NATO, 4220, "35-e1", True), "Your 35-e1 put up obstacles at 4220"),
    (ev.MinesLaid(NATO, 4021, "35-e1", True), "Your 35-e1 laid dummy mines at 4021."),
    (ev.MinesRemoved(PACT, 4021, None), "The minefield at 4021 was a dummy"),
    (MINED, "In the mines at 4020, the Pact's 55-1 lost 2 steps."),
]
"""An event of each kind that the Advanced Game adds, with words that must tell it."""


def briefing(**changes):
    victory = SCENARIO.victory
    score = Score((0,) * len(victory.awards), {NATO: 5, PACT: 0}, (None,), None, None)
    return samples.briefing(**{"view": VIEW, "question": None, "score": score} | changes)


def asking(topic, side=NATO, *, attacked=False):
    """A question with every field filled in, in a strike or an attack where the topic has one."""
    view = replace(VIEW, side=side, awaited=side)
    if attacked or topic in (Topic.COVER, Topic.HELI, Topic.REACT):
        view = replace(view, mission=Mission(PACT, Activity.ASSAULT, 4019, units=["55-1"]))
    elif topic in (Topic.AIR, Topic.FLAK):
        strike = FireStrike(PACT, 4019, aircraft="su24", air_steps=6)
        markers = replace(view.markers, sorties=[BOMBERS])
        view = replace(view, tracks=replace(view.tracks, strike=strike), markers=markers)
    names = {Topic.ACTIVATE: "35", Topic.PLAN: "55", Topic.JAM: "55"}
    names |= {Topic.COVER: "ah64-1", Topic.HELI: "ah64-1"}
    units = (AIR_UNIT,) if topic is Topic.FLAK else ("35-1",)
    question = Question(
        Decision(topic, side, 4019, units, (4019,), hits=8, targets=TARGETS),
        names=(names.get(topic, "35-1"),),
        hexes=() if topic is Topic.REDEPLOY else (4118,),
        bridges=(BRIDGE,),
        engineers=("35-e1",),
        helicopters=("ah64-1",),
        guns=("35-a1",),
        jammers=("3m-hq",),
        flak=(2,),
    )
    return briefing(view=view, question=question)
