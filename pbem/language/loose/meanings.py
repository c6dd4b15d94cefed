"""Fills the slots of the orders that a clause could be, and words each in the standard form.

A meaning is one or more lines. A clause has several where only the rules can choose among them.
"""

from collections.abc import Callable

from engine.decisions import COMPULSORY, MAIN_TOPICS, SETUP_TOPICS, Topic
from engine.forces import Side
from engine.order_queue.line_roles import SKIP
from engine.orders import ALL
from pbem.language.loose import defence, fire, ground, works
from pbem.language.loose.clauses import ATTACKS, MOVERS
from pbem.language.loose.mentions import Missing
from pbem.language.loose.phrases import Mention
from pbem.language.loose.slots import AIMING, Slots
from pbem.language.words.lexicon import Kind, Tag

Meaning = Callable[[Slots], list[str]]

_DECLINED = {
    **{topic.value: topic for topic in Topic if topic not in {*COMPULSORY, Topic.ACTIVATE}},
    **dict.fromkeys(("demolish", "drop", "bridge", "bridges"), Topic.BLOW),
    "reserve": Topic.REDEPLOY,
    "mines": Topic.LAY,
    **dict.fromkeys(("sweep", "obstruct", "unblock"), Topic.ENGINEER),
    "air_strike": Topic.STRIKE,
    "artillery": Topic.SUPPORT,
    "helicopter": Topic.HELI,
}
"""The topic that is declined by "no" and this verb, flag or type."""
_IN_DEFENCE = {Topic.SUPPORT: Topic.GUNS, Topic.HELI: Topic.COVER, Topic.FIRE: Topic.DEFEND}
_YES = frozenset({Topic.RETREAT, Topic.DISRUPT, Topic.RAZE, Topic.JAM, Topic.COVER, Topic.HELI})
"""The questions that their own word answers with yes."""
_ALL_SAY_YES = frozenset({Topic.SHOOT, Topic.FIRE, Topic.DEFEND, Topic.GUNS, Topic.SUPPORT})
_EXCLUSIVE = frozenset(
    {"activate", "pass", "retreat", "disrupt", "blow", "dig", "assault", "raze", "split", "merge"}
    | {"gas", "interdict", "abort", "react", "skip", "cancel"}
)
"""The verbs of which no two can be one order."""


def meanings(slots: Slots) -> list[str]:
    """What a clause may mean, the likeliest first. Raises Missing if it lacks a part."""
    clause = slots.clause
    if clause.is_label:
        return _label(slots)
    _drop_address(slots)
    if len(rivals := sorted(_EXCLUSIVE.intersection(clause.verbs))) > 1:
        slots.doubts.append(f"The line says both `{rivals[0]}` and `{rivals[1]}`")
    _drop_bracketed_name(slots)
    taken = slots.progress.answered and [m.text for m in slots.peek()] == ["it"]
    if taken and clause.verbs == ["use"] and slots.progress.setting_up and not clause.spots:
        slots.mentions("")  # "the set-up is fine, use it"
        return [""]
    if (
        (clause.follows or slots.progress.stage is Topic.REACT)
        and slots.progress.declined
        and not (clause.verbs or clause.spots or clause.nots)
    ):
        slots.drop([m for m in slots.peek() if not (m.id or slots.finder.is_support(m))])
        if not clause.units:  # "no reaction, the Marders are on their own"
            return [""]
    if "none" in clause.verbs and "plan" not in clause.verbs and slots.progress.stage != Topic.PLAN:
        clause.verbs.remove("none")
        clause.nots.append(Tag(Kind.NOT, "not", "none"))
    if setting := slots.flag("never", "ask"):
        standing = slots.flag("standing") or setting == "never"
        return [f"{'standing' if standing else ''} {_topic(slots)} {setting} {_scope(slots)}"]
    standing = slots.flag("standing") and clause.verb != "hold"
    scope = _scope(slots) if standing else ""
    found = _refusal(slots) if clause.nots else _MEANINGS[_verb(slots)](slots)
    return [f"standing {line} {scope}" for line in found] if standing else found


def _verb(slots: Slots) -> str:
    """The verb that a clause has in this position. Its own may be left out, or be a loose one."""
    clause, progress, finder = slots.clause, slots.progress, slots.finder
    verb, mentions = clause.verb, slots.peek()
    if verb in ("", "use", "move", "place", "follow") and _names_formation_to_activate(slots):
        return "activate"
    if verb in ("", "use"):
        return _implied_verb(slots)
    aids = [mention for mention in mentions if finder.is_support(mention)]
    only_aids = bool(aids) and all(each in aids or finder.is_enemy(each) for each in mentions)
    aimed = any(spot.link == "on" and slots.enemy_hexes(spot) for spot in clause.spots)
    flying = only_aids and any(map(finder.flies, finder.fitting(aids[0])))
    if only_aids and (verb == "attack" or (verb in ("move", "fly") and (aimed or flying))):
        return "fire"
    if (
        verb in ("move", "attack")
        and not mentions
        and slots.has_flag("air")
        and not progress.attack
    ):
        return "air_strike"
    goes = verb == "move" and not clause.verb_first and progress.stage is Topic.BLOW
    if (goes or verb in ("kill", "remove")) and slots.has_flag("bridge", "bridges"):
        return "blow"
    if verb in ("move", "yes") and slots.has_flag("suggested"):
        return _implied_verb(slots)
    return "attack" if verb in ("move", "kill") and aimed else verb


def _names_formation_to_activate(slots: Slots) -> bool:
    """Whether a clause is like "2/3 goes first", or is just the name of a formation."""
    clause, progress, mentions = slots.clause, slots.progress, slots.peek()
    if progress.stage not in (Topic.ACTIVATE, Topic.MISSION) or clause.spots or not mentions:
        return False
    _name_by_arm(slots, mentions[0])
    names = (mentions[0].id,) if mentions[0].id else mentions[0].formations
    whole = not (mentions[0].types or clause.amounts or slots.has_flag("exit", "lasting"))
    return whole and any(name in progress.ready for name in names)


def _name_by_arm(slots: Slots, mention: Mention) -> None:
    """Take "the cav" for the one formation that has cavalry, where a formation is wanted."""
    by_arm = mention.types == ["cavalry"] or mention.text == "panzergrenadiers"
    if by_arm and not (mention.id or mention.formations):
        majors = {slots.progress.major_of(id_) for id_ in slots.finder.fitting(mention)}
        if len(majors) == 1:
            mention.id, mention.types = majors.pop(), []


def _drop_bracketed_name(slots: Slots) -> None:
    """Take the 2/11 of "the cavalry goes (2/11)" as saying which units are meant."""
    named = [units for units in slots.clause.units if units.link == "as"]
    vague = [mention for mention in slots.peek() if not mention.id]
    if len(named) == len(vague) == len(slots.peek()) == 1 and not slots.clause.amounts:
        id_ = named[0].mentions[0].id
        if id_ in slots.finder.forces.formations and not named[0].mentions[1:]:
            vague[0].id, vague[0].types = id_, []
            slots.clause.units.remove(named[0])


def _drop_address(slots: Slots) -> None:
    """Leave out a formation that is only addressed, as 57g is in "57g, 172 to Bergtheim"."""
    progress, mentions = slots.progress, slots.peek()
    if progress.stage is Topic.ACTIVATE and len(mentions) > 1 and not slots.clause.verb_first:
        first, second = mentions[:2]
        under = second.id is not None and progress.major_of(second.id) == first.id
        if first.id in progress.ready and second.joint == "comma" and under:
            slots.drop([first])


def _label(slots: Slots) -> list[str]:
    if _names_formation_to_activate(slots):
        return _activate(slots)
    if any(mention.id in slots.finder.forces.counters for mention in slots.peek()):
        raise Missing("The line does not say what is to be done")
    slots.mentions("")
    return [""]


def _scope(slots: Slots) -> str:
    if spot := slots.spot("for", "at", "from"):
        return f"for {slots.hex(spot)}"
    return " ".join(f"for {name}" for name in slots.units("for"))


def _implied_verb(slots: Slots) -> str:
    """The verb of a clause that has none, from its parts and the question."""
    clause, progress, finder = slots.clause, slots.progress, slots.finder
    stage, mentions = progress.stage, slots.peek()
    going = any(spot.link in ("to", "toward", "into", "via") for spot in clause.spots)
    if slots.has_flag("threats"):
        return "map"
    if slots.has_flag("mines"):
        return "lay"
    if slots.has_flag("bridge", "bridges") and not mentions and stage is not Topic.BUILD:
        return "blow"
    if slots.has_flag("suggested"):
        return "place" if stage is Topic.PLACE else "auto"
    if progress.heading in _MEANINGS and _fits_heading(slots):
        return progress.heading
    points = any(amount.measure == "points" for amount in clause.amounts)
    if not mentions and (points or slots.has_flag("air", "high", "low", "bombing")):
        return "air_strike"
    if progress.asked and stage is Topic.BLOW and not any(m.id or m.type for m in mentions):
        return "blow"
    if stage in SETUP_TOPICS - {Topic.MARCH}:
        return "place" if mentions and progress.placing else stage.value
    if (
        going
        and mentions
        and mentions[0].type == "helicopter"
        and (mentions[0].formations or mentions[1:] or mentions[0].id in finder.forces.formations)
    ):
        mentions[0].types.clear()  # "helicopter the 207th in"
        slots.drop([] if mentions[0].id or mentions[0].formations else mentions[:1])
        clause.verbs = ["fly"]
        return "fly"
    if mentions and all(map(finder.is_support, mentions)):
        flying = any(map(finder.flies, finder.fitting(mentions[0])))
        moving = not progress.defending and any(
            spot.link != "on" and not slots.enemy_hexes(spot) for spot in clause.spots
        )
        if flying or not (going or moving or stage in (Topic.PLAN, Topic.REDEPLOY)):
            return "fire"
    if (
        stage is Topic.ACTIVATE
        and mentions
        and mentions[0].id in finder.forces.formations
        and not clause.spots
    ):
        return "activate"
    if progress.attack and clause.spots and all(spot.link == "from" for spot in clause.spots):
        return "attack"
    if stage not in MAIN_TOPICS and stage.value in _MEANINGS and not (progress.attack and going):
        return stage.value
    if any(spot.link == "on" and slots.enemy_hexes(spot) for spot in clause.spots):
        return "attack"
    if not going and any(spot.link == "at" for spot in clause.spots) and clause.verb != "use":
        slots.doubts.append("The line has no verb, and is taken for a move")
    if not (clause.spots or clause.flags or going):
        raise Missing("The line does not say what is to be done")
    return "move"


def _fits_heading(slots: Slots) -> bool:
    """Whether a clause can have the verb of its heading. Under "Attacks" there are moves too."""
    progress, spots = slots.progress, slots.clause.spots
    if progress.stage is Topic.PLAN and not spots:
        return True
    if progress.heading in {*ATTACKS, "strike", "air_strike"}:
        return any(map(slots.enemy_hexes, spots))
    return bool(spots) or progress.heading in ("support", "advance")


def _topic(slots: Slots) -> Topic:
    """The topic that a clause declines or sets."""
    clause, progress = slots.clause, slots.progress
    word = clause.verb if clause.verb != "use" else ""
    mentions = slots.peek()
    by_type = len(mentions) == 1 and mentions[0].type in _DECLINED and not mentions[0].id
    if by_type and word in ("", "fire", "support"):
        word = mentions[0].type or ""
        slots.drop(mentions)
    flagged = slots.flag("bridge", "bridges", "mines")
    slots.drop(
        [mention for mention in slots.peek() if mention.words == {"some"} and not mention.type]
    )
    if word in MOVERS - {"retreat", "advance", "redeploy"}:
        word = (
            progress.stage if progress.stage in (Topic.REDEPLOY, Topic.REACT, Topic.MARCH) else "?"
        )
    if not (topic := _DECLINED.get(word or flagged)):
        raise Missing("It is not clear what is not to be done")
    if topic is Topic.FIRE and progress.stage is Topic.SHOOT:
        return Topic.SHOOT
    if topic is Topic.REDEPLOY and progress.stage is Topic.REACT:
        return Topic.REACT
    return _IN_DEFENCE.get(topic, topic) if progress.defending else topic


def _refusal(slots: Slots) -> list[str]:
    """The meaning of a clause with "no" or "don't". After a bare "not" it is only a guess."""
    clause, progress = slots.clause, slots.progress
    if clause.nots[0].text != "not":
        del clause.nots[0]
    if clause.verbs in (["pass"], ["use"], ["move"]) and not (clause.units or clause.spots):
        clause.verbs = []
    if progress.stage is Topic.REACT:
        slots.drop([mention for mention in slots.peek() if mention.words == {"arriving"}])
    if clause.empty:
        return ground.nothing(slots)
    if clause.verb == "hold" and clause.spots and not clause.units:
        return defence.give_ground(slots)
    named = [mention for mention in slots.peek() if mention.words != {"some"}]
    stays = clause.verb in {*MOVERS, *ATTACKS, "react"} - {"retreat", "advance"}
    if named and stays and not clause.spots:
        return ground.stay(slots)
    if clause.verb == "retreat" and not progress.defending and (clause.spots or named):
        return defence.hold(slots) if clause.spots else ground.stay(slots)
    topic = _topic(slots)
    if topic is Topic.RETREAT:
        slots.mentions("")
        slots.spot("from")
    if slots.leftovers():
        raise Missing("It is not clear what is not to be done")
    return [f"{topic} none"]


def _yes(slots: Slots) -> list[str]:
    progress = slots.progress
    stage = progress.stage
    if slots.peek() or slots.clause.spots:
        return _MEANINGS[_implied_verb(slots)](slots)
    if stage in _YES:
        return [stage.value]
    if stage in _ALL_SAY_YES or stage is Topic.ADVANCE:
        return [f"{stage} all"]
    if stage is Topic.REACT:
        return [f"react {name}" for name in sorted(progress.eligible)]
    raise Missing("It is not clear what this line agrees to")


def _plain(line: str) -> Meaning:
    """The meaning of a verb that takes nothing, but perhaps its own units: "35-3 disrupts"."""

    def meaning(slots: Slots) -> list[str]:
        if line == "disrupt" and not slots.clause.verb_first:
            slots.mentions("")
        if line == "end":
            slots.clause.spots = [s for s in slots.clause.spots if s.tag.kind is not Kind.GROUP]
            counters = slots.finder.forces.counters
            slots.drop([mention for mention in slots.peek() if mention.id not in counters])
        return [line]

    return meaning


def _of_units(word: str) -> Meaning:
    return lambda slots: [f"{word} {slots.group(slots.actors())}"]


def _at_hex(words: str) -> Meaning:
    def meaning(slots: Slots) -> list[str]:
        spot = slots.spot(*AIMING)
        return [f"{words} {slots.hex(spot)}" if spot else words]

    return meaning


def _map(slots: Slots) -> list[str]:
    spot = slots.spot(*AIMING)
    cover = "cover" in slots.clause.verbs or [m.type for m in slots.peek()] == ["artillery"]
    if cover:
        slots.mentions("", "of")
    slots.everything()
    return [f"map {slots.area(spot) if spot else 'cover' if cover else slots.flag('threats')}"]


def _cancel(slots: Slots) -> list[str]:
    slots.flag("standing")
    return [f"cancel {slots.amount('') or ''}"]


def _check(slots: Slots) -> list[str]:
    slots.mentions("")
    return ["check"]


def _pay(slots: Slots) -> list[str]:
    """Whose command points are spent. Words that name no source only remark on the cost."""
    slots.amount("points", "")
    forces, sources = slots.finder.forces, [slots.flag("offmap")]
    for name in slots.units():
        own = [c.id for c in forces.counters.values() if c.kind.hq and c.formation.id == name]
        sources += own[:1] or [name]
    named = any(sources) and slots.progress.side is Side.NATO
    return [" ".join(["pay", *sources]) if named else ""]


def _activate(slots: Slots) -> list[str]:
    progress, formations = slots.progress, slots.state.scenario.forces.formations
    mentions, names = slots.mentions("", "with", "of", "for"), []
    for mention in mentions:
        _name_by_arm(slots, mention)
        name = next(iter(slots.finder.formations(mention, lambda id_: id_ in progress.ready)), None)
        attached = name is not None and name in formations and formations[name].attachable
        major = name if attached or name is None else progress.major_of(name) or name
        if name != major:
            slots.doubts.append(f"{name} is activated as part of {major}")
        names += [major] if major else []
    if not names:
        if mentions and mentions[0].words != {ALL}:
            raise Missing("The line does not say which formation")
        return [f"activate {id_}" for id_ in progress.ready] or ["activate"]
    return ["activate " + " with ".join(dict.fromkeys(names))]


_MEANINGS: dict[str, Meaning] = {
    **{verb: _plain(verb) for verb in ("end", "confirm", "status", "resend")},
    **{verb: _plain(verb) for verb in ("auto", "help", "disrupt")},
    **{verb: _of_units(verb) for verb in ("lead", "top", "spotter", "release", "reach")},
    **dict.fromkeys(ATTACKS, ground.attack),
    **dict.fromkeys(("move", "march", "enter", "fly", "redeploy", "react"), ground.move),
    "activate": _activate,
    "advance": ground.advance,
    "follow": ground.follow,
    **dict.fromkeys(("proceed", "continue"), ground.proceed),
    "halt": ground.halt,
    "plan": ground.plan,
    "place": works.place,
    "pass": ground.nothing,
    "skip": lambda slots: ground.nothing(slots) if slots.progress.misfits(SKIP) else ["skip"],
    "none": ground.plan,
    "yes": _yes,
    "check": _check,
    "map": _map,
    "cancel": _cancel,
    "pay": _pay,
    "raze": _at_hex("raze"),
    "divert": _at_hex("divert to"),
    **defence.MEANINGS,
    **fire.MEANINGS,
    **works.MEANINGS,
}
