"""Makes docs/reference/game-tables.md from the rules. Run `python -m tools.docs.tables`."""

from fractions import Fraction
from itertools import compress, groupby
from types import SimpleNamespace

from engine.board import Terrain
from engine.forces import Kind, UnitType
from engine.loading.counter_mix import load_counter_mix
from engine.markers import CombatJamming
from engine.rules import fire, movement_costs, night, terrain
from engine.rules.advanced import acquisition, anti_aircraft, gas, jamming
from pbem.catalog import Catalog
from tests.engine.harness import position
from tests.pbem.docs.pages import ROOT, table

PATH = ROOT / "docs/reference/game-tables.md"
MIX = load_counter_mix(Catalog().files("31.6").forces)
INFANTRY, CAVALRY, ARMOR = (
    Kind(type_, type_, type_, 1, 1) for type_ in (UnitType.MECH, UnitType.CAVALRY, UnitType.ARMOR)
)
DIE = range(1, 11)
HERE, THERE = 4019, 4020


def points(quarters):
    return Fraction(quarters, terrain.POINT)


def step(**features):
    """What it costs to go from one hex to the next, on a plain with these features."""
    return terrain.links(position(**features).scenario)[HERE][THERE]


def by_roll(effect, rolls):
    """Rows of a run of rolls and its effect. The first and the last run are open-ended."""
    runs = [(list(run), result) for result, run in groupby(rolls, effect)]
    for run, result in runs:
        span = f"{run[0]} to {run[-1]}" if len(run) > 1 else run[0]
        if run[0] == rolls[0]:
            span = f"{run[-1]} or less"
        elif run[-1] == rolls[-1]:
            span = f"{run[0]} or more"
        yield span, *result


def yes(truth):
    return "yes" if truth else "no"


def missions():
    def cost(activity, dark):
        return night.activity_cost(SimpleNamespace(night=dark), activity, shattered=False)

    rows = [
        (
            activity,
            points(allowance),
            yes(not activity.attack),
            cost(activity, 0),
            cost(activity, 1),
        )
        for activity, allowance in movement_costs.ALLOWANCE.items()
    ]
    yield "## Missions (4.7, 8)"
    yield table(("Mission", "Movement points", "Road rate", "Command points", "At night"), rows)
    yield "Command points are for each Pact regiment or NATO hex. The Pact's reactions are free."


def terrain_effects():
    def cover(kind, kind_of_ground, **how):
        return terrain.cover(kind, kind_of_ground, **({"hill": False, "position": False} | how))

    def row(each):
        reaching = [terrain.projects_zone(kind, each) for kind in (INFANTRY, CAVALRY, ARMOR)]
        zones = {3: "all", 2: "infantry, cavalry, engineers", 0: "none"}[sum(reaching)]
        covers = [
            f"{cover(kind, each, offensive=True)} / {cover(kind, each, offensive=False)}"
            for kind in (INFANTRY, ARMOR)
        ]
        cost = points(step(terrain={THERE: each}).terrain)
        return each, cost, zones, *covers, yes(each in terrain.CLOSE_TERRAIN)

    headings = ("Terrain", "To enter", "Zones that reach in", "Infantry's cover", "Others' cover")
    yield "## Terrain (8.8)"
    yield table((*headings, "Close"), map(row, Terrain))
    yield (
        "Cover adds to the defense of each step, against offensive fire / against any other. Into\n"
        "or out of close terrain, all but infantry fire at 1 a step. A river halves fire across it."
    )
    border = [(HERE, THERE)]
    extras = {
        "Hill": step(hills=[THERE]).terrain - step().terrain,
        "River": step(rivers=border).river,
        "The Main": step(main=border).river,
        "Bridge, in place of its river": terrain.BRIDGE_COST,
    }
    rows = [(name, f"+{points(cost)}") for name, cost in extras.items()]
    rows += [(f"Road rate: {kind}", points(cost)) for kind, cost in terrain.ROAD_COST.items()]
    yield table(("Feature", "Movement points"), rows)
    rows = [
        (name, *(cover(k, Terrain.CLEAR, offensive=True, **{key: True}) for k in (INFANTRY, ARMOR)))
        for name, key in (("Hill", "hill"), ("Improved position", "position"))
    ]
    yield table(("More cover against offensive fire", "Infantry", "Others"), rows)


def combat():
    totals = (1, 2, 4, 6, 8, 10, 12, 16, 20, 24, 30, 40)
    yield "## Hits (11.42, 11.91)"
    yield (
        "Hits are half the total fire strength, rounded down, and the die's modifier. A step dies\n"
        "for as many hits as its defense and cover. A strike on a hex that is not acquired starts\n"
        "from a quarter."
    )
    rows = [("Modifier", *(f"{fire.HIT_MODIFIER[roll]:+}" for roll in DIE))]
    rows += [(f"Strength {n}", *(fire.hits_for(n, roll) for roll in DIE)) for n in totals]
    yield table(("Die", *DIE), rows)


def units():
    pools = [pool for each in MIX.pools.values() for pool in each.values()]
    kinds = {(p.formation.nation.upper(), p.kind.name): p.kind for p in pools}
    rows = [(nation, kind) for (nation, _), kind in sorted(kinds.items(), key=lambda k: k[0][0])]
    yield "## Units"
    yield "Fire and defense are for each step. Many values are [estimates](map-and-forces.md)."
    yield table(
        ("Nation", "Unit", "Type", "Fire", "Defense", "Range", "Command points"),
        [
            (nation, k.name, k.type, k.fire or "", k.defense, k.range or "", k.points or "")
            for nation, k in rows
        ],
    )


def flying():
    def named(airframe):
        return airframe.nation.upper(), airframe.name

    airframes = (*MIX.helicopters.values(), *MIX.aircraft.values())
    yield "## Helicopters and aircraft (23, 25.3)"
    yield table(
        ("Nation", "Type", "Mode", "Altitude", "Fire", "Range", "Defense", "Halved at night"),
        [
            (*named(each), p.mode, p.altitude, p.fire, p.range, p.defense, yes(each.night_halved))
            for each in airframes
            for p in each.profiles
        ],
    )
    yield "## Air calls (25.72)"
    yield table(
        ("Die, less air hits", *map(str.upper, MIX.air_calls)),
        [
            (roll, *(f"{steps} {MIX.aircraft[id_].name}" for id_, steps in calls))
            for roll, calls in enumerate(zip(*MIX.air_calls.values(), strict=True), 1)
        ],
    )

    def flak(roll):
        aborted, checked = anti_aircraft.result(roll)
        return aborted, yes(checked)

    yield "## Anti-aircraft fire (24.4)"
    yield table(("Die and strength", "Steps aborted", "Hit check"), by_roll(flak, range(1, 30)))


def strikes():
    def jammed(roll):
        thirds = jamming.thirds_lost(roll)
        moves = {0: "no effect", 3: "used"}.get(thirds, f"{Fraction(thirds, 3)} of its move lost")
        silence = jamming.silence(roll)
        return moves, silence.name.lower().replace(
            "_", " "
        ) if silence > CombatJamming.NONE else "none"

    def gassed(roll):
        words = ("losses", "contaminated")
        effects = (gas.effect(roll, persistent=persistent) for persistent in (True, False))
        return tuple(", ".join(compress(words, effect)) or "none" for effect in effects)

    yield "## Acquisition (25.73)"
    yield table(("Terrain", "Modified die needed"), acquisition.NEEDED.items())
    yield "## Jamming (22.4)"
    yield table(("Modified die", "Maneuver", "Combat"), by_roll(jammed, range(1, 15)))
    yield "Each combat result includes those above it."
    yield "## Gas (27.5)"
    yield table(("Modified die", "Persistent", "Non-persistent"), by_roll(gassed, range(1, 13)))


def page():
    parts = (missions, terrain_effects, combat, units, flying, strikes)
    opening = [
        "<!-- Made from the engine by `python -m tools.docs.tables`. -->",
        "# Game tables",
        "The figures that the referee plays by. Numbers in parentheses are rules: mail `rule 8.8`\n"
        "for more. The die has ten sides. From the helicopters on, all is the Advanced Game.",
    ]
    return "\n\n".join([*opening, *(block for part in parts for block in part())]) + "\n"


if __name__ == "__main__":
    PATH.write_text(page(), encoding="utf-8")
