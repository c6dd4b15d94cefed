import subprocess
import sys

from pbem.cli.app import COMMANDS

HELP = """
import sys
from pbem.cli.app import app
app(["--help"], standalone_mode=False)
print(*sys.modules)
"""


def test_help_lists_every_command_and_loads_none():
    output = subprocess.check_output([sys.executable, "-c", HELP], text=True)
    words = set(output.split())
    assert words >= set(COMMANDS)
    assert {word for word in words if word.startswith("pbem.cli.")} == {"pbem.cli.app"}
    assert "sqlalchemy" not in words
