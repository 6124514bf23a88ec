"""The fuzzers' targets, each on its seeds and on changes of them."""

import pytest

from tests.fuzz.effort import chances
from tests.fuzz.mutations import mutated
from tests.fuzz.targets import TARGETS


@pytest.mark.timeout(3600)
@pytest.mark.parametrize("name", TARGETS)
def test_its_seeds_are_read_and_a_changed_one_is_read_soundly_or_refused_in_a_line(name):
    target = TARGETS[name]
    # A refusal satisfies `check`, so seeds that were refused would test nothing.
    for seed in target.seeds:
        target.holds(seed)
    for chance in chances(25):
        content = chance.choice(target.seeds)
        for _ in range(chance.randint(1, 4)):
            content = mutated(content, chance)
        try:
            target.check(content)
        except Exception as error:
            error.add_note(f"The input: {content!r}")
            raise
