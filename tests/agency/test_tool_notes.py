from hexflow.agency.replies.prompting import _shortened
from hexflow.mind.turns import with_note
from hexflow.mind.window import Exchange


def test_a_result_too_long_for_the_context_is_clipped_and_not_dropped():
    lines = [f'Your recall tool gave: "{"many words " * 300}the end"', "Tell them that."]

    result, order = _shortened(lines, ["Be kind."], "What was it?", 150)

    assert result.startswith("Your recall tool gave")
    assert result.endswith('the end"')
    assert order == "Tell them that."
    assert Exchange(with_note(["Be kind.", result, order], "What was it?")).tokens <= 150
