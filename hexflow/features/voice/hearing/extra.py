"""What to say when the voice extra is not installed."""

from collections.abc import Iterator
from contextlib import contextmanager

from hexflow.errors import HexflowError
from hexflow.models.onnx import forbid_telemetry


class MissingExtra(HexflowError):
    def __init__(self, module: str | None) -> None:
        super().__init__(f"Hearing needs {module or 'more packages'}. Run `uv sync --extra voice`.")


@contextmanager
def voice_extra() -> Iterator[None]:
    """Goes around the imports of the extra's packages."""
    forbid_telemetry()
    try:
        yield
    except ImportError as error:
        raise MissingExtra(error.name) from error
