import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hexflow.errors import HexflowError
from hexflow.features.tools.arithmetic import worked_out


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("0.1 + 0.2", "0.3"),
        ("1,234 x 5,678 =", "7006652"),
        ("15% of $80", "12"),
        ("17 % 5", "2"),
        ("2^100", str(2**100)),
        ("max(1,200) + 5!", "320"),
        ("round(sqrt(2), 3)", "1.414"),
        ("1.001 ** 10000", "21916.6813391"),
    ],
)
def test_a_sum(expression, value):
    assert worked_out(expression) == value


@pytest.mark.parametrize(
    ("expression", "problem"),
    [
        ("1/0", "zero"),
        ("9**9**9", "too large"),
        ("99999!", "too large"),
        ("(-1) ** 0.5", "numbers and signs"),
        ("open('notes')", "numbers and signs"),
        ("(1).real", "numbers and signs"),
    ],
)
def test_what_cannot_be_worked_out_says_why(expression, problem):
    with pytest.raises(HexflowError, match=problem):
        worked_out(expression)


@settings(derandomize=True, deadline=None)
@given(st.text("0123456789+-*/^().,%e! ", max_size=30))
def test_any_signs_give_a_number_or_a_clear_error(expression):
    try:
        value = worked_out(expression)
    except HexflowError as error:
        assert str(error).endswith(".")
    else:
        assert value.lstrip("-")[0].isdigit()
