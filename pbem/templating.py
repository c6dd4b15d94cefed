"""Sets up Jinja, and reads the files in `templates/`, for every mail and web page."""

import json
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

import jinja2

TEMPLATES = files("pbem") / "templates"


def environment(overrides: Sequence[Path] = (), *, trim: bool = True) -> jinja2.Environment:
    """Make a Jinja environment, which escapes values in HTML templates and in no others.

    A file in one of the `overrides` folders replaces the built-in template of the same name.
    With `trim`, a line that holds only a `{% tag %}` leaves nothing in the output.
    """
    jinja = jinja2.Environment(
        loader=jinja2.ChoiceLoader(
            [jinja2.FileSystemLoader(overrides), jinja2.PackageLoader("pbem")]
        ),
        undefined=jinja2.StrictUndefined,
        autoescape=jinja2.select_autoescape(["html", "html.j2"]),
        trim_blocks=trim,
        lstrip_blocks=trim,
    )
    jinja.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return jinja


def scripts_of(page: str) -> tuple[str, ...]:
    """The paths of a web page's scripts within `templates/`, in the order in which they run."""
    return tuple(json.loads((TEMPLATES / "scripts.json").read_text(encoding="utf-8"))[page])
