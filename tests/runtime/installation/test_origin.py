import pytest

from hexflow.errors import UsageError
from hexflow.runtime.installation import installer
from hexflow.runtime.installation.origin import Origin

GIT = "git+https://example.invalid/hexflow"


@pytest.mark.parametrize("noted", ["", "file:///gone", "https://example.invalid/hexflow-1.whl"])
def test_without_a_source_that_moves_on_the_owner_must_name_one(noted):
    with pytest.raises(UsageError, match="--from"):
        Origin("1.0", "pip", (), noted).next_source(None)


@pytest.mark.parametrize("given", ["hexflow==2", "hexflow[voice]", "--index-url=x", "git+hexflow"])
def test_a_name_is_no_source(given):
    with pytest.raises(UsageError, match="neither a file"):
        Origin("1.0", "pip", (), GIT).next_source(given)


def test_a_branch_and_a_subfolder_are_kept():
    origin = Origin("1.0", "pip", (), f"{GIT}#subdirectory=app", revision="stable")

    assert origin.next_source(None) == f"{GIT}@stable#subdirectory=app"


@pytest.mark.parametrize("tool", ["pip", "uv"])
def test_an_installer_never_gets_the_name_without_an_address(tool, monkeypatch):
    commands = []
    monkeypatch.setattr(installer, "output_of", lambda *command, **_: commands.append(command))

    installer.install(Origin("1.0", tool, ("mcp", "voice"), GIT), GIT)

    assert {command[-1] for command in commands} == {f"hexflow[mcp,voice] @ {GIT}"}
