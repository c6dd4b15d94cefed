"""A build hook that stops an install from a checkout that has lost its symbolic links."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

LINKS = ("pbem/config.example.toml", "pbem/handbook/rulings.md", "pbem/scenarios", "pbem/templates")


class CheckLinks(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if lost := [name for name in LINKS if _is_lost(Path(self.root, name))]:
            raise SystemExit(
                f"pbem cannot be installed: this copy has lost its symbolic links "
                f"({', '.join(lost)}). Fetch it again with `git clone -c core.symlinks=true`, "
                "onto a disk that can hold links. On Windows, do that inside WSL."
            )


def _is_lost(link: Path) -> bool:
    """Whether a link is missing, or has become a file that is empty or holds only its target."""
    return not link.exists() or (link.is_file() and link.read_bytes()[:3] in (b"", b"../"))
