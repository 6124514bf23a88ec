import pytest

from hexflow.character.persona import parse_persona
from hexflow.character.yaml_text import BadYaml


def nested(first, each):
    levels = (f"a{n}: &a{n} {each.format(', '.join([f'*a{n - 1}'] * 9))}" for n in range(1, 12))
    return "\n".join([f"a0: &a0 {first}", *levels])


@pytest.mark.parametrize(
    "text",
    [
        nested("[x]", "[{}]"),
        nested("{k: v}", "{{<<: [{}]}}"),
        f"style: &long {'x' * 50_000}\nlikes: [{'*long, ' * 1000}]",
    ],
    ids=["lists", "merges", "text"],
)
def test_aliases_that_multiply_are_refused_before_they_are_followed(text):
    with pytest.raises(BadYaml, match=r"line \d+: its aliases"):
        parse_persona(text.encode())


def test_a_few_aliases_are_followed():
    persona = parse_persona(b"name: &n Bo\ncharacter: *n\nlikes: &l [tea, *n]\ngoals: *l")

    assert persona.goals == ("tea", "Bo")


def test_an_alias_inside_itself_is_refused():
    with pytest.raises(BadYaml, match="line 3: an alias"):
        parse_persona(b"name: Bo\ncharacter: x\nlikes: &l [*l, *l]")
