import pytest

from hexflow.language.english.replies import admits_not_knowing


@pytest.mark.parametrize(
    ("reply", "admits"),
    [
        ("Can't remember. You never said.", True),
        ("I don't know, do you?", True),
        ("Can't remember, huh? It's a prime number, right?", False),
        ("You don't remember? It was in May.", False),
    ],
)
def test_a_jibe_at_their_memory_admits_nothing(reply, admits):
    assert admits_not_knowing(reply) == admits
