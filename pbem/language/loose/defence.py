"""The meanings of holding, retreating and reserves: now, or as lines of a defence plan."""

from collections.abc import Callable

from engine.decisions import Topic
from engine.orders import Group
from pbem.language.loose import fire, ground
from pbem.language.loose.mentions import Missing
from pbem.language.loose.progress import STAY
from pbem.language.loose.routes import route
from pbem.language.loose.slots import AIMING, Slots
from pbem.language.words.lexicon import Kind


def _places(slots: Slots, *links: str) -> str:
    spots = slots.spots(*links, "within")
    if not spots:
        raise Missing("The line does not say where")
    slots.flag("if_attacked")
    within = (f"within {spot.radius} of " * bool(spot.radius) for spot in spots)
    return " ".join(words + slots.area(spot) for words, spot in zip(within, spots, strict=True))


def _is_under_attack(slots: Slots, names: list[str]) -> bool:
    mission, progress = slots.state.mission, slots.progress
    if not progress.defending or mission is None:
        return False
    return not names or progress.whereabouts(Group(tuple(names))) == {mission.objective}


def hold(slots: Slots) -> list[str]:
    """Holding a place, standing fast in a fight, keeping guns back, or giving a unit no order."""
    clause, progress, mentions = slots.clause, slots.progress, slots.peek()
    if "plan" in clause.verbs or (progress.stage is Topic.PLAN and mentions and not clause.spots):
        return ground.plan(slots)
    if progress.stage == "halt" and not progress.answered:
        return ground.halt(slots)
    if progress.stage is Topic.BLOW and not clause.spots:  # "leave them all standing"
        slots.drop([mention for mention in mentions if not (mention.id or mention.type)])
        slots.flag("bridges")
        return ["blow none"]
    if progress.placing and mentions:
        return ground.move(slots)
    clause.spots = [spot for spot in clause.spots if spot.tag.kind is not Kind.GROUP]
    if not mentions and clause.spots:
        mission = slots.state.mission
        if _is_under_attack(slots, []) and mission and progress.stage is Topic.RETREAT:
            clause.spots = [s for s in clause.spots if mission.objective not in slots.hexes(s)]
            return ["retreat none"]
        return [f"hold {_places(slots, *AIMING, 'from')}"]
    guns = bool(mentions) and all(map(slots.finder.is_support, mentions))
    purpose = any(spot.link == "for" for spot in clause.spots)
    if guns and (purpose or slots.has_flag("back")):
        slots.finder.firing = True
        group = slots.group(slots.units())
        return [f"keep {group} " + ("for " + _places(slots, "for") if purpose else "back")]
    if purpose:
        return reserve(slots)
    flying = [m for m in mentions if any(map(slots.finder.flies, slots.finder.fitting(m)))]
    if flying and flying == mentions:
        slots.drop(flying)
        clause.amounts.clear()
        return [""]
    for mention in mentions:
        mention.words |= {"all"} if mention.plural else set()
    names = slots.actors()
    here = progress.whereabouts(Group(tuple(names)))
    clause.spots = [spot for spot in clause.spots if not here <= set(slots.hexes(spot))]
    if _is_under_attack(slots, names):
        return ["retreat none"]
    if not (names or clause.spots) and clause.verb == "hold":
        return ground.nothing(slots)
    if clause.spots and names:
        slots.doubts.append("The units are not there, so this is taken for a move")
        return [f"{progress.mover(Group(tuple(names)))} {slots.group(names)} {route(slots, names)}"]
    lasting = slots.flag("lasting") or clause.verb == "sit"
    return [f"{'sit' if lasting else STAY} {slots.group(names)}"]


def give_ground(slots: Slots) -> list[str]:
    if slots.progress.stage is Topic.RETREAT:
        return retreat(slots)
    return [f"give ground at {_places(slots, *AIMING, 'from')}"]


def retreat(slots: Slots) -> list[str]:
    """A retreat from a fight, or a plan to give ground. In the side's own move it is a move."""
    clause, progress = slots.clause, slots.progress
    if not progress.defending and not slots.has_flag("standing"):
        if slots.peek() or any(spot.link == "to" for spot in clause.spots):
            return ground.move(slots)
        if clause.spots:
            return give_ground(slots)
    if progress.defending and (names := slots.units()) and not _is_under_attack(slots, names):
        slots.doubts.append("Only the units in the hex under attack can retreat")
    slots.spot("from")
    spot = slots.spot("", "to", "into", "toward")
    return [f"retreat to {slots.hex(spot)}" if spot else "retreat"]


def defend(slots: Slots) -> list[str]:
    """Defensive fire or, where a hex of one's own is named, holding that hex."""
    own_ground = [spot for spot in slots.clause.spots if not slots.enemy_hexes(spot)]
    return hold(slots) if own_ground or not slots.progress.defending else fire.defend(slots)


def reserve(slots: Slots) -> list[str]:
    clause, progress = slots.clause, slots.progress
    if any(spot.link == "for" for spot in clause.spots):
        return [f"reserve {slots.group(slots.actors())} for {_places(slots, 'for')}"]
    clause.spots = [spot for spot in clause.spots if spot.tag.kind is not Kind.GROUP]
    if "hold" in clause.verbs and not (clause.units or clause.spots):  # "reserves stay put"
        return ["react none" if progress.stage is Topic.REACT else "redeploy none"]
    if clause.spots and not progress.placing:
        clause.verbs = ["redeploy"]
        return ground.move(slots)
    if "plan" in clause.verbs or progress.stage is Topic.PLAN or progress.heading == "plan":
        return ground.plan(slots)
    return ground.move(slots) if clause.spots else ground.in_reserve(slots)


MEANINGS: dict[str, Callable[[Slots], list[str]]] = {
    "hold": hold,
    "sit": hold,
    "give_ground": give_ground,
    "retreat": retreat,
    "defend": defend,
    "reserve": reserve,
}
