"""Starts and kills `pbem serve` processes. Each is forked warm, to spend its life at work."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

ROOT = Path(__file__).parents[3]


class Nursery:
    def __init__(self, process):
        self._process = process
        self.daemons = []

    def start(self):
        self.daemons.append(self._ask("start"))

    def end(self, daemon, number):
        """Returns its exit status."""
        self.daemons.remove(daemon)
        return self._ask(f"{daemon} {number:d}")

    def _ask(self, line):
        print(line, file=self._process.stdin, flush=True)
        return int(self._process.stdout.readline())


@contextmanager
def open_nursery(home):
    """The daemons serve home/config.toml, and log to home/serve.log."""
    command = [sys.executable, "-m", __name__, home / "config.toml"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        (home / "serve.log").open("a") as log,
        subprocess.Popen(command, cwd=ROOT, stderr=log, **pipes) as process,
    ):
        nursery = Nursery(process)
        try:
            yield nursery
        finally:
            for daemon in list(nursery.daemons):
                nursery.end(daemon, signal.SIGKILL)


def _warm_up(config):
    from pbem.catalog import Catalog
    from pbem.daemon import daemon
    from pbem.language.reader import read_orders
    from pbem.maps.painter import Painter
    from pbem.reports.render import Renderer
    from tests.pbem.reports.playing import Table
    from tests.pbem.reports.samples import letter

    renderer, scenario = Renderer(Painter(config.with_name("cache"))), Catalog().scenario("20.1")
    renderer.render(letter(replace(Table("20.1").reports[0], whole_map=True)))
    read_orders("Good evening\nend", scenario.board, scenario.forces)
    daemon.Renderer = lambda *_: renderer


def _obey(config):
    from pbem.cli import main

    _warm_up(config)
    for line in sys.stdin:
        if line != "start\n":
            daemon, number = map(int, line.split())
            os.kill(daemon, number)
            print(os.waitstatus_to_exitcode(os.waitpid(daemon, 0)[1]), flush=True)
        elif daemon := os.fork():
            print(daemon, flush=True)
        else:
            sys.argv = ["pbem", "-c", str(config), "serve"]
            main()


if __name__ == "__main__":
    _obey(Path(sys.argv[1]))
