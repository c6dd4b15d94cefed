"""Works out which units a mention stands for, such as "the Jaguars" or "the stack in 3718"."""

from collections.abc import Callable

from engine.forces import Side
from engine.hexes import Hex, distance
from engine.orders import ALL, Group
from engine.phrases import listed
from pbem.language.loose.phrases import Mention
from pbem.language.loose.progress import Progress
from pbem.language.unreadable import quoted
from pbem.language.words.unit_names import is_of_type


class Missing(Exception):
    """A clause lacks something that its order needs. The message is a sentence without its stop."""


class Finder:
    """Finds the units of one clause's mentions. Where it has to guess, it adds to `doubts`."""

    def __init__(self, progress: Progress, doubts: list[str]) -> None:
        self.progress, self.doubts = progress, doubts
        self.state, self.forces = progress.state, progress.state.scenario.forces
        self.near: Hex | None = None
        """A hex of the clause. Of several units that fit, the nearest to it is the best guess."""
        self.firing = False
        """Whether the order is for guns to fire, so that "the artillery" is all of them."""

    def own(self, mention: Mention, hexes: tuple[Hex, ...] = ()) -> list[str]:
        """The names for a mention of the side's own units, in these hexes if any are given."""
        words, id_ = mention.words, mention.id
        if id_ and id_ not in self.forces.formations:
            if not self._is(id_, mention.types):
                self.doubts.append(f"{id_} is not what {quoted(mention.text)} says it is")
            return [id_]
        if "arriving" in words and not (id_ or mention.types):
            return self._arriving(mention)
        if mention.formations and not (id_ or mention.types or hexes or "some" in words):
            return self.formations(mention)
        formation = id_
        if not (mention.type or hexes):
            if "some" in words or words == {"unit"}:
                raise Missing(f"{quoted(mention.text)} does not say which units")
            if formation:
                return [formation]
            if "them" in words and self.progress.group:
                return list(self.progress.group.names)
            if "all" in words and mention.text == "both" and self.progress.group:
                return list(self.progress.group.names)
            if ("all" in words and mention.text != "both") or mention.text in ("units", "forces"):
                return [ALL]
            raise Missing(f"{quoted(mention.text)} does not say which units")
        every_gun = mention.type == "artillery" and (mention.plural or "all" in words)
        every_gun &= "some" not in words and mention.count is None
        if self.firing and every_gun and not (formation or mention.formations or hexes):
            return [ALL]
        return self._chosen(mention, self.fitting(mention, hexes))

    def _arriving(self, mention: Mention) -> list[str]:
        progress = self.progress
        off_map = (id_ for id_ in progress.in_play() if not progress.hexes.get(id_))
        found = list(dict.fromkeys(self.forces.counters[id_].formation.id for id_ in off_map))
        found = _narrowed(found, lambda id_: progress.major_of(id_) == progress.active)
        if not found:
            raise Missing(f"You have no unit that fits {quoted(mention.text)}")
        if mention.count not in (None, len(found)):
            self._guess(mention, found, found)
        return found

    def fitting(self, mention: Mention, hexes: tuple[Hex, ...] = ()) -> list[str]:
        """The side's counters that a mention could stand for."""
        progress = self.progress
        if mention.id and mention.id not in self.forces.formations:
            return [mention.id] if not hexes or progress.hexes.get(mention.id) in hexes else []
        names = (mention.id,) if mention.id else mention.formations or (None,)
        if mention.types and mention.text.endswith(("battalion", "battalions")):
            names = (None,)  # a counter is often called so
        flights = [id_ for id_ in self.state.flights if self._side(id_) is progress.side]
        return [
            id_
            for id_ in (*(progress.stack(hexes) if hexes else progress.in_play()), *flights)
            if any(self._fits(id_, mention, name) for name in names)
            if mention.type or id_ not in flights
        ]

    def enemies(self, mention: Mention, hexes: tuple[Hex, ...] = ()) -> list[str]:
        """The enemy counters on the map that a mention could stand for."""
        return [
            unit.id
            for unit in self.state.on_map(self.progress.side.enemy)
            if self._fits(unit.id, mention, mention.id) and (not hexes or unit.hex in hexes)
            if not mention.formations or unit.formation.id in mention.formations
        ]

    def is_enemy(self, mention: Mention) -> bool:
        """Whether a mention can only be of the enemy's units."""
        enemy = self.progress.side.enemy
        if mention.id or mention.formations:
            return all(
                self._side(id_) is enemy
                for id_ in (mention.id and [mention.id]) or mention.formations
            )
        only_his = bool(mention.type and self.enemies(mention)) and not self.fitting(mention)
        return "enemy" in mention.words or only_his

    def is_support(self, mention: Mention) -> bool:
        """Whether a mention is of guns or helicopters alone."""
        found = self.fitting(mention) if mention.type or mention.id else []
        return bool(found) and all(self.is_gun(id_) or self.flies(id_) for id_ in found)

    def is_gun(self, name: str) -> bool:
        return name in self.forces.counters and self.forces.counters[name].kind.artillery

    def flies(self, name: str) -> bool:
        return name in self.forces.helicopter_counters

    def _side(self, name: str) -> Side:
        forces = self.forces
        return (
            forces.counters.get(name)
            or forces.formations.get(name)
            or forces.helicopter_counters[name]
        ).side

    def _is(self, id_: str, types: list[str]) -> bool:
        counter = self.forces.counters.get(id_)
        kind = counter.kind if counter else self.forces.helicopter_counters[id_]
        unit = self.state.units.get(id_)
        dummy = unit is not None and unit.dummy and unit.side is self.progress.side
        own = {f"-{id_.rpartition('-')[2]}", "dummy" if dummy else "real"}
        return all(type_ in own or is_of_type(kind, type_) for type_ in types)

    def _fits(self, id_: str, mention: Mention, name: str | None) -> bool:
        if not self._is(id_, mention.types):
            return False
        if name is None or name == id_:
            return True
        counter = self.forces.counters.get(id_)
        return counter is not None and name in (counter.formation.id, counter.formation.division)

    def formations(self, mention: Mention, *wanted: Callable[[str], bool]) -> list[str]:
        """The formations that a mention names, if any. Those that are `wanted` are preferred."""
        if mention.id or not mention.formations:
            return [mention.id] if mention.id else []
        progress, counters = self.progress, self.forces.counters
        present = {counters[id_].formation.id for id_ in self.fitting(mention)}
        placed = {counters[id_].formation.id for id_, hex_ in progress.hexes.items() if hex_}
        found = _narrowed(
            list(mention.formations),
            lambda id_: self._side(id_) is progress.side,
            *wanted,
            lambda id_: id_ in present,
            lambda id_: progress.major_of(id_) == progress.active,
        )
        if mention.count and len(found) > mention.count:
            found = _narrowed(found, lambda id_: id_ in placed)
        taken = found if mention.plural else found[:1]
        if len(taken) != len(found) or mention.count not in (None, len(found)):
            self._guess(mention, found, taken)
        return taken

    def _chosen(self, mention: Mention, found: list[str]) -> list[str]:
        progress, units = self.progress, self.state.units
        if not found:
            raise Missing(f"You have no unit that fits {quoted(mention.text)}")
        found = _narrowed(
            found,
            lambda id_: not progress.placing or not progress.hexes.get(id_),
            lambda id_: progress.own_move or id_ in progress.eligible or self.flies(id_),
            lambda id_: progress.major_of(id_) in (progress.active, None) or not progress.active,
            lambda id_: self.firing or progress.major_of(id_) == (progress.active or ""),
            lambda id_: (
                id_ not in units or not (units[id_].fired if self.firing else units[id_].used)
            ),
            lambda id_: id_ not in progress.busy or (bool(progress.attack) and not self.flies(id_)),
            lambda id_: (
                ("all" in mention.words and not mention.count) or bool(progress.hexes.get(id_))
            ),
        )
        found = sorted(found)
        places = {progress.hexes.get(id_) for id_ in found}
        together = len(places) == 1 and (mention.plural or not mention.type)
        whole = {self.forces.counters[id_].formation for id_ in found if not self.flies(id_)}
        regiment = next(iter(whole)) if len(whole) == 1 and not self.firing else None
        together |= bool(mention.formations and regiment and regiment.regiment)
        every = "all" in mention.words or together or (self.firing and mention.plural)
        if mention.count is not None or any(map(self.flies, found)):
            every = mention.count == len(found)
        if (len(found) == 1 and mention.count in (None, 1)) or (
            every and "some" not in mention.words
        ):
            entire = regiment and regiment.regiment and not progress.placing and found[1:]
            if regiment and entire and found == sorted(progress.counters(Group((regiment.id,)))):
                return [regiment.id]
            return found
        several = mention.plural and "some" not in mention.words and not self.flies(found[0])
        taken = found if several else [min(found, key=self._remoteness)]
        self._guess(mention, found, taken)
        return taken

    def _remoteness(self, id_: str) -> int:
        hex_ = self.progress.hexes.get(id_)
        return distance(hex_, self.near) if hex_ and self.near else 0

    def _guess(self, mention: Mention, found: list[str], taken: list[str]) -> None:
        could = f"{quoted(mention.text)} could be {listed(sorted(found), 'or')}"
        self.doubts.append(f"{could}, and is taken for {listed(taken)}")


def _narrowed(names: list[str], *tests: Callable[[str], bool]) -> list[str]:
    """The names that pass each test in turn. A test that none would pass is left out."""
    for test in tests:
        names = list(filter(test, names)) or names
    return names
