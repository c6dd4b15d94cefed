"""How the engine's types become JSON and come back.

A scenario and its counters are written as their ids, so reading needs the scenario at hand.
"""

from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, Literal, TypeVar

from pydantic import PlainSerializer, PlainValidator, TypeAdapter, ValidationInfo

from engine.forces import Counter
from engine.scenario import Scenario

T = TypeVar("T")


def _scenario(_: object, info: ValidationInfo) -> Scenario:
    assert isinstance(info.context, Scenario)
    return info.context


def _counter(id_: str, info: ValidationInfo) -> Counter:
    return _scenario(None, info).forces.counters[id_]


_AS_ID = PlainSerializer(lambda thing: thing.id, return_type=str)

ScenarioRef = Annotated[Scenario, PlainValidator(_scenario), _AS_ID]
CounterRef = Annotated[Counter, PlainValidator(_counter), _AS_ID]
SortedSet = Annotated[set[T], PlainSerializer(lambda members: sorted(members))]
"""A set whose JSON does not depend on the order in which it was filled."""


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def to_json(thing: object) -> str:
    """Any of the engine's dataclasses as JSON."""
    return _adapter(type(thing)).dump_json(thing, warnings="error").decode()


def from_json(
    type_: type[T], text: str, scenario: Scenario, extra: Literal["forbid", "ignore"] = "forbid"
) -> T:
    """Read what `to_json` wrote. Raises pydantic's ValidationError if it does not fit.

    An unknown key does not fit: to skip it would silently lose the data of a renamed field.
    """
    thing: T = _adapter(type_).validate_json(text, context=scenario, extra=extra)
    return thing
