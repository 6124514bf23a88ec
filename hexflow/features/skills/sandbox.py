"""Runs a skill's code in Monty, in a process of its own that has no files and no network."""

import time
from collections.abc import Callable, Mapping
from datetime import datetime, timedelta

from hexflow.errors import HexflowError
from hexflow.home.settings import Settings
from hexflow.schemas.talk import well_formed

LONGEST_OUTPUT = 4000
MOST_CALLS = 100
"""To the host's functions, in one run with its helpers."""

HostFunctions = Mapping[str, Callable[..., object]]

_SKILL = "<python-input-0>"


class SkillFailed(HexflowError):
    """The skill's own fault, unlike a sandbox that cannot start."""


class Sandbox:
    """The budget of one run, which the helpers that it calls share. It blocks."""

    def __init__(self, settings: Settings) -> None:
        self._limits = settings.skills
        self._offset = datetime.now(settings.owner.zone).utcoffset() or timedelta()
        self._ends: float | None = None
        self._calls = 0
        self._overrun = ""
        self._too_slow = f"was stopped: it ran past its time limit of {self._limits.seconds:g} s"

    def text_from(self, source: str, entry: str, text: str, host_functions: HostFunctions) -> str:
        output = self.evaluate(source, f"{entry}(__text)", host_functions, text)
        if entry == "flag" and not output:
            return ""
        if not isinstance(output, str):
            raise SkillFailed(f"failed: {entry}() gave {type(output).__name__}, and must give text")
        if len(output) > LONGEST_OUTPUT:
            raise SkillFailed(f"was stopped: its output is over {LONGEST_OUTPUT:,} characters")
        return "".join(c for c in well_formed(output) if c in "\n\t" or not _is_control(c))

    def evaluate(
        self, source: str, expression: str, host_functions: HostFunctions, text: str = ""
    ) -> object:
        """The words of a `SkillFailed` complete a sentence about the skill."""
        import pydantic_monty as monty

        lookup = {name: self._counted(function) for name, function in host_functions.items()}
        seconds = self._limits.seconds
        try:
            with (
                monty.Monty(max_processes=1, request_timeout=seconds + 5) as pool,
                pool.checkout(
                    limits={
                        "max_feed_duration_secs": max(self._left(), 0.001),
                        "max_total_sleep_secs": seconds,
                        "max_memory": self._limits.megabytes << 20,
                    },
                    os_policy={"timezone": {"offset_seconds": int(self._offset.total_seconds())}},
                ) as session,
            ):
                for code in (source, expression):
                    output = session.feed_run(
                        code,
                        inputs={"__text": well_formed(text)},
                        external_lookup=lookup,
                        print_callback=lambda stream, printed: None,
                    )
        except monty.MontyError as error:
            is_slow = isinstance(error, monty.MontyCrashedError) and error.timed_out
            cause = self._too_slow if is_slow else self._explained(error)
            raise SkillFailed(self._overrun or cause) from None
        except (OSError, RuntimeError) as error:
            raise HexflowError(f"The sandbox did not start ({error}). Reinstall Hexflow.") from None
        # The skill may have caught the error that told it so.
        if self._overrun:
            raise SkillFailed(self._overrun)
        return output

    def _left(self) -> float:
        self._ends = self._ends or time.monotonic() + self._limits.seconds
        return self._ends - time.monotonic()

    def _counted(self, function: Callable[..., object]) -> Callable[..., object]:
        def call(*arguments: object, **named: object) -> object:
            self._calls += 1
            if self._calls > MOST_CALLS:
                self._overrun = f"was stopped: it called the host over {MOST_CALLS} times"
            elif self._left() < 0:
                self._overrun = self._too_slow
            if self._overrun:
                raise RuntimeError(self._overrun)
            return function(*arguments, **named)

        return call

    def _explained(self, error: Exception) -> str:
        words = " ".join("".join(" " if _is_control(c) else c for c in str(error)[:300]).split())
        if words.startswith("TimeoutError") and "limit exceeded" in words:
            return self._too_slow
        if words.startswith("MemoryError"):
            return f"was stopped: it took over its memory limit of {self._limits.megabytes} MB"
        frames = error.traceback() if hasattr(error, "traceback") else []
        lines = [frame.line for frame in frames if frame.filename == _SKILL]
        return f"failed{f' on line {lines[-1]}' if lines else ''}: {words.rstrip('.')}"


def _is_control(character: str) -> bool:
    return character < " " or "\x7f" <= character <= "\x9f"
