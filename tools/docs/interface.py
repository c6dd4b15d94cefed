"""Makes docs/reference/interface.md from the code. Run `python -m tools.docs.interface`."""

import re
import textwrap
from collections import defaultdict
from typing import get_args

from pydantic import BaseModel

from pbem.cli.app import COMMANDS, load_command
from pbem.config import Config
from pbem.language.syntax import order_words
from pbem.referee.commands.registry import PERSON_COMMANDS, SEAT_COMMANDS
from tests.pbem.docs.pages import ROOT, table

PATH = ROOT / "docs/reference/interface.md"
OPENING = """\
<!-- Made from the code by `python -m tools.docs.interface`. -->

# The interface

This page lists what you can rely on. All of it keeps working in later versions, though a result
that was wrong may be corrected.

- The commands, their options, their exit status, and the keys of their `--json` output.
- The config keys, and the variables `PBEM_DATABASE`, `PBEM_IMAP_PASSWORD`, `PBEM_SMTP_PASSWORD`
  and `PBEM_OAUTH_CLIENT_SECRET`.
- The words of orders and of mail commands, and the header `X-Pbem-Verdict` of each answer.
- What you have stored: the database, backups, [archives](archives.md#format-1), and
  [scenario](writing-scenarios.md), [map and forces](map-and-forces.md) files.
  Each opens in later versions.

Nothing else is promised. The Python modules are internal. So are the wording and looks of mails,
maps and pages, the JSON attached to a report, the templates that a host may override, the log, and
the moves that the computer chooses."""


JSON_VALUES = """\
Some keys have one of a few fixed values:

| Command | Key | Values |
| --- | --- | --- |
| `pbem game show` | `status` | `playing`, `held`, `over` |
| `pbem game show` | `result` | `nato`, `pact`, `draw`; `ending` says how it came about |
| `pbem doctor` | `result`, in each of the `checks` | `ok`, `warning`, `failed`, `skipped` |
| `pbem mail outbox` | `state` | `waiting`, `failed` |
| `pbem mail outbox` | `kind` | `report`, `alert`, `other` |
| `pbem read` | `kind` | `orders`, `auto-reply`, `bounce`, `read-receipt`, `list`, `reaction` |"""


def commands(group=None, path="pbem"):
    """Each command, by the words that call it."""
    found = group.commands if group else {name: load_command(name) for name in COMMANDS}
    for name, command in sorted(found.items()):
        if not hasattr(command, "commands") or command.invoke_without_command:
            yield f"{path} {name}", command
        if hasattr(command, "commands"):
            yield from commands(command, f"{path} {name}")


def options(command):
    return [name for param in command.params for name in param.opts if name.startswith("-")]


def config_keys(model=Config, prefix=""):
    for name, field in model.model_fields.items():
        types = (field.annotation, *get_args(field.annotation))
        tables = [each for each in types if isinstance(each, type) and issubclass(each, BaseModel)]
        yield from config_keys(tables[0], f"{name}.") if tables else [prefix + name]


def _listed(words):
    whole = (f"`{word}`".replace(" ", "\0") for word in words)
    return textwrap.fill(", ".join(whole), 100, break_on_hyphens=False).replace("\0", " ")


def _usage(words, command):
    arguments = [p for p in command.params if p.param_type_name == "argument"]
    return " ".join([words, *((each.metavar or each.name).upper() for each in arguments)])


def _json_rows():
    """The outermost promised keys of each command's JSON. Commands with the same share a row."""
    promises = (ROOT / "tests" / "promises.txt").read_text(encoding="utf-8")
    keys, sharing = defaultdict(set), defaultdict(list)
    for words, in_list, key in re.findall(r"^json: (.*): (\[\])?\.(\w+)$", promises, re.MULTILINE):
        keys[words, in_list].add(f"`{key}`")
    for (words, in_list), names in sorted(keys.items()):
        opening = "A list, each item with " if in_list else ""
        sharing[opening + ", ".join(sorted(names))].append(f"`{words}`")
    return [(", ".join(words), names) for names, words in sharing.items()]


def page():
    rows = [
        (
            f"`{_usage(words, command)}`",
            command.get_short_help_str(200),
            " ".join(f"`{name}`" for name in options(command)),
        )
        for words, command in commands()
    ]
    blocks = [
        OPENING,
        "## Commands",
        "Each takes `-c CONFIG` before its name, and says more on `--help`. A command that fails\n"
        "prints one line on standard error, and exits with a status other than 0.",
        table(("Command", "Does", "Options"), rows),
        "## JSON output",
        "These are the outermost keys that `--json` prints.\n"
        "[tests/promises.txt](../../tests/promises.txt) also lists the keys within them.",
        table(("Command", "Keys"), _json_rows()),
        JSON_VALUES,
        "## Config keys",
        "[config.example.toml](../../config.example.toml) explains each.",
        _listed(config_keys()),
        "## Orders",
        "[Orders](orders.md) has every form.",
        _listed(sorted(order_words())),
        "## Mail commands",
        _listed(sorted({command.words for command in (*SEAT_COMMANDS, *PERSON_COMMANDS)})),
    ]
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    PATH.write_text(page(), encoding="utf-8")
