from hexflow.features.vision.wording import seen_line
from hexflow.schemas.sight import Seen


def test_a_model_without_eyes_is_told_that_someone_is_at_the_camera():
    assert "You see them" in seen_line("camera", Seen(), is_present=True)
    assert "You see them" not in seen_line("camera", Seen(), is_present=False)
    assert "You see them" not in seen_line("screen", Seen(), is_present=True)
