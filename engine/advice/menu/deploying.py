"""What there is to set up, and where."""

from engine.advice.menu.types import SOME_HEX, SOME_STEPS, SOME_UNITS, Deployment, Supply
from engine.forces import MAX_STEPS, Side
from engine.interpreting.deployment import offered_placements
from engine.orders import Area, Place
from engine.rules import deployment
from engine.rules.counters import check_load, spare_counters
from engine.rules.intelligence import free_dummies
from engine.rules.procedure import allowed
from engine.state import State
from engine.view import Waiting


def setting_up(state: State, side: Side) -> Deployment:
    """What earlier mails have placed stays where it is."""
    due, contingents = deployment.undeployed(state), state.scenario.contingents
    sources = [(waiting.contingent, waiting.pool) for waiting in due]
    trial, offered = state.copy(), []
    for placement in offered_placements(state, side):
        deployment.place(trial, side, placement)
        unit = trial.units[placement.unit]
        assert unit.contingent is not None
        supply = sources.index((unit.contingent, unit.counter.pool))
        offered.append((unit.id, supply, unit.at, unit.steps))
    layouts = tuple(
        {id_: deployment.open_hexes(state, contingents[id_], zone) for id_, zone in zones.items()}
        for zones in deployment.zone_choices(state, deployment.placements_so_far(state))
    )
    somewhere = Area((SOME_HEX,))
    return Deployment(
        tuple(_supply(state, waiting) for waiting in due),
        layouts,
        tuple(offered),
        free_dummies(state, side),
        place=Place(SOME_UNITS, somewhere, steps=SOME_STEPS),
        place_dummy=Place(SOME_UNITS, somewhere, dummy=True),
        place_rest=Place(),
    )


def _supply(state: State, waiting: Waiting) -> Supply:
    contingent, forces = state.scenario.contingents[waiting.contingent], state.scenario.forces
    counter = forces.counters[forces.pools[waiting.pool].counters[0]]
    loads = tuple(
        steps
        for steps in range(MAX_STEPS + 1)
        if contingent.exact_steps.get(waiting.pool, steps) == steps
        if allowed(check_load, counter, steps)
    )
    near = (tuple(contingent.near.counters), contingent.near.within) if contingent.near else None
    spare = tuple(spare_counters(state, waiting.pool))
    return Supply(contingent.id, waiting.steps, spare, loads, near)
