"""What each hostile file costs the commands that read it: `python -m tools.bench.files`."""

import os
import subprocess
import tempfile
from pathlib import Path

from tests.pbem.archive.playing import played, write
from tests.support import hostile_files as hostile
from tests.support.processes import PBEM


def largest_map(folder, _):
    """With as many zones, and searches of the whole map, as a scenario may have."""
    text = hostile.packaged("map.toml")
    head = text[: text.index("[grid]")]
    rows = "".join(f'{row} = "{"c " * (98 - row % 2)}"\n' for row in range(10, 100))
    (folder / "map.toml").write_text(
        f"{head}[grid]\nfirst_row = 10\nlast_row = 99\ncolumns = 98\n[legend]\n"
        f'c = {{ terrain = "clear", hill = false }}\n[paths]\n[terrain]\n{rows}'
    )
    search = "side_of.rows = [98, 98]\ncontaining = 3010"
    zones = [search] * 60 + [
        'rows = [10, 99]\nterrain = ["clear"]\nedge_between = [1001, 1098]'
    ] * 380
    start = 'format = 1\nid = "20.1"\ntitle = "a"\nsummary = "a"\nrows = [10, 99]\nturns = 1\n'
    tables = "".join(f"[zones.z{n}]\n{zone}\n" for n, zone in enumerate(zones))
    return hostile.toml(lambda: f"{start}victory.scale.a = 1\n{tables}")(folder)


def heaviest_steps(folder, sound):
    """Just inside the limits on objects and on values."""
    objects = hostile.PLAYED % ("{}", "{}," * 49_000 + "{}") * 8
    values = hostile.changing(("/a", [[]] * 45_000)) * 24
    return hostile.after_the_start(lambda: objects + values, 500_000)(folder, sound)


def cases():
    archives = {name: make for name, (make, _) in (hostile.ARCHIVES | hostile.REPLAYS).items()}
    for name, make in (archives | {"heaviest steps": heaviest_steps}).items():
        yield name, make, ["verify"]
        yield name, make, ["site", "--out", "site"]
    yield "endless answers", hostile.endless_answers, ["verify"]
    for name, (make, _) in (hostile.TOML | hostile.SCENARIOS).items():
        yield name, make, ["scenarios", "check"]
    yield "largest map", largest_map, ["scenarios", "check"]
    for name, make in hostile.BACKUPS.items():
        yield name, make, ["restore"]


def measure(command, folder):
    """CPU-seconds, megabytes resident at most, and what it said."""
    # By way of a shell, since a child's peak size starts at its parent's.
    script = 'ulimit -t 60; "$@" 2>&1 >/dev/null & p=$!; peak=0; '
    script += "while s=$(grep VmHWM /proc/$p/status 2>/dev/null); do peak=$s; sleep .05; done; "
    script += "wait $p; echo; echo $peak"
    with subprocess.Popen(
        ["bash", "-c", script, "-", *command], cwd=folder, stdout=subprocess.PIPE, text=True
    ) as process:
        *said, peak = process.stdout.read().splitlines()
        usage = os.wait4(process.pid, 0)[2]
    return usage.ru_utime + usage.ru_stime, int(peak.split()[1]) // 1024, " ".join(said)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as top:
        sound = write(Path(top) / "sample.zip", played())
        for name, make, command in cases():
            folder = Path(tempfile.mkdtemp(dir=top))
            (folder / "config.toml").write_text('address = "judge@example.org"\nmailbox = "local"')
            file = make(folder, sound)
            seconds, megabytes, said = measure([PBEM, *command, file.name], folder)
            size = file.stat().st_size
            print(
                f"{name:28}{command[0]:10}{size:9} B{seconds:5.1f} s{megabytes:5} MB  {said[-90:]}"
            )
