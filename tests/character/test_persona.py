import pytest

from hexflow.character.persona import parse_persona
from hexflow.character.yaml_text import BadYaml


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"name: A\ncharacter: b\n\tlikes: c\n", "line 3"),
        (b"name: A\ncharacter: b\nlieks: [c]\n", "line 3: lieks"),
        (b"name: A\ncharacter: b\nexamples:\n- user: x\n  reply: y\n- user: z\n", "line 6"),
        (b"name: A\ncharacter: \xff\n", "line 2: it is not UTF-8"),
        (b"name: A\ncharacter: !!python/object/apply:os.getcwd []\n", "line 2"),
        (b"name: A\ncharacter: b\nemotions: []\nemotions: [sad, 1]\n", "line 4: emotions.1"),
        (b"name: !!bool maybe\n", "a value cannot be read"),
        (b"name: !!timestamp soon\n", "a value cannot be read"),
        ("character: b\nname:\xa0A\nstyle: c\n".encode(), "line 2: it holds a no-break space"),
        (b"", "line 1: it needs"),
    ],
)
def test_a_broken_file_gives_its_line(content, problem):
    with pytest.raises(BadYaml, match=problem):
        parse_persona(content)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_it_reads_as_editors_save_it(encoding):
    assert parse_persona("name: Zoë\r\ncharacter: b\r\n".encode(encoding)).name == "Zoë"


def test_an_emotion_may_be_typed_with_a_capital():
    persona = parse_persona(b"name: Moth\ncharacter: Loves lamps.\nemotions: [Smug]\n")

    assert persona.emotions == ("smug",)
