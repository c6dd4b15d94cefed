"""Turns a scenario's force lists into steps, and keeps count of what takes part."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from engine.forces import Counter, Forces, Formation, Pool, Role, Side
from engine.loading.counter_mix import CounterMix, advanced_only, check_fit
from engine.loading.files import Key
from engine.loading.scenario_file import ForceRef, ForceTable


@dataclass(frozen=True)
class Detachment:
    """The steps, by pool id, that one entry of a force list brings."""

    side: Side
    steps: Mapping[str, int]


class ForceLists:
    """Reads force lists one by one, and collects the formations and pools that they name."""

    def __init__(self, mix: CounterMix, *, advanced: bool) -> None:
        self._mix = mix
        self._advanced = advanced
        self._formations: dict[str, Formation] = {}
        self._pools: dict[str, Pool] = {}
        self._whole: dict[str, Key] = {}

    def call_up(self, refs: Sequence[ForceRef], side: Side | None, key: Key) -> list[Detachment]:
        """The detachments of a force list, which are all of the given side or of the first's."""
        found = []
        for index, ref in enumerate(refs):
            table = ForceTable(formation=ref) if isinstance(ref, str) else ref
            formation = (key / index).look_up(table.formation, self._mix.formations, "formation")
            side = side or formation.side
            if formation.side is not side:
                raise (key / index).error(
                    f"{formation.id} is not on side {side}. Move it to a list of its own side."
                )
            if steps := self._enlist(table, formation, key / index):
                found.append(Detachment(side, steps))
        if not found and self._advanced:
            raise key.error("This brings no steps. Add other forces, or remove it.")
        if not found:
            raise key.error(
                "This brings no steps; the Standard Game leaves out engineers and airmobile units "
                "(rules 19.13, 30). Add other forces, or remove it."
            )
        return found

    def forces(self) -> Forces:
        """All that has been called up, in the order of the counter mix."""
        listed = (pool.id for pools in self._mix.pools.values() for pool in pools.values())
        return ground_forces(
            (self._pools[id_] for id_ in listed if id_ in self._pools),
            {**self._mix.formations, **self._formations},
            self._mix.dummy_markers,
        )

    def _enlist(self, table: ForceTable, formation: Formation, key: Key) -> dict[str, int]:
        if table.only is None and self._whole.setdefault(formation.id, key) != key:
            raise key.error(
                f"{formation.id} already comes at {self._whole[formation.id].path}. "
                "List it once, or name the part that comes here with `only`."
            )
        command = self._command(table, formation, key / "under")
        if table.independent:
            command = _broken_up(formation, key / "independent")
        if self._formations.setdefault(command.id, command) != command:
            raise key.error(f"Give {command.id} the same `independent` each time that it is named.")
        pools = self._mix.pools[formation.id]
        found = {}
        for kind, steps in _steps_by_kind(table, pools, key).items():
            if steps and (self._advanced or not advanced_only(pools[kind].kind)):
                pool = replace(pools[kind], formation=command)
                check_fit(pool, steps, key)
                if self._pools.setdefault(pool.id, pool) != pool:
                    raise key.error(
                        f"{pool.id} is under {self._pools[pool.id].formation.id} elsewhere in this "
                        "file. Give it the same `under` each time."
                    )
                found[pool.id] = steps
        return found

    def _command(self, table: ForceTable, formation: Formation, key: Key) -> Formation:
        if table.under is None:
            return formation
        if formation.role is not Role.INDEPENDENT:
            raise key.error(
                f"Only independent units change command, not a {formation.role}. Remove it."
            )
        command = key.look_up(table.under, self._mix.formations, "formation")
        if command.side is not formation.side or not command.major:
            raise key.error(
                f"Name a brigade or division of side {formation.side}, not {command.id}."
            )
        return command


def _broken_up(brigade: Formation, key: Key) -> Formation:
    if brigade.role is not Role.BRIGADE:
        raise key.error(
            f"Only a brigade's units become independent; {brigade.id} is none. Remove it."
        )
    return replace(brigade, role=Role.INDEPENDENT, shatter=0)


def ground_forces(
    pools: Iterable[Pool], formations: Mapping[str, Formation], dummy_markers: int
) -> Forces:
    """These pools, with their counters and those of the formations that command them."""
    by_id = {pool.id: pool for pool in pools}
    commands = {pool.formation for pool in by_id.values()}
    present = {each.id for each in commands} | {each.division for each in commands}
    return Forces(
        formations={id_: each for id_, each in formations.items() if id_ in present},
        pools=by_id,
        counters={
            id_: Counter(id_, pool.id, pool.formation, pool.kind)
            for pool in by_id.values()
            for id_ in pool.counters
        },
        dummy_markers=dummy_markers,
    )


def own_formations(
    ids: Sequence[str] | None, side: Side, forces: Forces, key: Key
) -> tuple[str, ...]:
    """A list of formations, each of which must take part on this side."""
    own = {id_: each for id_, each in forces.formations.items() if each.side is side}
    return tuple(key.look_up(id_, own, f"{side} formation in play").id for id_ in ids or ())


def _steps_by_kind(table: ForceTable, pools: Mapping[str, Pool], key: Key) -> dict[str, int]:
    what = f"pool in {table.formation} of the kind"
    if table.only is not None:
        for kind in table.only:
            (key / "only" / kind).look_up(kind, pools, what)
        return {kind: table.only[kind] for kind in pools if kind in table.only}
    for kind, change in table.change.items():
        pool = (key / "change" / kind).look_up(kind, pools, what)
        if pool.steps + change < 0:
            raise (key / "change" / kind).error(
                f"{pool.id} has {pool.steps} steps at full strength. Take away no more than that."
            )
    return {kind: pool.steps + table.change.get(kind, 0) for kind, pool in pools.items()}
