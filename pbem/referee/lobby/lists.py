"""What the lobby's mails list, as facts for their templates."""

from contextlib import suppress

from engine.loading.files import DataError
from pbem.catalog import Catalog
from pbem.config import Config
from pbem.referee.post import Post
from pbem.store.tables import PersonRow

Facts = dict[str, object]


def lobby_facts(post: Post, person: PersonRow, topics: list[str]) -> Facts:
    return {
        "name": person.shown,
        "zone": person.zone,
        "topics": topics,
        "scenarios": scenario_facts(post.config),
    }


def scenario_facts(config: Config) -> list[Facts]:
    """A host's file that does not load is left out."""
    catalog, found = Catalog(config.scenario_dirs), []
    for id_ in catalog.ids():
        with suppress(DataError):
            it = catalog.scenario(id_)
            facts: Facts = {"id": id_, "title": it.title, "summary": it.summary}
            found.append(facts | {"turns": len(it.turns), "advanced": it.advanced})
    return found
