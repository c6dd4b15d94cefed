from dataclasses import fields
from typing import get_args

import pytest

from engine.decisions import TOPICS, Topic, Trait, topics_with
from engine.orders import BaseOrder, Defence, Order

ORDER_TYPES = (*get_args(get_args(Order)[0]), Defence)  # A Defence stands only inside a Standing.


def test_every_topic_has_its_traits():
    assert set(Topic) - TOPICS.keys() == set(), "add a row to TOPICS in engine/decisions.py"


@pytest.mark.parametrize(
    ("trait", "implied"),
    [
        (Trait.SETUP, Trait.MAIN),
        (Trait.IN_MISSIONS, Trait.SETUP),
        (Trait.DEFENCE, Trait.INTERRUPT),
        *((trait, Trait.STANDING) for trait in (Trait.BY_UNIT, Trait.ROUTINE, Trait.RARE)),
    ],
)
def test_a_trait_goes_with_the_one_that_it_implies(trait, implied):
    assert set() < topics_with(trait) <= topics_with(implied)


def test_a_compulsory_topic_has_a_default_to_fall_back_on():
    compulsory = {topic for topic, row in TOPICS.items() if row.compulsory_by}
    assert compulsory <= topics_with(Trait.STANDING)


def test_every_type_of_order_is_in_the_union():
    assert set(BaseOrder.__subclasses__()) == set(ORDER_TYPES), "see _Play in engine/orders.py"


@pytest.mark.parametrize("type_", ORDER_TYPES)
def test_an_order_sets_only_traits_that_exist_and_names_only_fields_that_it_has(type_):
    own = {field.name for field in fields(type_)}
    assert {name for name in vars(type_) if name[0] != "_"} - own <= set(BaseOrder.__annotations__)
    assert own.isdisjoint(BaseOrder.__annotations__), "a trait takes no annotation"
    assert set(vars(type_).get("own_names", ())) <= own
