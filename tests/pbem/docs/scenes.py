"""Positions on the real map in which the manual's orders can be played."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from engine.events import Lapsed, Stopped
from engine.forces import Side
from pbem.language.reader import read_orders
from tests.engine.harness import NATO, PACT, War, advanced_position, position, scenario_war
from tests.engine.idle import idle, idle_out_turn
from tests.engine.rules.test_reinforcements import arriving


@dataclass(frozen=True)
class Scene:
    make: Callable[[], War]
    side: Side
    mail: str = "{}"
    """The whole mail, round the lines under test."""
    before: tuple[tuple[Side, str], ...] = ()
    dice: tuple[int, ...] = ()
    """The first rolls. The others are 5."""

    def sending(self, mail):
        return replace(self, mail=mail)

    def after(self, *mails, side=None, dice=()):
        return replace(self, before=self.before + mails, side=side or self.side, dice=dice)

    def objection(self, lines):
        """Why these lines do not run here. None if each is accepted, and none lapses or stops."""
        war = self.make()
        war.dice += self.dice
        for side, mail in self.before:
            war.send(side, mail)
        war.history.clear()
        mail = self.mail.format(lines)
        if errors := read_orders(lines, war.scenario.board, war.scenario.forces).errors:
            return errors[0].reason
        if errors := war.game.check(self.side, war.lines(mail)).errors:
            return errors[0].reason
        war.send(self.side, mail)
        return next((each for each in war.events(Lapsed | Stopped, self.side) if each.orders), None)


def _on_the_map(make, side, units, change=lambda state: None, **how):
    def war():
        state = make(*filter(None, units.split(", ")), real_map=True, **how)
        change(state)
        return War(state)

    return Scene(war, side)


standard = partial(_on_the_map, position)
advanced = partial(_on_the_map, advanced_position)


def scenario(id_, side, *question):
    return Scene(lambda: idle(scenario_war(id_), *question), side)


def _lose_hq(state):
    state.tracks.lost_hqs["35-hq"] = 1


def _without_hq():
    war = standard(NATO, "35-1 4418 2, 55-1 3001 9", _lose_hq).make()
    war.send(NATO, "standing restore ask")
    idle_out_turn(war)
    return war


def _diverted():
    """The open roads at 2508 and 2518 are equally far from 2513."""
    blocks = "place 35-3 at 2513 steps 1; place 35-4 at 2516"
    war = arriving("hexes = [2513]", nato=f"{blocks}; standing divert ask")
    war.send(PACT, "activate 20g; march 55 toward 3018; end")
    return war


BRIGADE = "35-1 4418 2, 35-2 4418 2, 35-3 4419 3, 35-hq 4418 1, 35-a1 4418 3"
DIVISION = "55-1 3819 9, 60-1 3819 0, 20g-hq 3619 1, 20g-a1 3619 1, 20g-a4 3619 1"
ASK = "ask everything"

nato_move = partial(standard, NATO, active="35", points=(4, 0))
NATO_MOVE = nato_move(BRIGADE)
NATO_CHOICE = standard(NATO, BRIGADE, first=NATO, points=(4, 0))


def pact_move(units, mission, active="20g", make=standard, **how):
    plan = {name: mission for name in ("55", "57", "60", "112", "207") if f"{name}-" in units}
    return make(PACT, units, active=active, first=PACT, plan=plan, **how)


GUNS = "20g-hq 3619 1, 20g-a1 3619 1, 20g-a4 3619 1"
BATTLE = f"55-1 3819 9, 60-1 3820 5, {GUNS}, 35-3 4019 1"
ASSAULT = pact_move(BATTLE, "assault")
ATTACK = "assault 4019 with 55; move 55 to 3919"
DEFENCE = pact_move(
    f"55-1 3919 9, {GUNS}, 35-3 4019 3, 35-1 4119 2, 35-a1 4418 3, 35-hq 4418 1", "assault"
).after((NATO, ASK), (PACT, "assault 4019 with 55"), side=NATO)
HELD = pact_move(f"55-1 3919 9, {GUNS}, 35-1 4019 4, 35-3 4019 2", "assault")
ENTRY = scenario("20.1", PACT, 1, PACT, "plan").after((PACT, "plan all march"))

STOCKS = {
    f"{stock}:{nation}": 4
    for stock in ("air", "adm", "mines", "gas", "persistent_gas")
    for nation in ("us", "su")
}
ARSENAL = {
    "stocks": STOCKS,
    "flights": {"mi24-1": 4, "mi24-2": 2, "ah64-1": 3, "ah64-2": 2},
    "ew": ["39g-hq", "3m-hq"],
    "transport": (4, 4),
}
armed = partial(advanced, **ARSENAL)
THIRTY_NINTH = (
    "112-1 3818 9, 39g-hq 3718 1, 39g-a1 3718 1, 39g-a2 3718 1, 39g-a3 3718 1, 39g-a4 3718 1, "
    "8ga-a1 3718 1, 207-1 3718 3, 3m-hq 4618 1"
)
STRIKES = pact_move(f"{THIRTY_NINTH}, 35-3 4018 3, 35-1 4018 2", "assault", "39g", armed)
AMERICANS = pact_move(f"{THIRTY_NINTH}, 1/3-1 4018 6", "assault", "39g", armed)
STORM = "assault 4018 with 112; move 112 to 3918"
US_MOVE = armed(NATO, "1/3-hq 4418 1, 3m-hq 4418 1, 3m-a1 4418 3, 112-1 4018 5", active="1/3")
engineers = partial(armed, phase="engineering")

UNDER_FIRE = pact_move("55-1 3820 9, 35-3 4019 1", "hasty").after(
    (PACT, "standing halt ask; hasty with 55; move 55-1 to 4020 via 3919")
)

SCENES = {
    "place": [scenario("20.1", NATO, 1, NATO, "place").sending("{}; place rest; end")],
    "blow": [scenario("20.1", NATO, 1, NATO, "blow")],
    "build": [
        engineers(NATO, "3m-e1 4610 1", first=NATO, blown=[(4610, 4611)]),
        engineers(NATO, "3m-e1 5413 1", first=NATO, blown=[(5413, 5412)]),
    ],
    "dig": [
        engineers(NATO, "3m-e1 4019 1", first=NATO),
        engineers(NATO, "3m-e2 4018 1", first=NATO),
    ],
    "plan": [scenario("20.1", PACT, 2, PACT, "plan")],
    "activate": [
        pact_move(f"{THIRTY_NINTH}, 35-3 4018 9, 35-4 4220 1", "assault", None, armed),
        NATO_CHOICE,
        pact_move(BATTLE, "assault", None),
    ],
    "pass": [NATO_CHOICE],
    "form": [
        scenario("20.1", PACT, 2, PACT, "activate").sending("activate 20g; {}"),
        US_MOVE,
    ],
    "march": [
        NATO_MOVE,
        ENTRY.sending("activate 20g; {}"),
        scenario("20.1", PACT, 2, PACT, "plan").sending(
            "plan 57 march; next activation; activate 20g; {}"
        ),
        pact_move("55-1 3719 5, 55-2 3819 4, 20g-hq 3619 1", "march"),
        pact_move("55-1 5632 5, 20g-hq 5632 1", "march", exits=[5634]),
    ],
    "hasty": [
        pact_move(f"60-1 3919 9, 57-1 3619 9, {GUNS}, 35-3 4019 1", "hasty"),
        nato_move("35-1 5413 2, 35-hq 5414 1"),
    ],
    "assault": [
        pact_move(f"55-1 3919 9, 60-1 4020 5, {GUNS}, 35-3 4019 1", "assault"),
        nato_move("35-1 4610 2, 35-hq 4612 1"),
    ],
    "move": [
        pact_move(f"55-1 3719 9, {GUNS}, 35-3 4019 1", "assault").sending(
            "assault 4019 with 55; {}"
        ),
        pact_move(f"60-1 3919 9, {GUNS}", "hasty").sending("hasty with 60; {}"),
    ],
    "lead": [
        pact_move(f"55-1 3919 5, 55-2 3918 4, {GUNS}, 35-3 4019 1", "assault").sending(
            "assault 4019 with 55; {}"
        )
    ],
    "pay": [
        nato_move("35-1 4418 2, 35-hq 4418 1").sending("hasty with 35-1; {}"),
        nato_move("4cmbg-1 4418 2, 4cmbg-2 4419 2, 4cmbg-hq 4418 1", active="4cmbg").sending(
            "assault with 4cmbg-1 4cmbg-2; {}"
        ),
    ],
    "support": [ASSAULT.sending(f"{ATTACK}; {{}}")],
    "fire": [ASSAULT.sending(f"{ATTACK}; {{}}")],
    "advance": [ASSAULT.sending(f"{ATTACK}; {{}}")],
    "kill": [
        pact_move(f"55-1 3919 9, {GUNS}, 35-1 4019 4, 35-3 4019 1", "assault").after(
            (NATO, "standing retreat never; standing defend never"),
            (PACT, "standing kill ask; assault 4019 with 55; support 20g-a1"),
        )
    ],
    "end": [NATO_MOVE],
    "look": [NATO_MOVE],
    "undecided": [NATO_MOVE],
    "continue": [NATO_MOVE.after((NATO, "march 35-1 to 4120; look; end"))],
    "skip": [ASSAULT.after((PACT, f"{ATTACK}; advance none; assault 4019 with 60; end"))],
    "sit": [NATO_MOVE],
    "redeploy": [
        armed(
            NATO,
            "3m-e1 5413 1, 3m-e2 4018 1, 35-e1 4119 1, 36-e1 4220 1, 3m-hq 4418 1",
            phase="reserve",
            first=NATO,
            points=(4, 0),
            blown=[(5413, 5412)],
        ),
        standard(NATO, BRIGADE, phase="reserve", first=NATO, points=(4, 0)),
    ],
    "restore": [Scene(_without_hq, NATO)],
    "react": [
        DEFENCE,
        pact_move(
            "112-1 3918 9, 39g-hq 3718 1, 26ll-2 4018 1, 26ll-1 5020 2, 26ll-hq 5020 1",
            "assault",
            "39g",
            armed,
        ).after((NATO, "standing react ask"), (PACT, "assault 4018 with 112"), side=NATO),
    ],
    "guns": [DEFENCE.after((NATO, "react none"))],
    "defend": [
        HELD.after((NATO, "standing defend ask"), (PACT, "assault 4019 with 55"), side=NATO),
        pact_move(f"55-1 3919 9, {GUNS}, 1/3-1 4019 2", "assault", make=armed).after(
            (NATO, "standing defend ask; standing cover ah64-1 standoff at 4218"),
            (PACT, "assault 4019 with 55"),
            side=NATO,
        ),
    ],
    "retreat": [
        HELD.after((NATO, "standing retreat ask"), (PACT, "assault 4019 with 55"), side=NATO)
    ],
    "shoot": [
        pact_move(f"55-1 3819 9, {GUNS}, 35-1 4020 2", "hasty").after(
            (NATO, "standing shoot ask"),
            (PACT, "hasty with 55; move 55 to 3918 via 3919"),
            side=NATO,
        )
    ],
    "divert": [Scene(_diverted, NATO)],
    "split": [NATO_MOVE],
    "merge": [nato_move("35-3 4418 2, 35-5 4418 1, 35-hq 4418 1")],
    "transfer": [NATO_MOVE],
    "remove": [nato_move("35-6 4418 0, 35-hq 4418 1")],
    "top": [
        pact_move(f"55-1 3719 5, 60-1 3819 4, {GUNS}", "march").sending("march 55-1 to 3819; {}")
    ],
    "halt": [UNDER_FIRE],
    "proceed": [UNDER_FIRE],
    "raze": [
        nato_move("35-1 4019 2, 35-hq 4418 1", positions=[4019]).sending("march 35-1 to 4120; {}")
    ],
    "standing": [NATO_MOVE, STRIKES, STRIKES.after(side=NATO), ASSAULT.after(side=NATO)],
    "next": [ASSAULT, ASSAULT.after(side=NATO)],
    "cancel": [
        ASSAULT.after((PACT, "next plan; plan 55 assault")),
        ASSAULT.after((PACT, "standing retreat; standing shoot never; standing guns never")),
    ],
    "stop": [NATO_MOVE.sending("{}; march 35-1 to 4120")],
    "strike": [STRIKES, US_MOVE],
    "air": [STRIKES.sending("strike 4018 air; {}")],
    "spotter": [
        pact_move(
            "112-1 3918 9, 39g-hq 3718 1, 39g-a1 3718 1, 35-3 4018 3", "assault", "39g", armed
        ).sending("strike 4018 with 39g-a1; {}")
    ],
    "disrupt": [
        STRIKES.after(
            (NATO, "standing disrupt ask"), (PACT, "strike 4018 with all"), side=NATO, dice=(10,)
        )
    ],
    "lose": [
        pact_move(f"{THIRTY_NINTH}, 35-3 4018 3, 35-1 4018 2", "assault", "39g", armed).after(
            (NATO, "standing disrupt never; standing lose ask"),
            (PACT, "strike 4018 with all"),
            side=NATO,
            dice=(1, 7),
        )
    ],
    "interdict": [STRIKES],
    "scatter": [STRIKES, US_MOVE],
    "gas": [STRIKES],
    "heli": [
        pact_move("112-1 3919 9, 39g-hq 3718 1, 35-3 4019 3", "assault", "39g", armed).sending(
            "assault 4019 with 112; {}"
        )
    ],
    "cover": [AMERICANS.after((NATO, "standing cover ask"), (PACT, STORM), side=NATO)],
    "flak": [
        AMERICANS.after((NATO, "standing flak ask"), (PACT, "strike 4018 with mi24-1"), side=NATO),
        STRIKES.after(
            (NATO, "standing flak ask"), (PACT, "strike 4018 air; air low bombing"), side=NATO
        ),
    ],
    "abort": [
        STRIKES.after(
            (
                PACT,
                "standing abort ask; form mi24-3 steps 1; strike 4018 with mi24-2; heli gunnery",
            ),
            dice=(9,),
        )
    ],
    "fly": [pact_move(THIRTY_NINTH, "march", None, armed).sending("activate 39g with 207; {}")],
    "jam": [
        STRIKES.sending(f"{STORM}; {{}}"),
        armed(NATO, "35-1 4018 2, 35-hq 4418 1, 39g-hq 3718 1", first=NATO).after(
            (PACT, "standing jam ask"), (NATO, "activate 35"), side=PACT
        ),
    ],
    "demolish": [
        engineers(NATO, "3m-e1 5413 1", first=NATO),
        engineers(NATO, "3m-e1 4610 1", first=NATO),
    ],
    "lay": [
        engineers(NATO, "3m-e1 4018 1", first=NATO),
        engineers(NATO, "3m-e1 4118 1", first=NATO),
    ],
    "sweep": [
        engineers(PACT, "39g-e1 4018 1", first=PACT, mines=[4018]),
        engineers(PACT, "39g-e1 4118 1", first=PACT, mines=[4118]),
    ],
    "obstruct": [engineers(NATO, "3m-e1 4018 1", first=NATO)],
    "unblock": [engineers(PACT, "39g-e1 4018 1", first=PACT, obstacles=[4018])],
    "decontaminate": [
        engineers(
            NATO,
            "3m-hq 4418 1, 1/3-1 4018 2, 3m-e1 6030 1",
            first=NATO,
            marks={"1/3-1": {"contaminated": True}},
        ).after((NATO, "standing decontaminate ask; engineer none"))
    ],
}
"""By an order's first word."""
SCENES["ask"] = SCENES["auto"] = SCENES["standing"]
SCENES |= dict.fromkeys(("hold", "give", "keep", "reserve"), SCENES["standing"])
SCENES["release"] = [NATO_MOVE.after((NATO, "hold Werneck; keep 35-a1 back"))]
SCENES["cancel"] += SCENES["release"]
