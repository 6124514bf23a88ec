import pytest

from hexflow.features.vision.screen.activity import Activities
from hexflow.home.folder import Home
from hexflow.schemas.sight import Capture


@pytest.fixture
def said():
    return []


@pytest.fixture
def see(tmp_path, said):
    activities = Activities(Home.at(tmp_path), said.append)

    def see(app, title="", **more):
        seen = activities.of(Capture(line="line", number=0, app=app, title=title, **more))
        return seen.value, seen.app, seen.state

    return see


@pytest.mark.parametrize(
    ("app", "title", "activity", "name"),
    [
        ("WINWORD.EXE", "Will.docx - Word", "writing", "Microsoft Word"),
        ("jetbrains-idea-ce", "shop", "coding", "IntelliJ IDEA"),
        ("org.telegram.desktop", "Ana", "chat", "Telegram"),
        ("Safari", "(2) Cats - YouTube", "video", "Safari"),
        ("firefox", "YouTube - Wikipedia — Mozilla Firefox", "browsing", "Firefox"),
        ("javaw.exe", "Minecraft* 1.21 - Singleplayer", "gaming", "Minecraft"),
        ("steam_app_1", "ELDEN RING™", "gaming", "Elden Ring"),
        ("steam_app_1", "A title that is on no list", "gaming", ""),
        ("game:Tiny Glade", "A castle", "gaming", "Tiny Glade"),
        ("game:Blender", "A castle", "other", "Blender"),
        ("ledgerly.exe", "What I owe Ana", "other", "ledgerly"),
        ("LockApp.exe", "", "away", ""),
        ("", "", "other", ""),
    ],
)
def test_a_window_gives_an_activity_and_a_name_that_is_no_title(see, app, title, activity, name):
    assert see(app, title) == (activity, name, "")


def test_long_idleness_is_being_away_except_in_a_video(see):
    assert see("Code", idle_seconds=299)[0] == "coding"
    assert see("Code", idle_seconds=300) == ("away", "", "")
    assert see("vlc", idle_seconds=3000)[0] == "video"
    assert see("", withheld=True) == ("other", "", "")


def test_the_owners_rules_name_games_states_and_activities(see, tmp_path):
    assert see("hopper.exe")[0] == "other"
    (tmp_path / "screen.toml").write_text(
        """
        [[rule]]
        name = "Hopper"
        app = "hopper"
        states = { paused = ["Pause", "Menu"] }
        [[rule]]
        name = "Minecraft"
        states = { "with friends" = "multiplayer" }
        [[rule]]
        name = "Our wiki"
        title = "Team Wiki"
        activity = "writing"
        """,
        "utf-16",
    )

    assert see("Hopper.exe", "Main menu") == ("gaming", "Hopper", "paused")
    assert see("java", "Minecraft 1.21 - Multiplayer") == ("gaming", "Minecraft", "with friends")
    assert see("Safari", "Plans - Team Wiki") == ("writing", "Our wiki", "")
    assert see("Safari", "Minecraft multiplayer") == ("browsing", "Safari", "")


def test_a_rule_fits_a_title_that_only_looks_the_same(see, tmp_path):
    rule = '[[rule]]\nname = "Wiki"\ntitle = "Café\xa0wiki"\nactivity = "writing"'
    (tmp_path / "screen.toml").write_text(rule, "utf-8")

    assert see("Safari", "Cafe\u0301 Wi\u200bki") == ("writing", "Wiki", "")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        pytest.param(b"rule = " + b"[" * 2000, "nested too deeply", id="deep"),
        (b"[[rule]\n", "not valid TOML"),
        (b"# \xe9\n", "not UTF-8"),
        (b'[[rule]]\nname = "A"\nactivity = "napping"', "rule 1 activity"),
        (b'[[rule]]\nname = "A"', "needs an app"),
    ],
)
def test_broken_rules_give_one_line_and_the_rest_goes_on(see, said, tmp_path, content, cause):
    (tmp_path / "screen.toml").write_bytes(content)

    assert see("Code")[0] == see("Code")[0] == "coding"
    (line,) = said
    assert cause in line and "screen.toml" in line and "\n" not in line
