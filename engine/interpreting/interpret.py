"""Turns an order as written into the exact answer that the rules take."""

from dataclasses import replace
from typing import assert_never

from engine import decisions
from engine import orders as o
from engine.decisions import Answer, Decision, Topic
from engine.forces import Role, Side
from engine.hexes import Hex, Hexside
from engine.interpreting import aim_and_retreat, groups
from engine.interpreting.advanced import SupportOrder, read_support
from engine.interpreting.deployment import neediest_sites, read_place
from engine.interpreting.interpretation import Interpretation
from engine.interpreting.losses import best_losses, lightest_losses, step_by_step
from engine.interpreting.moves import read_move, read_onward
from engine.orders import ALL, CuredBy, IllegalOrder, PlayOrder
from engine.phrases import ACTIVITY, counted, listed
from engine.public_state import Phase
from engine.rules import (
    artillery,
    attacks,
    bridges,
    fire,
    leads,
    legality,
    missions,
    planning,
    positions,
    setup,
    sorties,
    stacking,
)
from engine.rules import retreat as retreats
from engine.rules.counters import own_counter, own_unit, unit_on_map
from engine.state import State, Unit, ids
from engine.work import spend


def interpret(
    state: State, decision: Decision, order: PlayOrder, *, begun: bool = False
) -> Interpretation | None:
    """The next legal answer that an order gives. Raises IllegalOrder if it gives none.

    A line may hold several answers. `begun` says that this is the rest of such a line, which
    may turn out to have nothing left in it; the result is then None.
    """
    reading = _read(state, decision, order, begun=begun)
    if reading is not None:
        legality.check(state, decision, reading.answer)
    return reading


def _read(
    state: State, decision: Decision, order: PlayOrder, *, begun: bool
) -> Interpretation | None:
    match order:
        case o.Move():
            return read_move(state, decision, order, begun=begun)
        case o.Place():
            return read_place(state, decision.side, order, begun=begun)
        case o.Attack():
            return _attack(state, decision.side, order)
        case o.Direct():
            return _direct(state, decision, order, begun=begun)
        case o.Choose(verb=Topic.ADVANCE, share=share) if share:
            unit = unit_on_map(state, decision.side, groups.only_counter(state, order.group))
            shift = groups.split_off(state, unit, share)
            mover = shift.receiver if shift else unit.id
            if shift and not share.counter and stacking.unmasked_steps(state, unit) < unit.steps:
                # A new counter lies beneath the old, so it takes the masked steps and stays.
                shift, mover = replace(shift, steps=unit.steps - share.steps), unit.id
            rest = o.Choose(Topic.ADVANCE, o.Group((mover,)))
            return (
                Interpretation(shift, rest) if shift else _read(state, decision, rest, begun=begun)
            )
        case o.AtHex(verb=Topic.ENTRENCH, hex=hex_):
            hexes = (hex_, *order.more) if hex_ else positions.free_sites(state, decision.side)
            return Interpretation(decisions.Entrenchment(tuple(hexes)))
        case o.AtHex(verb=Topic.DIG, hex=None):
            first, *more = _every_site(state, decision.side)
            return _read(state, decision, o.AtHex(Topic.DIG, first, tuple(more)), begun=begun)
        case o.AtHex() | o.Lay() | o.Work() if order.more:
            reading = _read(state, decision, replace(order, more=()), begun=begun)
            others = replace(order, hex=order.more[0], more=order.more[1:])
            return reading and Interpretation(reading.answer, others)
        case o.Reorganise():
            return _reorganise(state, decision, order)
        case o.MarchOn() | o.Sit():
            raise IllegalOrder(None, "An order that lasts stands on a line by itself, with no `if`")
        case o.Fly():
            raise IllegalOrder(
                "30.11",
                "Say what move this is: `march`, `move`, `react` or `redeploy`, with `by air`",
            )
    if isinstance(order, SupportOrder):
        return read_support(state, decision, order)
    answer: Answer
    match order:
        case o.Halt():
            answer = decisions.Travel(decision.units, ())
        case o.Proceed():
            answer = read_onward(state, decision, order.route)
        case o.Build():
            answer = decisions.Construction(order.bridge)
        case o.Blow():
            answer = decisions.Demolition(_bridges(state, decision, order))
        case o.AtHex(verb=Topic.DIG) if decision.topic is Topic.REDEPLOY:
            answer = decisions.FreePositionChoice(order.hex)
        case o.Decline(topic=Topic.DIG) if decision.topic is Topic.REDEPLOY:
            answer = decisions.FreePositionChoice(None)
        case o.AtHex(hex=None, verb=Topic.RETREAT):
            answer = decisions.HexChoice(aim_and_retreat.best_retreat(state, decision)[0])
        case o.AtHex():
            hex_ = order.hex or decision.hex
            assert hex_ is not None
            answer = decisions.HexChoice(hex_)
        case o.Plan():
            answer = _plot(state, order)
        case o.Activate():
            answer = decisions.Activation(order.formation, order.attached)
        case o.Form():
            answer = decisions.Forming(order.unit, order.steps)
        case o.Choose():
            answer = _choose(state, decision, order)
        case o.Pay():
            answer = _payment(decision, order)
        case o.Kill(first=True):
            choose = best_losses if order.verb is Topic.KILL else lightest_losses
            losses = choose(state, decision.targets, decision.hits, order.names)
            answer = decisions.UnitChoice(step_by_step(losses))
        case o.Kill():
            answer = decisions.UnitChoice(order.names)
        case o.Restore():
            answer = decisions.Placement(order.unit, order.hex, 1)
        case o.RemoveDummy():
            answer = decisions.DummyRemoval(order.unit)
        case o.Decline() | o.Defer() | o.Word():
            answer = decisions.Done()
        case _:
            assert_never(order)
    return Interpretation(answer)


def _every_site(state: State, side: Side) -> list[Hex]:
    """What `dig all` means, if there are positions enough."""
    marked = state.earmarks.get(side, ())
    if state.tracks.phase is Phase.SETUP:
        left = state.stage.positions - state.tracks.dug
    else:
        left = state.game_turn.free_positions.get(side, 0) - len(marked)
    sites = [hex_ for hex_ in positions.sites(state, side) if hex_ not in marked]
    if not (sites and left):
        raise IllegalOrder("17.1", "You have no position left to dig, or no hex to dig one in")
    if len(sites) > left:
        first, *more = sorted([h for h in neediest_sites(state, side) if h in sites][:left])
        raise IllegalOrder(
            "17.1",
            f"You have {counted(left, 'position')} to dig, and {len(sites)} hexes could take one",
            "Name the hexes, such as:",
            (o.AtHex(Topic.DIG, first, tuple(more)),),
        )
    return sites


def _bridges(state: State, decision: Decision, order: o.Blow) -> tuple[Hexside, ...]:
    """The bridges that a `blow` means.

    `all` and a stretch of river mean those that can be blown.
    """
    possible = setup.blowable(state) if decision.topic is Topic.BLOW else bridges.charged(state)
    board = state.board.bridges
    chosen = list(order.bridges) if order.bridges or order.stretches else possible
    for ends in order.stretches:
        spend(len(board))
        if not all(end in board for end in ends) or board[ends[0]].river != board[ends[1]].river:
            raise IllegalOrder("16.1", f"{listed(ends)} are not bridges over one river")
        first, last = sorted(list(board).index(end) for end in ends)
        chosen += [bridge for bridge in list(board)[first : last + 1] if bridge in possible]
    if not chosen:
        raise IllegalOrder("16.1", "None of those bridges can be blown")
    return tuple(dict.fromkeys(chosen))


def _plot(state: State, order: o.Plan) -> decisions.Plot:
    """The answer for a `plan`.

    `all`, or a division, means its regiments that have no mission yet.
    """
    regiments: list[str] = []
    for name in order.group.names:
        spend(len(state.scenario.forces.formations))
        if groups.is_counter(state, name):
            formation = state.scenario.forces.counters[name].formation.id
            fix = replace(order, group=o.Group((formation,)))
            raise IllegalOrder("4.43", "A plan is for whole regiments", "Perhaps:", (fix,))
        if name == ALL or state.formation(name).role is Role.DIVISION:
            regiments += [
                id_
                for id_ in planning.regiments(state)
                if id_ not in state.plan and name in (ALL, state.formation(id_).division)
            ]
        else:
            regiments.append(name)
    wanted = (id_ for id_ in regiments if id_ not in order.group.without)
    return decisions.Plot(tuple(dict.fromkeys(wanted)), order.activity)


def _attack(state: State, side: Side, order: o.Attack) -> Interpretation:
    """Open an attack.

    A Pact regiment goes in whole (4.48), and `all` is each one plotted for it.
    """
    active, group = state.tracks.active, order.group
    assert active is not None
    groups.check_own(state, side, group.names)
    everyone = [active]
    if side is Side.PACT:
        everyone = _ready_regiments(state, order)
        if ALL in group.names and not everyone:
            raise IllegalOrder(
                "4.46",
                f"{active} has no regiment left that is plotted for {ACTIVITY[order.activity]}",
                curable=CuredBy.PLAN,
            )
    names = [each for name in group.names for each in (everyone if name == ALL else [name])]
    for name in names:
        if forming := groups.next_forming(state, side, group, name):
            return Interpretation(forming, order)
    regiments = tuple(
        name for name in names if not groups.is_counter(state, name) and _goes_whole(state, name)
    )
    others = o.Group(tuple(name for name in names if name not in regiments), group.without)
    units = groups.all_members(
        state, side, others, lambda unit: missions.check_member(state, unit, order.activity)
    )
    without = tuple(
        unit.id
        for regiment in dict.fromkeys([*regiments, *missions.regiments_of(units)])
        for unit in leads.unused(state, regiment)
        if _goes_whole(state, regiment) and groups.excepted(state, group, unit.id)
    )
    return Interpretation(
        decisions.AttackDeclaration(
            order.activity, ids(units), regiments, order.objective, order.bridge, without
        )
    )


def _goes_whole(state: State, formation: str) -> bool:
    """Whether a formation attacks whole, as regiments do but for air assault ones (30.33)."""
    return state.formation(formation).regiment and not state.formation(formation).air_assault


def _ready_regiments(state: State, order: o.Attack) -> list[str]:
    """The active division's regiments that can still make the attack they were plotted for."""
    return [
        id_
        for id_, plotted in state.plan.items()
        if plotted is order.activity and state.formation(id_).division == state.tracks.active
        if id_ not in state.tracks.regiments_run and id_ not in order.group.without
        if leads.unused(state, id_) or groups.next_forming(state, Side.PACT, order.group, id_)
    ]


def _choose(state: State, decision: Decision, order: o.Choose) -> decisions.UnitChoice:
    """The units chosen. A formation or `all` means those of its units that could be chosen."""

    def check(unit: Unit) -> None:
        if order.verb is Topic.ADVANCE and decision.hex and unit.hex:
            retreats.check_advancer(state, unit, decision.hex)
        else:
            legality.check(state, decision, decisions.UnitChoice((unit.id,)))

    if order.verb is Topic.LEAD and len(order.group.names) > 1:
        raise IllegalOrder("4.48", "A `lead` line names one unit", "Write one for each regiment.")
    side, hex_ = decision.side, decision.hex
    aloft = sorties.controlling(state, side, hex_) if hex_ and order.verb is Topic.SHOOT else []
    flying, group = groups.with_helicopters(state, order.group, (each.unit for each in aloft))
    if flying and group.names == (ALL,):
        units = groups.members(state, side, group, ALL, check)
    else:
        units = groups.all_members(state, side, group, check)
    if order.verb is Topic.SPOTTER:
        units.sort(key=lambda unit: (*decision.units, unit.id).index(unit.id))
    only_one = order.verb in (Topic.LEAD, Topic.SPOTTER)
    return decisions.UnitChoice((*ids(units[:1] if only_one else units), *flying))


def _payment(decision: Decision, order: o.Pay) -> decisions.Payment:
    """The way to pay that uses just the points named, or else the thriftiest that is closest."""
    named, ways = set(order.sources), decision.ways
    fitting = [way for way in ways if sorted(way) == sorted(order.sources)]
    fitting += [way for way in ways if set(way) == named]
    fitting += [way for way in ways if set(way) < named or set(way) > named]
    return decisions.Payment(fitting[0] if fitting else order.sources)


def _direct(
    state: State, decision: Decision, order: o.Direct, *, begun: bool
) -> Interpretation | None:
    """Interpret `support`, `guns` and `defend`, one unit at a time."""
    side, group = decision.side, order.group
    flying, others = groups.with_helicopters(state, group, ())
    if flying:
        return _aim_helicopter(state, decision, replace(order, group=others), flying[0])
    if (
        group.names == (ALL,)
        and decision.topic is Topic.DEFEND
        and not attacks.defensive_firers(state)
    ):
        return Interpretation(decisions.Done())  # a helicopter alone, which needs no order to fire
    if order.steps is not None:
        groups.only_counter(state, group)
    named = [unit for unit in state.on_map(side) if groups.in_group(state, group, unit.id)]

    def aim_of(unit: Unit) -> decisions.Aim:
        return _aim(state, decision, order, unit_on_map(state, side, unit.id), named)

    def check(unit: Unit) -> None:
        legality.check(state, decision, aim_of(unit))

    if begun:
        units = [u for name in group.names for u in groups.members(state, side, group, name, check)]
    else:
        units = groups.all_members(state, side, group, check)
    if not units:
        return None
    unit = units[0]
    names = tuple(name for name in group.names if name != unit.id)
    rest = replace(order, group=o.Group(names, (*group.without, unit.id))) if names else None
    return Interpretation(aim_of(unit), rest)


def _aim_helicopter(state: State, decision: Decision, rest: o.Direct, id_: str) -> Interpretation:
    sortie = sorties.named(state, decision.side, id_)
    steps = rest.steps or sorties.unaimed_steps(state, sortie)
    hexes = (hex_ for hex_ in attacks.exposed_hexes(state) if sorties.in_range(sortie, hex_))
    shots = {hex_: sorties.shot(state, sortie, hex_, steps) for hex_ in hexes}
    target = rest.target or aim_and_retreat.best_addition(state, shots)[0]
    return Interpretation(decisions.Aim(id_, target, steps), rest if rest.group.names else None)


def _aim(
    state: State, decision: Decision, order: o.Direct, unit: Unit, named: list[Unit]
) -> decisions.Aim:
    """One unit's aim, with the best target and the best HQ where the order leaves them open."""
    target = decision.hex if order.verb is Topic.SUPPORT else order.target
    targets = [target] if target else attacks.exposed_hexes(state)
    if not targets:
        raise IllegalOrder("11.82", "No attacking unit is open to defensive fire")
    if target and order.verb is Topic.GUNS:
        attacks.check_exposed(state, target)
    free = fire.unaimed_steps(state, unit)
    steps = order.steps or (free if 0 < free < stacking.unmasked_steps(state, unit) else None)
    if order.verb is Topic.DEFEND:
        fire.check_can_fire(state, unit)
        best = [] if target else aim_and_retreat.aim_defence(state, [unit])
        return decisions.Aim(unit.id, best[0].target if best else targets[0], steps)
    hq = order.hq or aim_and_retreat.best_hq(state, unit, targets, named)
    aimed = None if target else aim_and_retreat.aim_gun(state, unit, hq, steps)
    target = aimed[0].target if aimed else targets[0]
    if hq is None:
        raise artillery.why_uncoordinated(state, unit, target)
    return decisions.Aim(unit.id, target, steps, hq)


def _reorganise(state: State, decision: Decision, order: o.Reorganise) -> Interpretation:
    side = decision.side
    own_counter(state, side, order.receiver)
    if forming := groups.next_forming(state, side, o.Group((order.source,)), order.source):
        return Interpretation(forming, order)
    source = own_unit(state, side, order.source)
    if order.verb == "split" and order.receiver in state.units:
        raise IllegalOrder(
            "6.24", f"{order.receiver} is in play, and a split needs a spare counter", secret=True
        )
    if order.dummy:
        leaves = order.dummy == "old"
        return Interpretation(
            decisions.Reorganisation(source.id, order.receiver, source.steps * leaves, leaves)
        )
    if order.verb == "split" and order.steps is None:
        raise IllegalOrder(
            "6.24", "A split must say how many steps the new counter takes", secret=True
        )
    return Interpretation(
        decisions.Reorganisation(source.id, order.receiver, order.steps or source.steps)
    )
