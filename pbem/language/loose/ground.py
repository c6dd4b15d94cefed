"""The meanings of moves, attacks and the Pact's plan."""

from engine.decisions import MAIN_TOPICS, Activity, Topic
from engine.forces import Side
from engine.hexes import Hex, adjacent
from engine.orders import ALL, Attack, Group
from engine.phrases import listed
from pbem.language.loose import works
from pbem.language.loose.bridges import bridges_named
from pbem.language.loose.clauses import ATTACKS
from pbem.language.loose.locating import slots_of
from pbem.language.loose.mentions import Missing
from pbem.language.loose.progress import IN_RESERVE, STAY
from pbem.language.loose.routes import route
from pbem.language.loose.slots import AIMING, Slots
from pbem.language.words.lexicon import Kind


def stay(slots: Slots) -> list[str]:
    """Units that are to do nothing, as in "35-3 holds"."""
    slots.clause.spots = [spot for spot in slots.clause.spots if spot.tag.kind is not Kind.GROUP]
    group = slots.group(slots.actors())
    return [f"plan {group} none" if slots.progress.stage is Topic.PLAN else f"{STAY} {group}"]


def in_reserve(slots: Slots) -> list[str]:
    """ "57t in reserve", among missions. A Pact regiment needs that mission in the plan (4.43)."""
    progress, formations = slots.progress, slots.state.scenario.forces.formations
    slots.clause.spots = [spot for spot in slots.clause.spots if spot.tag.kind is not Kind.GROUP]
    names = slots.actors()
    named = progress.counters(Group(tuple(names))) if progress.side is Side.PACT else []
    regiments = [id_ for id_ in _regiments(slots, named) if formations[id_].regiment]
    if regiments and progress.asked and progress.asked.topic is Topic.PLAN:
        return [f"{IN_RESERVE} {slots.group(names if ALL in names else regiments)}"]
    if others := [id_ for id_ in regiments if slots.state.plan.get(id_) is not Activity.RESERVE]:
        slots.doubts.append(
            f"Your plan does not put {listed(others)} in reserve, so this only holds"
        )
    return [f"{STAY} {slots.group(names)}"]


def nothing(slots: Slots) -> list[str]:
    """ "No", "none" or "pass", as the answer to the question."""
    progress = slots.progress
    stage = progress.stage
    if slots.clause.verbs == ["pass"] and stage in (Topic.ACTIVATE, Topic.PLAN):
        return ["pass"]
    if progress.answered and stage is Topic.ACTIVATE and not progress.heading:
        return [""]
    if progress.answered and not (progress.heading or stage in (Topic.REDEPLOY, Topic.MISSION)):
        slots.doubts.append("It is not clear what this line declines")
    if stage is Topic.MISSION:
        return ["" if progress.heading else "end"]
    return ["pass" if stage is Topic.ACTIVATE else f"{stage} none"]


def move(slots: Slots) -> list[str]:
    clause, progress = slots.clause, slots.progress
    if progress.placing and clause.verb not in ("march", "fly", "enter"):
        return works.place(slots)
    if _only_plans(slots):
        return plan(slots)
    lasting = slots.flag("lasting")
    names = slots.actors()
    if not names and progress.group and progress.attack:
        names = list(progress.attack.group.names)
    elif not names and progress.heading == "units" and progress.group:
        names = list(progress.group.names)
    group = slots.group(names)
    counters = slots.state.scenario.forces.counters
    moving = progress.counters(Group(tuple(names)))
    airborne = bool(moving) and all(counters[id_].kind.airmobile for id_ in moving)
    if airborne and not any(map(progress.hexes.get, moving)) and "enter" not in clause.verbs:
        clause.verbs += ["fly"] * all(spot.link != "from" for spot in clause.spots)
    way = route(slots, names, entering="enter" in clause.verbs)
    verb = progress.mover(Group(tuple(names)))
    if verb is Topic.REDEPLOY and not progress.after_missions and clause.verb != "redeploy":
        slots.doubts.append("This comes after `end`, and is taken for a move in the Reserve Phase")
    if clause.verb in ("react", "redeploy"):
        verb = Topic(clause.verb)
    elif verb is Topic.MOVE and "march" in clause.verbs:
        verb = Topic.MARCH
    if not way and verb is not Topic.REACT:
        raise Missing("The line does not say where to")
    if lasting:
        return [f"march {group} {way} until arrival"]
    flying = "by air" * ("fly" in clause.verbs and "by air" not in way)
    return [f"{verb} {group} {way} {flying} {_share(slots, names)}"]


def _share(slots: Slots, names: list[str]) -> str:
    """The `steps` of a move. A bare number that is the unit's strength only describes it."""
    steps, bare = slots.amount("steps"), slots.amount("")
    unit = slots.state.units.get(names[0])
    if bare == len(names) > 1:
        bare = None
    if bare is not None and unit and unit.steps != bare:
        slots.doubts.append(f"`{bare}` is taken for the number of steps that go")
    if bare is not None and not (unit and unit.steps == bare):
        steps = steps or bare
    if steps is None:
        return ""
    return " ".join([f"steps {steps}", *(f"as {name}" for name in slots.units("as", "on"))])


def follow(slots: Slots) -> list[str]:
    """A unit that goes where another is, or went: "35-7 joins 35-1", "35-7 follows"."""
    clause = slots.clause
    if clause.units[1:]:
        leader = clause.units.pop()
        leader.link = "to"
        if not clause.spots:
            clause.units.append(leader)
        elif leader.mentions[0].id and leader.mentions[0].where not in clause.spots:
            clause.strays.append(leader.text)
    elif not clause.spots and slots.progress.hex:
        slots.add_hex("to", "follows", [slots.progress.hex])
    return move(slots)


def advance(slots: Slots) -> list[str]:
    """An advance after combat or, with any other goal, a move."""
    progress = slots.progress
    objective = progress.attack.objective if progress.attack else None
    goals = [spot for spot in slots.clause.spots if spot.link in (*AIMING, "toward")]
    if goals and not (objective in slots.hexes(goals[0]) and goals[0].link != "toward"):
        return move(slots)
    if _only_plans(slots):
        return plan(slots)
    slots.spots(*AIMING)
    slots.flag("if_won")
    slots.flag("if_able")
    names = slots.units() or list(progress.attack.group.names if progress.attack else [ALL])
    return [f"advance {slots.group(names)} {_share(slots, names)}"]


def proceed(slots: Slots) -> list[str]:
    """Going on: with a move that was fired on, with held lines, or else just a move."""
    clause = slots.clause
    if slots.progress.stage == "halt" and not slots.progress.answered:
        return [f"proceed {route(slots, slots.actors())}"]
    return move(slots) if clause.spots else ["continue"]


def halt(slots: Slots) -> list[str]:
    """Stopping a move that was fired on or, with a condition, the rest of the mail."""
    if slots.progress.stage != "halt" or slots.progress.answered:
        return stay(slots) if slots.peek() else ["stop"]
    names = slots.actors() or list(slots.progress.asked.units if slots.progress.asked else ())
    here = slots.progress.whereabouts(Group(tuple(names)))
    slots.clause.spots = [
        spot
        for spot in slots.clause.spots
        if spot.tag.kind is not Kind.GROUP and not here <= set(slots.hexes(spot))
    ]
    return ["halt"]


def _only_plans(slots: Slots) -> bool:
    """Whether a clause gives regiments their mission, and no more."""
    clause = slots.clause
    planning = slots.progress.stage is Topic.PLAN or slots.progress.heading == "plan"
    return "plan" in clause.verbs or (planning and not clause.spots)


def plan(slots: Slots) -> list[str]:
    clause, progress = slots.clause, slots.progress
    formations = slots.state.scenario.forces.formations
    said = {*clause.verbs, *([progress.heading] if clause.verbs in ([], ["plan"]) else ())}
    slots.clause.nots, declined = [], bool(clause.nots) or not said.isdisjoint({"none", "hold"})
    missions = [word for word in ("hasty", "assault", "reserve") if word in said][:1]
    if not missions and declined:
        missions = ["none"]
    elif not missions and "attack" in said:
        missions = ["assault", "hasty"]
    elif not missions and not said.isdisjoint({"march", "move", "enter", "advance"}):
        missions = ["march"]
    elif not missions:
        raise Missing("The line does not say which mission")
    if clause.verbs == ["none"] and not clause.units:
        return ["plan none"]
    for mention in slots.peek():
        if mention.text in ("all regiments", "every regiment"):
            mention.formations = ()
    names = [
        name
        for mention in slots.mentions("", "with", "for", "of")
        for name in (
            mention not in slots.located
            and slots.finder.formations(mention, lambda id_: formations[id_].regiment)
        )
        or _regiments(slots, slots.resolved([mention]))
    ]
    group = slots.group(
        names
        or list(progress.group.names if progress.heading == "units" and progress.group else ())
    )
    return [f"plan {group} {mission}" for mission in missions]


def _regiments(slots: Slots, names: list[str]) -> list[str]:
    counters = slots.state.scenario.forces.counters
    return list(dict.fromkeys(counters[n].formation.id if n in counters else n for n in names))


def attack(slots: Slots) -> list[str]:
    """An attack, with the moves and the support that its clause names."""
    if _only_plans(slots):
        return plan(slots)
    clause, finder = slots.clause, slots.finder
    targets = _objectives(slots)
    aids = [mention for mention in slots.peek() if finder.is_support(mention)]
    slots.drop(aids)
    stands = [(spot, slots.hexes(spot)) for spot in clause.spots if spot.link == "from"]
    unnamed = all(mention.words == {"them"} for mention in slots.peek())
    names = slots.actors()
    if unnamed and (come := _come_up(slots, targets)) and (not names or set(names) <= set(come)):
        names = come
    if not (names or clause.allies):
        names = _likely_attackers(slots)
    under_way = _goes_on_with_attack(slots, names, targets)
    targets = targets or ([str(under_way.objective)] if under_way else [])
    moves = _moves(slots, names, targets) if names else []
    for ally in clause.allies:
        other = slots_of(ally, slots.progress, slots.names, slots.doubts)
        more = other.actors()
        names, moves = [*names, *more], moves + _moves(other, more, targets)
        clause.strays += other.leftovers()
    finder.firing = True
    support = slots.resolved(aids)
    if not names and support and not stands:
        raise Missing("Guns and helicopters only support an attack, or `strike`")
    if not targets and not moves:
        slots.doubts.append("The line names no objective, so the units would not fire")
    rest = [*moves, *aid_lines(slots, support, "support", "heli")]
    if under_way:
        return ["\n".join(rest)]
    group = slots.group(names)
    return [
        "\n".join([f"{activity} {target} with {group}", *rest])
        for activity in _activities(slots, names)
        for target in targets or [""]
    ]


def _goes_on_with_attack(slots: Slots, names: list[str], targets: list[str]) -> Attack | None:
    """The attack above, if a clause only says more of it, as "attacking from there" does."""
    progress, attack = slots.progress, slots.progress.attack
    if not (attack and attack.objective and names) or targets not in ([], [str(attack.objective)]):
        return None
    inside = set(progress.counters(Group(tuple(names)))) <= set(progress.counters(attack.group))
    other_kind = {"hasty", "assault"} - {attack.activity.value}
    return attack if inside and other_kind.isdisjoint(slots.clause.verbs) else None


def aid_lines(slots: Slots, names: list[str], for_guns: str, for_helicopters: str) -> list[str]:
    """The lines that add these guns and helicopters to a fight."""
    guns = [name for name in names if not slots.finder.flies(name)]
    lines = [f"{for_guns} {slots.group(guns)}"] if guns else []
    return lines + [f"{for_helicopters} {name}" for name in names if name not in guns]


def _objectives(slots: Slots) -> list[str]:
    spots = [spot for spot in slots.clause.spots if spot.link in (*AIMING, "between")]
    named = any(spot.tag.kind in (Kind.PAIR, Kind.BRIDGE) for spot in spots[:1])
    held = any(slots.enemy_hexes(spot) for spot in spots if spot.tag.kind is Kind.HEX)
    if named or (slots.has_flag("bridge") and not held):
        aimed = [spot for spot in spots if spot.link != "to" or len(spots) == 2]
        slots.clause.spots = [spot for spot in slots.clause.spots if spot not in aimed]
        return [f"bridge {name}" for name in bridges_named(slots, aimed, ())]
    return [str(hex_) for hex_ in slots.targets()]


def _come_up(slots: Slots, targets: list[str]) -> list[str]:
    """The units that the lines above have just moved next to an objective."""
    hexes = [Hex(int(target)) for target in targets if target.isdigit()]
    return [
        name
        for group in slots.progress.moved
        if all(
            at and any(adjacent(at, h) for h in hexes) for at in slots.progress.whereabouts(group)
        )
        for name in group.names
    ]


def _likely_attackers(slots: Slots) -> list[str]:
    """The attackers of a line that names none: those of its heading, or the one regiment."""
    progress = slots.progress
    if progress.group and progress.heading == "units":
        return list(progress.group.names)
    wanted = [verb for verb in slots.clause.verbs if verb in ("hasty", "assault")]
    plotted = [
        id_
        for id_, activity in slots.state.plan.items()
        if activity and activity.attack and activity in (wanted or [activity])
        if progress.major_of(id_) == progress.active or not progress.active
    ]
    return plotted if len(plotted) == 1 else []


def _moves(slots: Slots, names: list[str], targets: list[str]) -> list[str]:
    """The move to the hex that attackers fire from. If they stand there now, it is left open."""
    here = slots.progress.whereabouts(Group(tuple(names)))
    hexes = [Hex(int(target)) for target in targets if target.isdigit()]
    spots, goal = slots.clause.spots, ""
    for spot in [spot for spot in spots if spot.link == "from"]:
        area = slots.hexes(spot)
        beside = any(adjacent(at, hex_) for at in area for hex_ in hexes)
        if here <= set(area):
            spots.remove(spot)
        elif spot.listed and beside:
            slots.doubts.append(f"It is not clear which units are to attack from {spot.text}")
            spots.remove(spot)
        elif None not in here or beside:
            spot.link = "to"
    if hexes and spots and all(spot.link in ("from", "via") for spot in spots):
        last = spots[-1]
        if last.link == "from" or not adjacent(slots.hexes(last)[0], hexes[0]):
            goal = f"within 1 of {hexes[0]}"
    way = f"{route(slots, names)} {goal}".strip()
    return [f"move {' '.join(names)} {way}"] if way else []


def _activities(slots: Slots, names: list[str]) -> list[str]:
    said = {*slots.clause.verbs, slots.progress.heading} & ATTACKS
    if "hasty" in slots.clause.verbs:
        return ["hasty"]
    if "assault" in slots.clause.verbs:
        return ["assault"]
    if said - {"attack"}:
        return sorted(said - {"attack"})
    if slots.progress.side is Side.PACT and slots.progress.stage in MAIN_TOPICS - {Topic.PLAN}:
        plotted = {slots.state.plan.get(id_) for id_ in _regiments(slots, names)} - {None}
        if plotted == {Activity.HASTY}:
            return ["hasty"]
    return ["assault", "hasty"]
