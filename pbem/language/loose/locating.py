"""Settles which of a clause's hexes only say where units stand, and which units only name a hex."""

from itertools import pairwise

from engine.orders import Group
from pbem.language.loose.clauses import ATTACKS, Clause
from pbem.language.loose.phrases import Mention, Units
from pbem.language.loose.progress import Progress
from pbem.language.loose.slots import AIMING, Slots
from pbem.language.names import Names
from pbem.language.words.lexicon import Kind

_FIRING = frozenset({*ATTACKS, "strike", "air_strike", "fire", "interdict", "gas", "defend"})
_AREAS = (Kind.HEX, Kind.PLACE)
_NUMBERED = (Kind.HEX, Kind.PAIR)


def slots_of(clause: Clause, progress: Progress, names: Names, doubts: list[str]) -> Slots:
    """A clause made ready for its order's slots to be filled."""
    slots = Slots(clause, progress, names, doubts)
    _drop_second_names(slots)
    _locate(slots)
    _count(slots)
    _dummy_as_unit(slots)
    _pronoun_as_hex(slots)
    _company_as_hex(slots)
    if clause.verb not in ("kill", "flak", "jam") and progress.stage not in ("kill", "flak"):
        _enemies_as_hexes(slots)
    hexes = (slots.hexes(spot)[0] for spot in clause.spots if spot.tag.kind in _AREAS)
    slots.finder.near = next(hexes, None)
    return slots


def _drop_second_names(slots: Slots) -> None:
    """Of a spot that is named twice, as in `4624 (Gramschatz)`, keep the more exact name."""
    for spot, second in list(pairwise(slots.clause.spots)):
        beside = second.link in ("namely", "at", "of") or second.listed in (" ", "comma")
        kinds = {spot.tag.kind, second.tag.kind}
        if not beside or len(kinds) == 1 or not kinds <= {*_AREAS, Kind.PAIR, Kind.BRIDGE}:
            continue
        exact, other = sorted((spot, second), key=lambda each: each.tag.kind not in _NUMBERED)
        hexes = set(slots.hexes(exact))
        if exact.tag.kind is Kind.PAIR:
            bridges = slots.names.gazetteer.bridges.called(other.tag.value.lower().split())
            named = any(set(each.thing) == hexes for each in bridges)
            touches = not hexes.isdisjoint(slots.hexes(other))
            same = (named or touches) and second.listed != "comma"
        else:
            same = other.tag.kind is Kind.PLACE and hexes <= set(slots.hexes(other))
        if same and second in slots.clause.spots:
            spot.tag = exact.tag
            slots.clause.spots.remove(second)


def _locate(slots: Slots) -> None:
    """Take each hex that only says where a unit stands, as in "both guns in Iphofen"."""
    clause, finder = slots.clause, slots.finder
    for units in clause.units:
        for mention in units.mentions:
            where = mention.where
            if not where or where not in clause.spots or where.tag.kind not in _AREAS:
                continue
            hexes = slots.hexes(where)
            own = not slots.progress.placing and units.link != "dropoff"
            enemy = finder.enemies(mention, hexes) and _is_target(slots, units, mention)
            if enemy or (own and finder.fitting(mention, hexes)):
                slots.located[mention] = hexes
                clause.spots.remove(where)


def _count(slots: Slots) -> None:
    """Take a number that counts the units, as in "the two Leopard companies"."""
    counted = [m for m in slots.peek() if m.plural and not m.id]
    if counted and not slots.progress.placing and (number := slots.amount("")):
        counted[0].count = number


def _dummy_as_unit(slots: Slots) -> None:
    """Read "the dummy" as a unit on the map, unless the order is one that makes a dummy."""
    clause = slots.clause
    makes = slots.progress.placing or clause.verb in ("lay", "scatter", "split", "remove")
    if not (makes or slots.has_flag("mines")) and slots.flag("dummy"):
        if not slots.peek():
            clause.units.insert(0, Units("", [Mention("dummy")]))
        slots.peek()[0].types.append("dummy")


def _pronoun_as_hex(slots: Slots) -> None:
    """Read the "it" of "55 assaults it" as the last hex named, and drop a bare "the enemy"."""
    clause = slots.clause
    mentions = [mention for units in clause.units for mention in units.mentions]
    bare = [m for m in mentions if not (m.id or m.types or m.formations or m in slots.located)]
    slots.drop([mention for mention in bare if "enemy" in mention.words])
    aimed = [u for u in clause.units if u.link in ("", "on", "at") and u.mentions[0] in bare]
    if not (aimed and aimed[-1].text in ("it", "them") and clause.verb in _FIRING - {"fire"}):
        return
    others = [units for units in clause.units if units is not aimed[-1]]
    is_subject = aimed[-1] is clause.units[0] and not clause.verb_first
    elsewhere = any(spot.link in AIMING for spot in clause.spots)
    if slots.progress.hex and (others or clause.follows) and not (is_subject or elsewhere):
        clause.units = others
        slots.add_hex("on", aimed[-1].text, [slots.progress.target or slots.progress.hex])


def _company_as_hex(slots: Slots) -> None:
    """Read "the HQ with them", which names no hex, as going where those units are."""
    clause, progress = slots.clause, slots.progress
    if clause.spots or len(clause.units) != 2 or clause.verb not in ("", "move", "place"):
        return
    if clause.units[1].link == "with" and (names := slots.units("with")):
        hexes = sorted(filter(None, progress.whereabouts(Group(tuple(names)))))
        slots.add_hex("at" if progress.placing else "to", " ".join(names), hexes)


def _is_target(slots: Slots, units: Units, mention: Mention) -> bool:
    clause = slots.clause
    if slots.finder.is_enemy(mention):
        return True
    if mention.id or not (mention.types or mention.formations or mention.where):
        return False
    after_verb = clause.verb_first or units is not clause.units[0]
    direct = units.link == "" and after_verb and clause.verb not in ("fire", "defend")
    aimed = (direct and clause.verb in _FIRING) or units.link in ("on", "at")
    elsewhere = any(spot.link in AIMING and spot is not mention.where for spot in clause.spots)
    fights = clause.verb in _FIRING or units.link == "on"
    where = mention.where if mention.where and mention.where.tag.kind in _AREAS else None
    there = slots.finder.enemies(mention, slots.hexes(where) if where else ())
    return aimed and fights and not elsewhere and bool(there)


def _enemies_as_hexes(slots: Slots) -> None:
    """Put its hex in place of an enemy unit that is a target or a goal."""
    clause = slots.clause
    for units in list(clause.units):
        if units.link == "with" or not _is_target(slots, units, units.mentions[0]):
            continue
        alone = not (clause.verb_first or clause.units[1:] or units.link) and units.mentions[0].id
        if alone or (clause.verb_first and clause.verb not in _FIRING and not units.link):
            continue  # the rules will say that it is not the sender's
        hexes = {
            slots.state.units[id_].at
            for mention in units.mentions
            for id_ in slots.finder.enemies(mention, slots.located.get(mention, ()))
        }
        clause.units.remove(units)
        named = (slots.hexes(spot) for spot in clause.spots if spot.link in AIMING)
        if not any(len(each) == 1 and each[0] in hexes for each in named):
            slots.add_hex(units.link or "on", units.text, sorted(hexes))
