"""`hexflow doctor`."""

import typer

from hexflow.cli.options import AsJson
from hexflow.connectors.terminal.screen import one_line, print_json


def doctor(as_json: AsJson = False) -> None:
    """Check every part, and say how to mend what is wrong."""
    from hexflow.home.folder import Home
    from hexflow.runtime.doctor.checks import findings

    healthy = True
    for finding in findings(Home.find()):
        healthy &= finding.ok
        if as_json:
            print_json(vars(finding))
        else:
            print(
                f"{'ok' if finding.ok else 'FAIL':<5}{finding.part:<10}{one_line(finding.detail)}"
            )
    if not healthy:
        raise typer.Exit(1)
