import pytest

from hexflow.character.persona import Persona, parse_persona
from hexflow.character.yaml_text import BadYaml


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"name: A\ncharacter: b\n\tlikes: c\n", "line 3: indent with spaces"),
        (b"```yaml\nname: A\ncharacter: b\n```\n", "line 1: delete the lines of backticks"),
        ("name: A\nlikes:\n• c\nstyle: d\n".encode(), "line 3: start each item"),
        (b"name: A\nexamples:\n- user: x\n  reply: [happy] y\n", "line 4: put a text in quotes"),
        (b"name: A\ngreetings:\n- *waves* Hello\n", "line 3: put a text in quotes"),
        (b"name: A\ngreetings:\n- {{user}}, hello\n", "line 3: put a text in quotes"),
        (b"name: A\ncharacter: One rule: be kind\n", "line 2: put a text in quotes"),
        (b"name: A\ncharacter: b\ngoals:\n- First: fly\n", "line 4: goals.0: .* in quotes"),
        (b"name: A\ncharacter: b\ntraits: {shy: 0,5}\n", "line 3: traits.5"),
        (b"name:\ncharacter: b\n", "line 1: name: field required"),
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


@pytest.mark.parametrize("said", ["10:30", "007", "1.10", "No", "on", "2026-03-14", "="])
def test_a_text_stays_as_it_was_typed(said):
    typed = f"name: A\ncharacter: b\nexamples:\n- user: When?\n  reply: {said}\n"

    assert parse_persona(typed.encode()).examples[0].reply == said


def test_numbers_and_switches_are_read_where_they_belong():
    typed = b"sentences: 3\ntraits: {shy: .5}\nlore: {recursive: Yes, scan_depth: null}"

    persona = parse_persona(b"name: A\ncharacter: b\n" + typed)

    assert (persona.sentences, persona.traits) == (3, {"shy": 0.5})
    assert (persona.lore.recursive, persona.lore.scan_depth) == (True, None)


def test_a_key_with_nothing_after_it_counts_as_left_out():
    emptied = b"name: A\ncharacter: b\nlikes:\n#  - lamps\nstyle:\nlore:\n  entries:\n"

    assert parse_persona(emptied) == Persona(name="A", character="b")


def test_a_list_of_words_needs_no_brackets():
    persona = parse_persona(
        b"name: A\ncharacter: b\nlikes: lamps, warm wool\nemotions: sad, Smug\n"
        b"goals: Fly, at last\nlore:\n  entries:\n"
        b"  - keys: barn, hay loft\n    exclude_keys: /o{2,3}/\n    content: c\n"
    )

    assert (persona.likes, persona.emotions) == (("lamps", "warm wool"), ("sad", "smug"))
    assert persona.goals == ("Fly, at last",)
    (entry,) = persona.lore.entries
    assert (entry.keys, entry.exclude_keys) == (("barn", "hay loft"), ("/o{2,3}/",))


def test_an_emotion_may_be_typed_with_a_capital():
    persona = parse_persona(b"name: Moth\ncharacter: Loves lamps.\nemotions: [Smug]\n")

    assert persona.emotions == ("smug",)
