from dataclasses import replace

from engine.forces import Airframe, Side


def with_helicopters(forces):
    types = (
        Airframe("ah64", "AH-64", Side.NATO, "us", (), counters=("ah64-1", "ah64-2")),
        Airframe("mi24", "Mi-24", Side.PACT, "su", (), counters=("mi24-1", "mi24-2")),
    )
    return replace(forces, helicopters={each.id: each for each in types})
