import os
import shlex
import shutil
import subprocess

import pytest

from hexflow.home.folder import Home
from hexflow.home.pin import note_children, set_pin
from tests.harness import COMMAND


@pytest.fixture(autouse=True)
def with_a_pin(home):
    set_pin(Home.at(home.path), "4321")
    note_children(Home(home.path), ["name:Mia"])


def test_bash_completes_commands_and_options_without_the_pin_or_the_engine(home, tmp_path):
    if not shutil.which("bash"):
        pytest.skip("It needs bash.")
    (tmp_path / "hexflow").write_text(f'#!/bin/sh\nexec {shlex.join(COMMAND)} "$@"\n')
    (tmp_path / "hexflow").chmod(0o755)
    script = home.run("completion", "bash").stdout
    for words in ("service re", "upgrade --b"):
        script += f"COMP_WORDS=(hexflow {words}); COMP_CWORD=2; _hexflow_completion hexflow\n"
        script += 'echo "${COMPREPLY[@]}"\n'
    path = f"{tmp_path}{os.pathsep}{os.environ['PATH']}"
    variables = os.environ | home.env | {"PATH": path, "PYTHONPROFILEIMPORTTIME": "1"}

    done = subprocess.run(["bash", "-c", script], env=variables, capture_output=True, text=True)

    assert done.stdout.splitlines() == ["remove restart", "--back"]
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "bytewax", "hexflow.home.pin"}


@pytest.mark.parametrize("shell", ["zsh", "fish", "powershell"])
def test_the_other_shells_get_a_script_and_answers(home, shell):
    assert f"complete_{shell}" in home.run("completion", shell).stdout
    home.env |= {
        "_HEXFLOW_COMPLETE": f"complete_{shell}",
        "_TYPER_COMPLETE_ARGS": "hexflow topics du",
        "_TYPER_COMPLETE_WORD_TO_COMPLETE": "du",
        "_TYPER_COMPLETE_FISH_ACTION": "get-args",
    }

    answer = home.run().stdout

    assert "dump" in answer
    assert "tail" not in answer


def test_an_unknown_shell_is_wrong_use(home):
    assert "bash" in home.run("completion", "csh", status=2).stderr
