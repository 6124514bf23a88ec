"""`hexflow completion`.

Typer's own installer is left off: for PowerShell it lifts the owner's execution policy.
"""

import os
from typing import Annotated, Literal

import typer

_VARIABLE = "_HEXFLOW_COMPLETE"


def completion(
    shell: Annotated[Literal["bash", "zsh", "fish", "powershell"], typer.Argument()],
) -> None:
    """Print the script that makes Tab complete commands and options."""
    from typer._completion_shared import get_completion_script

    print(get_completion_script(prog_name="hexflow", complete_var=_VARIABLE, shell=shell))


def answer_tab() -> None:
    """Typer takes over from here when one of those scripts is the caller."""
    if os.environ.get(_VARIABLE):
        from typer._completion_classes import completion_init

        completion_init()
