"""A random Strike Segment."""

from collections.abc import Sequence
from random import Random

from engine.decisions import Topic
from engine.hexes import Hex, within
from engine.judgement.firepower import reaches
from engine.orders import Gas, Group, Interdict, Order, Regroup, Scatter, Strike
from engine.rules.advanced import batteries, helicopters, strikes
from engine.rules.night import point_cost
from engine.rules.zones import beside
from engine.state import State, ids
from pbem.bot.mail_draft import MailDraft
from pbem.bot.random_player import order_parts
from pbem.bot.random_player.order_parts import one_in, some

_MOST_STRIKES = 3


def strike_segment(draft: MailDraft, rng: Random) -> None:
    if one_in(rng, 2):
        _fill_spare_counters(draft)
    for _ in range(rng.randint(0, _MOST_STRIKES)):
        if strikes.segment_open(draft.state) and (lines := _strike(rng, draft.state)):
            _ = draft.attempt(*lines) or (len(lines) > 1 and draft.attempt(lines[0]))


def _fill_spare_counters(draft: MailDraft) -> None:
    """Use every helicopter counter, so that an abort puts a question to the side (24.22)."""
    for id_, airframe in draft.state.scenario.forces.helicopter_counters.items():
        if airframe.side is draft.side and draft.state.flights and id_ not in draft.state.flights:
            draft.attempt(Regroup(id_, 1))


def before_play(draft: MailDraft, rng: Random) -> None:
    for enemy in some(rng, draft.state.on_map(draft.side.enemy), draft.state.stage.count):
        draft.attempt(*_air_strike(rng, draft.state, enemy.at, []))


def _strike(rng: Random, state: State) -> list[Order]:
    side = state.active.side
    if not (enemies := [enemy.at for enemy in state.on_map(side.enemy)]):
        return []
    in_contact = [hex_ for hex_ in enemies if beside(state, side, hex_)]
    enemies = in_contact if in_contact and one_in(rng, 2) else enemies
    target, ready = rng.choice(enemies), some(rng, helicopters.attackers(state, side), 1)
    match rng.choice(["gas", "air", "air", "helicopter", "guns", "guns", "guns"]):
        case "gas" if state.tracks.chemical:
            return [Gas(rng.choice(sorted(within(target, 1))), one_in(rng, 2))]
        case "air":
            return _air_strike(rng, state, target, ready * rng.randrange(2))
        case "helicopter" if ready:
            heli = order_parts.send(rng, Topic.HELI, ready, [target])
            return [Strike(target, helicopter=ready[0]), *[heli] * rng.randrange(2)]
    return _by_guns(rng, state, enemies, ready)


def _air_strike(rng: Random, state: State, target: Hex, ready: Sequence[str]) -> list[Order]:
    points = rng.choice([None, point_cost(state), point_cost(state) + 1])
    strike = Strike(target, None, next(iter(ready), None), True, points, overdraw=one_in(rng, 2))
    placed = [] if ready or one_in(rng, 2) else [order_parts.send(rng, Topic.AIR, (), [target])]
    return [strike, *placed]


def _by_guns(rng: Random, state: State, enemies: list[Hex], ready: list[str]) -> list[Order]:
    guns = batteries.available(state)
    if not (aims := [(gun, hex_) for gun in guns for hex_ in enemies if reaches(gun, hex_)]):
        return []
    gun, target = rng.choice(aims)
    group = order_parts.group(rng, ids([each for each in guns if reaches(each, target)]))
    nearby = rng.choice([target, *some(rng, sorted(within(target, 1)), 1)])
    orders: list[Order] = [
        Strike(target, group),
        Strike(target, Group((gun.id,)), next(iter(ready), None)),
        Interdict(nearby, group),
        *[Scatter(nearby, gun.id, dummy=one_in(rng, 3))] * (2 * gun.kind.adm),
    ]
    return [rng.choice(orders)]
