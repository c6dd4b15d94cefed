"""Measures the referee's speed, for docs/reference/measurements.md.

python -m tools.bench.run [ROW ...] [--json] [--quick] [--cpu]
"""

import argparse
import json
import os
import platform
import sys
import time
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from pbem.daemon.daemon import collect_garbage_seldom
from tools.bench import campaign
from tools.bench.costly import worst_mails
from tools.bench.crowd import crowd
from tools.bench.daemons import daemons
from tools.bench.figures import CannotRun, Run
from tools.bench.latency import latency
from tools.bench.memory import memory
from tools.bench.scripts import OffScript, forget_scripts

ROWS = {
    "map": campaign.whole_map,
    "orders": campaign.orders,
    "loading": campaign.loading,
    "sizes": campaign.sizes,
    "crowd": crowd,
    "latency": latency,
    "daemons": daemons,
    "memory": memory,
    "worst": worst_mails,
}
CACHE = Path(__file__).parents[2] / ".bench"
_VERDICTS = {True: "met", False: "MISSED", None: ""}


def measure(row, run):
    """Its figures, as `--json` gives them."""
    try:
        try:
            figures = list(ROWS[row](run))
        except OffScript:
            forget_scripts(run)
            figures = list(ROWS[row](replace(run, folder=Path(mkdtemp(dir=run.folder)))))
    except CannotRun as error:
        return [{"row": row, "not_run": str(error)}]
    return [{"row": row, **asdict(f), "target": f.target, "met": f.met} for f in figures]


def line(figure):
    if "not_run" in figure:
        return f"{figure['row']:8} not run: {figure['not_run']}"
    value = f"{figure['value']:.{2 if figure['value'] < 10 else 0}f}"
    return (
        f"{figure['row']:8} {figure['what']:36} {value:>6} {figure['unit']:5} "
        f"{figure['target']:26} {_VERDICTS[figure['met']]:6} {figure['baseline']}"
    ).rstrip()


def main(arguments=None, cache=CACHE):
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"of {', '.join(ROWS)}; default all")
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("--quick", action="store_true", help="a small size, only to try it")
    parser.add_argument("--cpu", action="store_true", help="CPU time, for the rows with no daemon")
    asked = parser.parse_args(arguments)
    if unknown := [row for row in asked.rows if row not in ROWS]:
        parser.error(f"there is no row {unknown[0]!r}; choose from {', '.join(ROWS)}")
    clock = time.process_time if asked.cpu else time.perf_counter
    machine = f"Python {platform.python_version()}, {os.cpu_count()} cores"
    machine += f", load {os.getloadavg()[0]:.1f}, {'CPU' if asked.cpu else 'wall'} time"
    machine += ", at a small size whose figures mean nothing" * asked.quick
    text, figures = sys.stderr if asked.json else sys.stdout, []
    print(machine, file=text, flush=True)
    cache.mkdir(exist_ok=True)
    with TemporaryDirectory() as folder:
        for row in dict.fromkeys(asked.rows or ROWS):
            for figure in measure(row, Run(Path(folder), cache, asked.quick, clock)):
                figures.append(figure)
                print(line(figure), file=text, flush=True)
    if asked.json:
        print(json.dumps({"machine": machine, "figures": figures}, indent=2))


if __name__ == "__main__":
    collect_garbage_seldom()  # as `pbem serve` does
    main()
