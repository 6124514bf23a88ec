import pytest

from hexflow.features.voice.wake_word import hails_her


@pytest.mark.parametrize("text", ["Hey, Hacks, what now?", "Hicks! Stop.", "Any ideas, Hax?"])
def test_a_misheard_name_calls_her_where_a_name_would_stand(text):
    assert hails_her(text, "Hex")


@pytest.mark.parametrize("text", ["I know some hacks.", "Hacks are banned.", "Hey, Max, go.", ""])
def test_other_words_do_not(text):
    assert not hails_her(text, "Hex")
