"""The meanings of orders to guns, helicopters, aircraft and jammers, and of choosing losses."""

from collections.abc import Callable

from engine.decisions import AIR_UNIT, Topic
from engine.hexes import Hex
from engine.orders import ALL, KILL_CLASSES
from pbem.language.loose import works
from pbem.language.loose.ground import aid_lines
from pbem.language.loose.mentions import Missing
from pbem.language.loose.progress import ABOUT
from pbem.language.loose.slots import ACTING, AIMING, Slots


def fire(slots: Slots) -> list[str]:
    """Any order to fire. Who fires, and when, says which it is."""
    progress, finder = slots.progress, slots.finder
    mentions = slots.peek()
    if slots.has_flag("mines"):
        return works.lay(slots)
    if mentions and all(map(finder.is_support, mentions)):
        objective = progress.attack and progress.attack.objective
        aims = [slots.hexes(spot) for spot in slots.clause.spots if spot.link in ("", "on", "at")]
        aiding = not aims or objective in aims[0] or not slots.state.scenario.advanced
        flying = objective and not any(map(slots.enemy_hexes, slots.clause.spots))
        return support(slots) if progress.defending or aiding or flying else strike(slots)
    if progress.stage is Topic.SHOOT:
        slots.targets()
        return [f"shoot with {slots.group(slots.actors() or [ALL])}"]
    if progress.defending:
        return defend(slots)
    _take_fight(slots)
    return [f"fire with {slots.group(slots.actors() or [ALL])}"]


def defend(slots: Slots) -> list[str]:
    names, aim = slots.units() or [ALL], _aim(slots)
    return [f"defend {slots.group(names)} {aim} {slots.steps()}"]


def _aim(slots: Slots) -> str:
    spot = slots.spot("", "on", "at", "into")
    return f"on {slots.hex(spot, slots.enemy_hexes(spot))}" if spot else ""


def _take_fight(slots: Slots) -> Hex | None:
    """Take the words that only say which fight is meant: its hex, or units that are in it.

    Returns the objective of that fight, if it is an attack of this mail.
    """
    progress, clause, finder = slots.progress, slots.clause, slots.finder
    hexes = {hex_ for spot in clause.spots for hex_ in slots.hexes(spot)}
    others = [mention for mention in slots.peek() if not finder.is_support(mention)]
    named = {id_ for mention in others if mention.id for id_ in finder.fitting(mention)}
    attack = next(
        (
            each
            for each in reversed(progress.attacks)
            if each.objective in hexes or not named.isdisjoint(progress.counters(each.group))
        ),
        progress.attack,
    )
    mission = slots.state.mission
    objective = attack.objective if attack else mission.objective if mission else None
    fighters = progress.counters(attack.group) if attack else progress.stack((objective or Hex(0),))
    clause.spots = [spot for spot in clause.spots if objective not in slots.hexes(spot)]
    if clause.verb != "fire" or len(others) < len(slots.peek()):
        fighting = [
            mention
            for mention in others
            if "them" in mention.words
            or (mention.id and set(finder.fitting(mention)) & set(fighters))
        ]
        slots.drop(fighting)
    return attack.objective if attack else None


def support(slots: Slots) -> list[str]:
    """Guns or a helicopter for a fight, in attack or in defence."""
    clause, progress, finder = slots.clause, slots.progress, slots.finder
    if not slots.peek() and slots.has_flag("air"):
        return strike(slots)
    objective = _take_fight(slots)
    slots.flag("if_able")
    finder.firing = True
    for_guns, for_helicopters = ("guns", "cover") if progress.defending else ("support", "heli")
    by_type = [m for m in slots.peek() if not m.id and any(map(finder.flies, finder.fitting(m)))]
    slots.drop(by_type)
    names = slots.units()
    counters = finder.forces.counters
    hqs = [name for name in names if name in counters and counters[name].kind.hq]
    names = [name for name in names if name not in hqs]
    any_helicopter = bool(by_type) or (not names and clause.verb in ("heli", "cover"))
    lines = aid_lines(slots, names or [ALL] * (not any_helicopter), for_guns, for_helicopters)
    lines += [for_helicopters] * any_helicopter
    if lines[-1].startswith(for_helicopters):
        lines[-1] += f" {_flight(slots)} {slots.steps()}"
    if lines[0].startswith(for_guns):
        aim = f"{_aim(slots)} {slots.steps()}" if progress.defending else ""
        lines[0] += " ".join(["", aim, *(f"hq {name}" for name in hqs + slots.units("via"))])
    about = f"{ABOUT} {objective}\n" * (objective is not None)
    return ["\n".join(about + line for line in lines)]


def _flight(slots: Slots) -> str:
    spot = slots.spot("at", "from", "to")
    mode = slots.flag("gunnery", "standoff", "bombing")
    return f"{mode} {f'at {slots.hex(spot)}' if spot else ''}".strip()


def strike(slots: Slots) -> list[str]:
    clause, finder = slots.clause, slots.finder
    by_air = bool(slots.flag("air")) or "air_strike" in clause.verbs
    points = slots.amount("points", "")
    altitude = slots.flag("high", "low")
    targets = slots.targets()
    if not targets and (altitude or slots.has_flag("standoff", "bombing")) and not slots.peek():
        return [f"air {altitude} {_flight(slots)}"]
    if not targets:
        raise Missing("The line does not say what to strike")
    finder.firing = True
    names = slots.units()
    if not names and clause.follows and not by_air and not points:
        raise Missing("The line does not say what strikes")
    by_air |= bool(points or altitude) or (not names and slots.progress.stage is Topic.STRIKE)
    air = f"air {points or ''} {slots.flag('overdraw')}" * by_air
    strikers = f"with {' '.join(names)}" * bool(names)
    others = slots.units("except")
    line = f"{air} {strikers} {' '.join(['except', *others]) if others else ''}"
    flight, more = _flight(slots), []
    if by_air and (altitude or flight):
        more.append(f"air {altitude} {flight}")
    elif flight:
        more.append(f"heli {' '.join(filter(finder.flies, names))} {flight}")
    also = [spot for spot in clause.spots if spot.listed and by_air and not (names or points)]
    clause.spots = [spot for spot in clause.spots if spot not in also]
    more += [each for spot in also for each in (f"strike {slots.hex(spot)} {line}", *more)]
    return ["\n".join([f"strike {hex_} {line}", *more]) for hex_ in targets]


def _aimed(words: str) -> Callable[[Slots], list[str]]:
    """The meaning of an order for guns to fire something into a hex."""

    def meaning(slots: Slots) -> list[str]:
        slots.finder.firing = True
        slots.flag("mines")
        spot, dummy = slots.spot(*AIMING), slots.flag("dummy")
        if spot is None:
            raise Missing("The line does not say which hex")
        return [f"{words} {dummy} {slots.hex(spot)} with {slots.group(slots.units())}"]

    return meaning


def gas(slots: Slots) -> list[str]:
    kind = slots.flag("persistent", "nonpersistent")
    kinds = [kind] if kind else ["nonpersistent", "persistent"]
    if not (targets := slots.targets()):
        raise Missing("The line does not say which hex")
    return [f"gas {hex_} {each}" for hex_ in targets for each in kinds]


def jam(slots: Slots) -> list[str]:
    finder = slots.finder
    if slots.progress.attack:
        objective = slots.progress.attack.objective
        slots.clause.spots = [s for s in slots.clause.spots if objective not in slots.hexes(s)]
    mentions = slots.mentions(*ACTING, "on")
    enemies = [mention for mention in mentions if finder.is_enemy(mention)]
    hqs = slots.resolved([mention for mention in mentions if mention not in enemies])
    targets = [str(hex_) for hex_ in slots.targets()]
    for mention in enemies if not slots.progress.attack else ():
        name = mention.id or next(iter(mention.formations), "")
        regiment = name in finder.forces.formations
        targets += (
            [name] if regiment else [str(slots.state.units[i].hex) for i in finder.enemies(mention)]
        )
    jammer = " ".join(f"with {name}" for name in hqs)
    return [f"jam {target} {jammer}" for target in dict.fromkeys(targets or [""])]


def flak(slots: Slots) -> list[str]:
    most, strength = slots.flag("max"), slots.amount("", "steps", "points")
    if strength is None and (most or slots.everything() or not slots.clause.units):
        most, strength = "max", 99
    targets = [mention.id for mention in slots.mentions("", "on", "at")]
    targets += [AIR_UNIT] * bool(slots.flag("air"))
    return [" ".join([f"flak {most} {strength or ''}", *(f"on {t}" for t in targets if t)])]


def abort(slots: Slots) -> list[str]:
    if "lose" in slots.clause.verbs:
        return ["abort lose"]
    slots.everything()
    return ["abort all"]


def _losses(word: str) -> Callable[[Slots], list[str]]:
    def meaning(slots: Slots) -> list[str]:
        finder, first = slots.finder, slots.has_flag("first")
        names: list[str] = []
        steps = slots.amount("steps", "")
        for mention in slots.mentions(*ACTING, "on"):
            if mention.id is None and mention.type in KILL_CLASSES:
                names, first = [*names, mention.type or ""], True
            elif mention.id or word == "lose":
                names += slots.resolved([mention])
            else:
                names, first = names + finder.enemies(mention), True
        if steps and len(names) == 1 and not first:
            names *= steps
        elif steps:
            slots.doubts.append(f"It is not clear whose {steps} steps are meant")
        return [" ".join([word, *names, "first" * first])]

    return meaning


def hold_fire(slots: Slots) -> list[str]:
    progress, mentions = slots.progress, slots.peek()
    guns = bool(mentions) and all(map(slots.finder.is_support, mentions))
    if mentions:
        slots.doubts.append("This is taken to hold the fire of all such units")
        slots.mentions(*ACTING)
    if guns or progress.stage in (Topic.GUNS, Topic.SUPPORT):
        return ["guns none" if progress.defending else "support none"]
    if progress.stage is Topic.SHOOT:
        return ["shoot none"]
    return ["defend none" if progress.defending else "fire none"]


MEANINGS: dict[str, Callable[[Slots], list[str]]] = {
    **dict.fromkeys(("fire", "shoot"), fire),
    **dict.fromkeys(("support", "guns", "heli", "cover"), support),
    **dict.fromkeys(("strike", "air_strike", "air"), strike),
    "hold_fire": hold_fire,
    "interdict": _aimed("interdict"),
    "scatter": _aimed("scatter"),
    "gas": gas,
    "jam": jam,
    "flak": flak,
    "abort": abort,
    "kill": _losses("kill"),
    "lose": _losses("lose"),
}
