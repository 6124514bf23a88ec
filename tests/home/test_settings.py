import pytest

from hexflow.errors import UsageError
from hexflow.home.config import load_settings, save_settings


@pytest.fixture
def config(tmp_path):
    return tmp_path / "config.toml"


def test_the_environment_overrides_the_file(config):
    config.write_text('[api]\nport = 1\n[llm]\nmodel = "a"\n')
    environment = {
        "HEXFLOW_API__PORT": "2",
        "HEXFLOW_LLM__MODEL": "",
        "HEXFLOW_DISCORD__CHANNELS": "3, 4",
        "HEXFLOW_HOME": "/elsewhere",
    }

    settings = load_settings(config, environment)

    assert (settings.api.port, settings.llm.model, settings.discord.channels) == (2, None, (3, 4))


@pytest.mark.parametrize(
    ("content", "environment", "line"),
    [
        ('[llm]\nmodle = "a"', {}, "llm.modle is not a setting. Did you mean llm.model?"),
        ("", {"HEXFLOW_LLMS__MODEL": "a"}, "HEXFLOW_LLMS__MODEL: llms.model is not a setting"),
        ("", {"HEXFLOW_API__PORT": "high"}, "HEXFLOW_API__PORT: api.port is wrong"),
        ('[owner]\ntimezone = "Mars/Base"', {}, "not an IANA zone"),
        ('[llm]\nbase_url = "localhost:80"', {}, "starts with http://"),
        ('[api]\n"a\\nb" = 1', {}, "api.a b is not a setting"),
        ('[mcp.servers.a]\n"b\\nc" = 1', {}, "mcp.servers is wrong: a.b c"),
        pytest.param("api.port = " + "9" * 5000, {}, "endless number", id="endless"),
        ("[llm]\nmodel = \u201ca\u201d", {}, "line 2.*left double quotation mark"),
        ('[backup]\nfolder = "C:\\Users"', {}, "line 2.*single quotes"),
        ('[backup]\nfolder = "D:\\backups"', {}, "line 2.*single quotes"),
        ('[mcp.servers.a]\nargs = ["-r", ".\\notes"]', {}, "line 2.*single quotes"),
        ("[llm]\nvision = True", {}, "line 2.*lower case"),
        ('{"mcpServers": {}}', {}, "line 1.*is JSON"),
        ('[owner]\nname = " \u200b"', {}, "owner.name is wrong: it is empty"),
        ("```toml\n[api]\n```", {}, "line 1.*backticks"),
        ("[api\n", {}, "not valid TOML.*line 1"),
    ],
)
def test_a_bad_setting_is_named(config, content, environment, line):
    config.write_text(content)

    with pytest.raises(UsageError, match=line):
        load_settings(config, environment)


@pytest.mark.parametrize("typed", [r"'D:\backups'", r'"D:\\backups" # Not "D:\backups".'])
def test_a_windows_path_keeps_its_backslash(config, typed):
    config.write_text(f"[backup]\nfolder = {typed}")

    assert load_settings(config, {}).backup.folder == r"D:\backups"


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"], ids=repr)
@pytest.mark.parametrize("space", ["\xa0", "\u202f", "\u3000", "\u200b"], ids=ascii)
def test_any_space_and_line_end_is_read_and_a_value_keeps_its_own(config, end, space):
    lines = ["# Ann's", "[llm]", f'{space}model{space}={space}"A\\"{space}#B"{space}# "', ""]
    config.write_bytes(end.join(lines).encode())

    assert load_settings(config, {}).llm.model == f'A"{space}#B'
    save_settings(config, {"api.port": 1})
    assert load_settings(config, {}).llm.model == f'A"{space}#B'
    assert "# Ann's" in config.read_text("utf-8")


def test_a_bad_secret_is_not_quoted(config):
    with pytest.raises(UsageError) as error:
        load_settings(config, {"HEXFLOW_DISCORD__TOKEN": "hunter2é"})

    assert "hunter2" not in str(error.value)


def test_saving_keeps_comments_and_refuses_a_bad_value(config):
    config.write_text("# mine\n[api]\nport = 1\n")

    save_settings(config, {"owner.name": "Sam"})
    with pytest.raises(UsageError):
        save_settings(config, {"api.port": -1})

    assert config.read_text().startswith("# mine\n[api]\nport = 1\n")
    assert load_settings(config, {}).owner.name == "Sam"


def test_a_file_that_powershell_wrote_can_be_changed(config):
    config.write_text("[api]\nport = 1\n", "utf-16")

    save_settings(config, {"owner.name": "Sam"})

    assert load_settings(config, {}).api.port == 1


def test_a_zone_and_a_language_may_be_spelt_as_people_do(config):
    config.write_text('[owner]\ntimezone = "america/new york"\n[voice]\nlanguage = "DE-at"')

    settings = load_settings(config, {})

    assert (settings.owner.timezone, settings.voice.language) == ("America/New_York", "de")


def test_a_programs_variable_may_be_typed_as_a_number_or_a_truth_value(config):
    config.write_text('[mcp.servers.a]\ncommand = "a"\nenv = {PORT = 8080, DEBUG = true, A = "B"}')

    env = load_settings(config, {}).mcp.servers["a"].env

    assert [each.get_secret_value() for each in env.values()] == ["8080", "true", "B"]
