"""Which application a window belongs to, and what it is for. The names are in `known.toml`."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib.resources import files

from hexflow.schemas.sight import Activity

# Marks an application's name as that of its folder in a game store's library.
GAME_PREFIX = "game:"

_ENDING = re.compile(r"(\.(exe|bin|app|appimage|desktop|x86_64|x86|x64|scr))+$", re.IGNORECASE)
_UNREAL = re.compile(r"(client)?-win(64|gdk)-shipping$", re.IGNORECASE)
_EDITION = re.compile(
    r"(x?64|x86|32|win|linux|osx|dx\d+|vulkan|desktop|client|stable|beta|nightly|preview|insiders|canary|"
    r"esr|ce|qt|gtk|gui|bin|app|launcher|\d+)$"
)
_SEPARATOR = re.compile(r"\s+[-–—|·•/:]+\s+|: |\s*\|\s*")
_COUNTER = re.compile(r"^\(\d+\+?\)\s*|\s*\(\d+\)$|^[*●•▶]\s*")
_BROWSER_NOTE = re.compile(
    r"( and \d+ more pages?( - [^-]+)?| - (Personal|Work|School|Profile \d+))"
    r"(?= - Microsoft Edge$)"
    r"| [-–] (Audio (playing|muted)|Camera or microphone recording|Pinned|(High m|M)emory us.*?B)"
)
_PAGES: tuple[tuple[Activity, str], ...] = (
    ("coding", r"\b(localhost|127\.0\.0\.1):\d|(Pull Request|Issue) #\d+ - \S+/|\.ipynb\b"),
    ("coding", r"^\S+/\S+ at \S+ - \S+/"),
    ("video", r"^Watch .*\b(Season|Episode|S\d+)|(?i:^Picture.in.picture$)"),
    ("video", r"\bon (Vimeo|Crunchyroll|Twitch|Kick)$|^Watch .* - (Netflix|Hulu|Prime Video)\b"),
    (
        "chat",
        r"^(Messenger|Messages|Messaging) - (Facebook|X|LinkedIn)$|^Instagram - (Chats|Direct)",
    ),
    ("gaming", r"^(Wordle|Connections|Spelling Bee|The (Mini )?Crossword) - The New York Times$"),
    ("writing", r"\.docx$|^(Edit|Add( New)?) (Post|Page)\b|^(Editing .*|New story) - Medium$"),
)
_SOURCE = re.compile(
    r"\w\.(py|ipynb|[cm]?[jt]sx?|rs|go|[ch](pp)?|cc|cs|java|kt|swift|rb|php|lua|sh|ps1|sql|s?css|"
    r"html|vue|json|ya?ml|toml|xml|ini|conf|zig|dart|hs|el)\b(?!\.\w)|\b(Make|Docker)file\b"
)
_PROSE = re.compile(r"\w\.(md|markdown|txt|tex|rst|org|docx?|odt|rtf|fountain)\b", re.IGNORECASE)
_PROJECT_TEXT = re.compile(r"README|CHANGELOG|CONTRIBUTING|CMakeLists|requirements")
_FILM = re.compile(r"\.(mkv|mp4|avi|mov|webm|m4v|wmv)\b", re.IGNORECASE)
_MUSIC = re.compile(r"\.(mp3|flac|ogg|m4a|wav|opus)\b", re.IGNORECASE)
_NOT_WRITING = re.compile(r"(Libre|Open)Office (Calc|Impress|Draw|Base|Math)|\.(xlsx?|pptx?|ods)\b")


@dataclass(frozen=True)
class Known:
    activity: Activity
    name: str
    confidence: float = 1
    role: str = ""


@lru_cache(maxsize=64)
def recognise(app: str, title: str) -> Known:
    title = " ".join("".join(c for c in title if unicodedata.category(c) != "Cf").split())
    program = _ENDING.sub("", re.split(r"[/\\]", app.removeprefix(GAME_PREFIX))[-1]).strip()
    known = _application(program)
    if known and known.role != "host":
        return _refined(known, title)
    if app.startswith(GAME_PREFIX):
        return Known("gaming", program, 0.9)
    # Java, Wine and the like run other programs, which sign their titles.
    for part in _ends(title) if known or not program else _ends(title)[:1]:
        if (signed := _application(re.sub(r"\*? v?\d+\.\d.*", "", part))) and signed.role != "host":
            return _refined(replace(signed, confidence=0.7), title)
    if game := _game_named_in(title):
        return game
    if _UNREAL.search(program):
        return Known("gaming", _UNREAL.sub("", program), 0.8)
    if program.startswith("steam_app_") or app.endswith(".x86_64") or "™" in title:
        return Known("gaming", "" if known else program, 0.7)
    name = known.name if known else program.split(".")[-1]
    if _FILM.search(title):
        return Known("video", name, 0.5)
    return Known("coding" if _SOURCE.search(title) else "other", name, 0.5)


def _game_named_in(title: str) -> Known | None:
    """A game's program has a cryptic name, but its title starts with the game's or the series'."""
    if _SOURCE.search(title) or _FILM.search(title) or re.search(r"\.[a-z]{3,4}\b", title):
        return None
    words = title.split()
    for count in range(min(len(words), 6), 0, -1):
        key = _key("".join(words[:count]))
        # One common word, such as Rust or Chess, starts many other titles.
        if count > 1 or len(words) == 1 or len(key) > 7:
            found = _table("apps").get(key)
            if found and found.activity == "gaming":
                return replace(found, confidence=0.6)
    return None


def _refined(known: Known, title: str) -> Known:
    """Some applications serve several activities, and the title tells which."""
    activity = known.activity
    if known.role == "browser":
        activity = _page(title)
    elif known.role == "terminal":
        words = (_key(part.partition(" ")[0]) for part in _SEPARATOR.split(title))
        command = next(filter(None, map(_table("commands").get, words)), None)
        editing = re.search(r"\b(n?vim?|nano|emacs|hx)\b", title, re.IGNORECASE)
        activity = command.activity if command else activity
        if editing and _is_prose(title):
            activity = "writing"
    elif known.role == "editor":
        if _SOURCE.search(title):
            activity = "coding"
        elif _is_prose(title):
            activity = "writing"
    elif (activity == "video" and _MUSIC.search(title)) or (
        activity == "writing" and _NOT_WRITING.search(title)
    ):
        activity = "other"
    return (
        known if activity == known.activity else replace(known, activity=activity, confidence=0.8)
    )


def _is_prose(title: str) -> bool:
    return bool(_PROSE.search(title)) and not _PROJECT_TEXT.search(title)


def _page(title: str) -> Activity:
    """A site signs a page at one end, so a search or an article about it does not count."""
    parts = _SEPARATOR.split(_BROWSER_NOTE.sub("", title))
    for n in range(len(parts) - 1, 0, -1):
        if (signed := _application(parts[n])) and signed.role == "browser":
            parts = parts[:n]
            break
    page = _COUNTER.sub("", " - ".join(parts))
    names = (_key(re.sub(r"\.(com|org|tv|io|net)$", "", part)) for part in _ends(page))
    site = next(filter(None, map(_table("sites").get, names)), None)
    if site and site.role != "mixed":
        return site.activity
    return next((activity for activity, sign in _PAGES if re.search(sign, page)), "browsing")


def _ends(title: str) -> list[str]:
    parts = [_COUNTER.sub("", part) for part in _SEPARATOR.split(title)]
    return [parts[-1], parts[0], title]


def _application(program: str) -> Known | None:
    table = _table("apps")
    # Such as org.gnome.TextEditor, and then org.telegram.desktop.
    dotted = program.split(".")[:0:-1] if re.match(r"(org|com|io|net|dev|md|im)\.", program) else []
    for name in (_UNREAL.sub("", program), program.partition(" (")[0], *dotted):
        key = _key(name)
        while key:
            if key in table:
                return table[key]
            key, shortened = _EDITION.subn("", key)
            if not shortened:
                break
    return None


def _key(name: str) -> str:
    return re.sub(r"[^\w+]|_", "", name.casefold())


@cache
def _table(section: str) -> dict[str, Known]:
    known = tomllib.loads(files(__package__).joinpath("known.toml").read_text("utf-8"))
    table: dict[str, Known] = {}
    for activity, roles in known[section].items():
        for role, entries in roles.items():
            for entry in re.split(r"[;\n]", entries):
                names = [name.strip() for name in entry.split("=")]
                found = Known(activity, names[0], role=role)
                table |= {_key(name): found for name in names if name}
    return table
