import pytest

from hexflow.errors import UsageError
from hexflow.schemas.names import accounts_called, name_key, required_name, tidy_name


@pytest.mark.parametrize(
    "spellings",
    [
        ("Ann", "ANN", " Ann ", "ann\xa0", "\ufeffAnn", "A\u200bnn", "\uff21nn", "Ann\t\n"),
        ("Mary Jo", "mary  jo", "Mary\xa0Jo", "Mary\u3000Jo"),
        ("Zoë", "Zoe\u0308", "ZOË"),
        ("Strauß", "STRAUSS", "STRAU\u1e9e"),
        ("İpek", "ipek", "IPEK"),
        ("S\u0131la", "SILA"),
        ("O'Brien", "O\u2019Brien"),
        ("Jo ❤", "Jo ❤\ufe0f"),
    ],
)
def test_spellings_of_one_name_share_a_key(spellings):
    assert len(set(map(name_key, spellings))) == 1


def test_other_names_do_not():
    names = ["Ann", "Anne", "An n", "Ann2", "Änn", "Ann.", "🙂", "🙃", "はな", "ばな"]

    assert len(set(map(name_key, names))) == len(names)


@pytest.mark.parametrize("name", ["", " ", "\xa0\t", "\u200b", "\u3164", "\u200d\ufe0f", "\0"])
def test_a_name_with_nothing_to_see_is_refused(name):
    with pytest.raises(UsageError, match="empty"):
        required_name(name)


def test_a_shown_name_keeps_its_case_and_its_emoji():
    assert tidy_name("\u200e mcKay\xa0 👩\u200d🚀 ") == "mcKay 👩\u200d🚀"


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("ANN", {"name:ANN"}),
        (" Ann", {"name: Ann"}),
        ("ann", {"name:Ann", "name:ANN", "name: Ann"}),
        ("bo\xa0", {"discord:1"}),
        ("discord:1", {"discord:1"}),
        ("name:CY", {"name:Cy"}),
        ("cy", {"name:Cy"}),
        ("Dee", set()),
    ],
)
def test_the_exact_spelling_wins_a_search(name, meant):
    known = {"name:Ann": "Ann", "name:ANN": "ANN", "name: Ann": "Ann", "discord:1": "Bo"}

    assert accounts_called(name, [*known.items(), ("name:Cy", "cy_plays")]) == meant
