"""The fuzzers' targets, each on its seeds and on changes of them."""

import random

import pytest
from hypothesis import given, note
from hypothesis import strategies as st

from tests.fuzz.effort import examples
from tests.fuzz.mutations import mutated
from tests.fuzz.targets import TARGETS

pytestmark = [pytest.mark.parametrize("name", TARGETS), pytest.mark.timeout(3600)]


def test_its_seeds_are_read(name):
    """A refusal satisfies a target, so seeds that were refused would test nothing."""
    for seed in TARGETS[name].seeds:
        TARGETS[name].holds(seed)


@examples(40)
@given(data=st.data())
def test_a_changed_input_is_read_soundly_or_refused_in_a_line(name, data):
    target = TARGETS[name]
    content = target.seeds[data.draw(st.integers(0, len(target.seeds) - 1))]
    for change in data.draw(st.lists(st.integers(0, 2**32), min_size=1, max_size=4)):
        content = mutated(content, random.Random(change))
    note(repr(content))

    target.check(content)
