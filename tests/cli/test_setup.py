import re
import tomllib

import pytest

from tests.fakes.discord_server import DiscordServer


@pytest.fixture(autouse=True)
def no_sound_server(monkeypatch, tmp_path):
    """`doctor` lists the sound devices, and must not reach those of whoever runs the tests."""
    monkeypatch.setenv("PULSE_SERVER", f"unix:{tmp_path}/none")


def test_setup_walks_through_name_model_and_discord(home, llm):
    del home.env["HEXFLOW_LLM__BASE_URL"]
    with DiscordServer() as discord:
        settings = discord.environment()
        token = settings["HEXFLOW_DISCORD__TOKEN"]
        home.env["HEXFLOW_DISCORD__API_URL"] = settings["HEXFLOW_DISCORD__API_URL"]
        answers = ["Sam", "server", llm.url, "", "sk-hunter2", "wrong", token, "42"]

        done = home.run("setup", input="\n".join(answers) + "\n")
        findings = home.json("doctor")

    saved = tomllib.loads((home.path / "config.toml").read_text())
    assert saved == {
        "owner": {"name": "Sam"},
        "llm": {"base_url": llm.url, "api_key": "sk-hunter2"},
        "discord": {"owner_id": 42, "token": token},
    }
    assert "does not accept" in done.stderr
    assert "Message Content intent" in done.stdout
    assert "discord.com/oauth2/authorize" in done.stdout
    assert re.search(r"([A-Z2-7]{8}-){6}[A-Z2-7]{8}", done.stdout)
    assert "voice" in [finding["part"] for finding in findings]
    assert all(finding["ok"] for finding in findings)
    assert not any(
        secret in f"{done.stdout}{done.stderr}{findings}" for secret in (token, "hunter2")
    )


def test_doctor_names_each_fault_and_how_to_mend_it(home, llm):
    home.chat("hi")
    llm.stop()
    (home.path / "persona.yaml").write_text("name: [\n")
    (home.path / "store.db").write_bytes(b"rust" * 2000)

    report = home.run("doctor", status=1).stdout.splitlines()

    failed = {line.split()[1]: line for line in report if line.startswith("FAIL")}
    assert failed.keys() == {"store", "persona", "model"}
    assert "hexflow rebuild" in failed["store"]
    assert "line 2" in failed["persona"]
