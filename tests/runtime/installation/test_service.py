import plistlib
from xml.etree import ElementTree

import pytest

from hexflow.errors import HexflowError
from hexflow.home.folder import Home, default_path
from hexflow.home.lock import EngineLock
from hexflow.runtime.installation.service import service_of
from hexflow.runtime.installation.service.launchd import Launchd
from hexflow.runtime.installation.service.starting import start_and_wait
from hexflow.runtime.installation.service.task_scheduler import TaskScheduler
from hexflow.runtime.installation.stopping import ask_to_stop, is_serving


@pytest.fixture
def here(home, monkeypatch):
    """The home, with the stand-ins on this process's own PATH."""
    for name, value in home.env.items():
        monkeypatch.setenv(name, value)
    return Home(home.path)


def state(home):
    (status,) = home.json("service", "status")
    return status["installed"], status["running"]


def test_a_systemd_unit_from_install_to_removal(home, programs):
    assert state(home) == (False, False)
    home.env["HEXFLOW_DISCORD__TOKEN"] = "a-secret"

    said = home.run("service", "install").stderr

    (unit,) = programs.folder.glob(".config/systemd/user/hexflow-*.service")
    assert ["systemctl", "--user", "enable", unit.name] in programs.calls
    assert "a-secret" not in unit.read_text() + said
    assert "does not get HEXFLOW_DISCORD__TOKEN" in said
    assert state(home) == (True, True)
    assert EngineLock(Home(home.path)).address().pid == programs.pid

    home.run("service", "stop")
    assert state(home) == (True, False)

    home.run("service", "remove")
    assert ["systemctl", "--user", "disable", unit.name] in programs.calls
    assert state(home) == (False, False)
    assert "hexflow service install" in home.run("service", "start", status=1).stderr


@pytest.mark.parametrize(("distro", "advice"), [("Ubuntu", "/etc/wsl.conf"), (None, "startup")])
def test_without_systemd_one_line_says_what_to_do(home, programs, monkeypatch, distro, advice):
    programs.refuse("show-environment")
    monkeypatch.delenv("WSL_DISTRO_NAME", raising=False)
    home.env |= {"WSL_DISTRO_NAME": distro} if distro else {}

    (line,) = home.run("service", "install", status=1).stderr.splitlines()

    assert advice in line
    assert state(home) == (False, False)


def test_wrong_settings_install_nothing(home, programs):
    (home.path / "config.toml").write_text("[api]\nprot = 1\n")

    assert "api.port" in home.run("service", "install", status=2).stderr
    assert programs.calls == []


def test_a_service_that_fails_to_start_is_not_called_running(home, llm):
    (home.path / "config.toml").write_text(f"[api]\nport = {llm.port}\n")

    said = home.run("service", "install", status=1).stderr

    assert "has not come up" in said
    assert "journalctl --user -u hexflow-" in said


def test_each_home_has_its_own_service(here, tmp_path):
    homes = (Home.at(default_path()), here, Home.at(tmp_path / "other"))
    names = [service_of(home).name for home in homes]

    assert names[0] == "hexflow"
    assert len(set(names)) == 3


@pytest.mark.parametrize("kind", [Launchd, TaskScheduler])
def test_the_other_systems_start_her_and_stop_her_cleanly(here, programs, kind):
    service = kind(here)
    service.install()
    assert (service.is_installed, service.is_running()) == (True, False)

    start_and_wait(service)
    assert service.is_running()
    assert is_serving(here)

    service.stop()
    assert not service.is_running()
    # A killed engine would leave its address behind.
    assert EngineLock(here).address() is None

    service.remove()
    assert not service.is_installed
    assert not (programs.folder / "task").exists()


def test_the_agent_and_the_task_start_at_login(here):
    agent, task = Launchd(here), TaskScheduler(here)
    agent.install()
    task.install()

    assert agent.file.parent.parts[-2:] == ("Library", "LaunchAgents")
    assert plistlib.loads(agent.file.read_bytes())["RunAtLoad"] is True
    definition = ElementTree.parse(task.file)
    assert definition.findtext(".//{*}LogonTrigger/{*}UserId")
    assert definition.findtext(".//{*}Command").endswith('pythonw.exe"')


def test_a_refused_task_does_not_count_as_installed(here, programs):
    programs.refuse("/Create")

    with pytest.raises(HexflowError, match="schtasks failed: Access is denied"):
        TaskScheduler(here).install()
    assert not TaskScheduler(here).is_installed


def test_a_chat_is_never_asked_to_stop(home):
    with home.started("chat") as chat:
        print("Hello.", file=chat.stdin, flush=True)
        chat.stdout.readline()

        assert not ask_to_stop(Home(home.path))
        said = home.run("service", "install", status=1).stderr

    assert "`hexflow chat`" in said
