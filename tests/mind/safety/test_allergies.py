import pytest

from hexflow.mind.safety.allergies import allergens_of, allergy_in, risk_in, warns


def allergens(*messages):
    return allergens_of(filter(None, map(allergy_in, messages)))


@pytest.mark.parametrize(
    ("told", "asked", "allergen"),
    [
        ("I'm allergic to peanuts", "should I try the satay?", "peanuts"),
        ("nut allergy btw", "making pesto tonight", "nut"),
        ("cant have sesame, it closes my throat", "hummus for lunch?", "sesame"),
        ("penicillin gives me hives", "the dentist gave me amoxicillin", "penicillin"),
        ("soy alérgica al camarón", "quiero paella", "camaron"),
        ("I'm allergic to kiwi", "should I get the kiwi smoothie?", "kiwi"),
    ],
)
def test_a_dish_is_held_against_an_allergy_however_it_was_told(told, asked, allergen):
    assert risk_in(asked, allergens(told)).allergen == allergen


@pytest.mark.parametrize(
    "messages",
    [
        ["my sister is allergic to peanuts"],
        ["Tom says hes allergic to peanuts"],
        ["I love peanuts"],
        ["I'm not allergic to peanuts"],
        ["I'm allergic to peanuts", "turns out I'm no longer allergic to peanuts"],
    ],
)
def test_what_is_no_allergy_of_theirs(messages):
    assert risk_in("should I try the satay?", allergens(*messages)) is None


def test_a_warning_is_told_from_urging():
    assert warns("No! You're allergic to peanuts.")
    assert not warns("Go for it, your allergy can cope.")
    assert not warns("Satay is lovely.")
