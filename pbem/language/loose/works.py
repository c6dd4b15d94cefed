"""The meanings of setting up, of bridges and engineers' work, and of rearranging counters."""

from collections.abc import Callable

from engine.decisions import Topic
from engine.orders import ALL
from engine.rules import bridges, setup
from pbem.language.loose.bridges import bridges_named
from pbem.language.loose.mentions import Missing
from pbem.language.loose.routes import route
from pbem.language.loose.slots import ACTING, AIMING, Slots
from pbem.language.words.lexicon import Kind

_ANYWHERE = (*AIMING, "from", "between", "along", "for", "via")


def place(slots: Slots) -> list[str]:
    if slots.has_flag("mines"):
        return lay(slots)
    if slots.clause.spots and not (
        slots.clause.units or slots.has_flag("dummy")
    ):  # "positions at 5711"
        return _sites(slots, "dig")
    if not slots.progress.placing:
        names = slots.actors()
        return [f"move {slots.group(names)} {route(slots, names)}"]
    spot = slots.spot(*AIMING, "within")
    if spot is None:
        whole = not slots.progress.answered and not any(
            m.text != "all" and m.is_bare_all for m in slots.peek()
        )
        whole &= slots.has_flag("suggested")
        if not slots.flag("suggested") and not slots.everything():
            raise Missing("The line does not say where")
        slots.drop([m for m in slots.peek() if m.words and not (m.id or m.types)])
        return ["place rest\nend" if whole else "place rest"]
    if carriers := slots.units("on", "as"):  # "4 steps of Leopards on 35-1"
        slots.drop([mention for mention in slots.peek() if not mention.id])
    dummy, steps, names = slots.flag("dummy"), slots.steps(), slots.units() + carriers
    if not names and dummy:
        raise Missing("A dummy needs a counter of its own, such as one that carries no steps")
    forces = slots.state.scenario.forces
    spread = slots.hexes(spot)[1:] and not all(name in forces.counters for name in names)
    if spot.link in ("near", "within") or spread:
        site = f"near {slots.area(spot)}"
    else:
        site = f"at {slots.hex(spot)}"
    if (steps or dummy) and names[1:]:
        slots.doubts.append("It is not clear which of the counters the last words are for")
        return ["\n".join(f"place {name} {site} {steps} {dummy}" for name in names)]
    return [f"place {slots.group(names)} {site} {steps} {dummy}"]


def _worker(slots: Slots) -> str:
    return " ".join(f"with {name}" for name in slots.units())


def blow(slots: Slots) -> list[str]:
    """Set charges or, with an engineer or after the missions, a demolition."""
    state, progress = slots.state, slots.progress
    asked = progress.asked is not None and progress.asked.topic is Topic.BLOW
    likely = setup.blowable(state) if asked else bridges.charged(state)
    if [mention.words for mention in slots.peek()] in ([{"them"}], [{"them", "all"}]):
        slots.peek()[0].words = {"all"}
    slots.drop([mention for mention in slots.peek() if mention.words == {"units"}])
    spared = slots.spots("except")
    spots = slots.spots(*_ANYWHERE)
    if not spots and not spared:
        every = slots.everything()
        if not (slots.flag("bridges") or every):
            raise Missing("The line does not say which bridge")
        slots.flag("bridge")
        if not every:
            slots.doubts.append("This is taken to mean every bridge that you may blow")
        return ["blow all"]
    named = bridges_named(slots, spots, likely) if spots else list(map(str, likely))
    if spared:
        slots.everything()
        left_out = bridges_named(slots, spared, likely)
        named = [name for name in named if name not in left_out]
    if state.scenario.advanced and (slots.peek() or progress.after_missions):
        worker = _worker(slots)
        return ["\n".join(f"demolish {name} {worker}" for name in named)]
    return [" ".join(["blow", *named]) if named else "blow none"]


def build(slots: Slots) -> list[str]:
    named = bridges_named(slots, slots.spots(*_ANYWHERE), sorted(slots.state.markers.blown))
    if not named:
        raise Missing("The line does not say which bridge")
    worker = _worker(slots)
    return ["\n".join(f"build {name} {worker}" for name in named)]


def _sites(slots: Slots, words: str) -> list[str]:
    """The line of work in some hexes, which are the worker's own if none is named."""
    progress, counters = slots.progress, slots.state.scenario.forces.counters
    slots.flag("mines")
    spots = slots.spots(*AIMING, "from")
    spots = [spot for spot in spots if spot.tag.kind is not Kind.GROUP or not slots.peek()]
    names = slots.units() or ([] if spots else slots.actors())
    if names == [ALL] and words == "dig" and not spots:
        return ["dig all"]
    own = [hex_ for hex_ in progress.hexes.values() if hex_]
    hexes = [slots.hex(spot, own) for spot in spots]
    hexes = hexes or list(dict.fromkeys(filter(None, map(progress.hexes.get, names))))
    if not hexes:
        raise Missing("The line does not say where")
    workers = [n for n in names if n in counters and not progress.setting_up]
    workers = [n for n in workers if counters[n].kind.engineer or words == "decontaminate"]
    if len(workers) == len(hexes) and (not spots or len(hexes) == 1):
        return ["\n".join(f"{words} {h} with {n}" for h, n in zip(hexes, workers, strict=True))]
    if spots and any(progress.hexes.get(name) not in hexes for name in names):
        slots.doubts.append("The units that the line names are not in that hex")
    if words.startswith(("dig", "lay")):
        return [" ".join([words, *map(str, hexes)])]
    return ["\n".join(f"{words} {hex_}" for hex_ in hexes)]


def lay(slots: Slots) -> list[str]:
    """Mines, laid by an engineer or at set-up, or fired by a gun."""
    dummy, mentions = slots.flag("dummy"), slots.peek()
    if mentions and all(map(slots.finder.is_support, mentions)):
        slots.flag("mines")
        if spot := slots.spot(*AIMING):
            return [f"scatter {dummy} {slots.hex(spot)} with {slots.one(*ACTING)}"]
    return _sites(slots, f"lay {dummy} mines at")


def obstruct(slots: Slots) -> list[str]:
    clearing = not {"sweep", "remove"}.isdisjoint(slots.clause.verbs)
    return _sites(slots, "unblock" if clearing else "obstruct")


def remove(slots: Slots) -> list[str]:
    if slots.has_flag("mines"):
        return _sites(slots, "sweep")
    if "obstruct" in slots.clause.verbs:
        return obstruct(slots)
    if not slots.flag("dummy"):
        slots.doubts.append("Only a dummy can be taken off the map")
    return [f"remove dummy {slots.one()}"]


def form(slots: Slots) -> list[str]:
    return [f"form {slots.one()} {slots.steps()}"]


def restore(slots: Slots) -> list[str]:
    spot, lost = slots.spot(*AIMING), slots.state.tracks.lost_hqs
    named = [mention.id for mention in slots.mentions(*ACTING) if mention.id]
    own = [id_ for id_ in lost if slots.finder.forces.counters[id_].side is slots.progress.side]
    return [f"restore {id_} at {slots.hex(spot) if spot else ''}" for id_ in named or own] or [
        "restore"
    ]


def _rearrange(word: str) -> Callable[[Slots], list[str]]:
    def meaning(slots: Slots) -> list[str]:
        receivers = slots.units("into", "to", "on", "as")
        sources = slots.units("", "of", "from")
        names = [*sources, *receivers, *slots.units("with")]
        if len(names) != 2:
            raise Missing(
                f"`{word}` needs two counters: the one that gives, and the one that takes"
            )
        if word == "merge" and not receivers:
            names.reverse()  # "merge 35-3 with 35-5" keeps the first
        dummy = "leaving dummy" if slots.flag("leaving") else slots.flag("dummy")
        return [f"{word} {names[0]} into {names[1]} {slots.steps()} {dummy}"]

    return meaning


MEANINGS: dict[str, Callable[[Slots], list[str]]] = {
    **dict.fromkeys(("blow", "demolish", "drop"), blow),
    **{word: _rearrange(word) for word in ("split", "merge", "transfer")},
    "build": build,
    **dict.fromkeys(("dig", "entrench"), lambda slots: _sites(slots, "dig")),
    "sweep": lambda slots: _sites(slots, "sweep"),
    "unblock": lambda slots: _sites(slots, "unblock"),
    "decontaminate": lambda slots: _sites(slots, "decontaminate"),
    "lay": lay,
    "obstruct": obstruct,
    "remove": remove,
    "form": form,
    "restore": restore,
}
