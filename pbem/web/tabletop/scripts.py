"""Which scripts each web page runs. `make lint-js` checks them in the same order."""

import json
from importlib.resources import files


def scripts_of(page: str) -> tuple[str, ...]:
    """The paths of a page's scripts within `templates/`, in the order in which they run."""
    listing = files("pbem").joinpath("templates", "scripts.json").read_text(encoding="utf-8")
    return tuple(json.loads(listing)[page])
