"""What must hold of the readers of files, whatever the bytes."""

import io
import math
import tempfile
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path

from hexflow.character.cards.files import as_json, as_png, read_card
from hexflow.character.cards.lorebooks import read_lorebook
from hexflow.character.cards.mapping import card_of, persona_of
from hexflow.character.persona import Persona, as_yaml, parse_persona
from hexflow.connectors.importers.authors import Authors
from hexflow.connectors.importers.loading import ImportSummary, events_in
from hexflow.connectors.importers.survey import Refused, Survey
from hexflow.connectors.importers.times import Order
from hexflow.errors import HexflowError
from hexflow.features.avatar.mapping import Mapping, read_mapping
from hexflow.features.avatar.vrm import check_vrm
from hexflow.features.vision.camera.files import frames
from hexflow.features.vision.screen.rules import read_rules
from hexflow.home.config import load_settings, save_settings
from hexflow.home.settings import OwnerSettings
from hexflow.models.pictures import as_jpeg, open_picture
from hexflow.models.sound_files import decode_audio
from hexflow.reply.lore import unusable_keys
from hexflow.runtime.replay.candidate import persona_file
from hexflow.runtime.replay.recording import open_recording, write_recording
from hexflow.schemas.talk import MAX_MESSAGE_CHARACTERS
from hexflow.schemas.topics import event_from_json
from tests.fuzz.seeds import as_glb

_OWNER = OwnerSettings(timezone="Asia/Tokyo")


@contextmanager
def _saved(content):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "input")).write_bytes(content)
        yield path


@contextmanager
def _never_refused():
    """For what the product wrote itself."""
    try:
        yield
    except HexflowError as error:
        raise AssertionError(f"Its own output is refused: {error}") from error


class _Trickle(io.BytesIO):
    def read(self, size):
        return super().read(min(size, 5))


def _assert_storable(event):
    with _never_refused():
        assert event_from_json(event.as_json().encode()) == event


def export(content):
    """Each message can be stored, and is the same if the file comes a few bytes at a time."""
    with _saved(content) as path, ExitStack() as archives:
        for file in Survey(Authors([]), archives, Order.DAY_FIRST).of([path]):
            if isinstance(file, Refused):
                raise file.error
            events = list(events_in(file, _OWNER, summary := ImportSummary("")))
            assert all(len(row.problem.splitlines()) == 1 for row in summary.bad_rows)
            for event in events:
                _assert_storable(event)
                assert event.data.text.strip() and len(event.data.text) <= MAX_MESSAGE_CHARACTERS
                assert (event.data.origin, event.data.addressed) == ("import", False)
            with file.export.file.open() as stream:
                whole = stream.read()
            slow = replace(file.export.file, opener=lambda whole=whole: _Trickle(whole))
            again = replace(file, export=replace(file.export, file=slow))
            assert list(events_in(again, _OWNER, second := ImportSummary(""))) == events
            assert second == summary


def recording(content):
    """Each event can be stored, and the recording is the same when it is written again."""
    with _saved(content) as path:
        opened = open_recording(path, lambda: "wrong")
        events = list(opened.events())
        for event in events:
            _assert_storable(event)
        with _never_refused():
            write_recording(path, opened.header, (event.as_dict() for event in events))
            again = open_recording(path, lambda: "wrong")
            assert (again.header, list(again.events())) == (opened.header, events)


def card(content):
    """Its persona survives her YAML, and an export in either form."""
    original = read_card(content)
    read = persona_of(original)
    with _never_refused():
        _assert_usable(read)
        for write in (as_json, as_png):
            assert persona_of(read_card(write(card_of(read, original), 3))) == read


def lorebook(content):
    """It survives her YAML, and an export."""
    knowing = Persona(name="Moth", character="Dizzy", lore=read_lorebook(content))
    with _never_refused():
        _assert_usable(knowing)
        assert persona_of(read_card(as_json(card_of(knowing), 3))) == knowing


def persona(content):
    """It makes a prompt, and survives being written again."""
    read = parse_persona(content)
    with _never_refused():
        _assert_usable(read)


def what_if(content):
    """A card or a persona file gives a persona file that is read."""
    with _saved(content) as path:
        written = persona_file(path)
    with _never_refused():
        parse_persona(written)


def _assert_usable(persona):
    assert b"You are " in "".join(turn["content"] for turn in persona.opening()).encode()
    assert all(key.startswith("/") for key in unusable_keys(persona))
    assert parse_persona(as_yaml(persona)) == persona


def mapping(content):
    """It can be sent to the avatar's page."""
    with _saved(content) as path:
        read = read_mapping(path)
    assert Mapping.model_validate_json(read.model_dump_json()) == read


def vrm(content):
    """The input is a model's description. A model that is taken is refused once it is cut."""
    check_vrm(model := as_glb(content))
    try:
        check_vrm(model[:-1])
    except HexflowError:
        return
    raise AssertionError("A model that is cut short is taken.")


def settings(content):
    """A change leaves every other setting as it was."""
    with _saved(content) as path:
        before = load_settings(path, {})
        with _never_refused():
            save_settings(path, {"mind.daily_cap": 7})
            after = load_settings(path, {})
    assert after.mind.daily_cap == 7
    assert after.model_dump(exclude={"mind"}) == before.model_dump(exclude={"mind"})


def screen_rules(content):
    """A rule fits the window that it names."""
    with _saved(content) as path:
        for rule in read_rules(path):
            assert rule.fits(rule.app or "", rule.title or "", rule.name)


def sound(content):
    """Its samples are mono, and within range."""
    for block in islice(decode_audio(io.BytesIO(content), "input"), 100):
        assert block.ndim == 1 and (abs(block) <= 1).all()


def picture(content):
    """It can be put on a topic, and read from there."""
    small = as_jpeg(open_picture(io.BytesIO(content)))
    with _never_refused():
        assert max(open_picture(io.BytesIO(small)).size) <= 1024


def video(content):
    """Its frames are small, in RGB, and have a time."""
    for seconds, rgb in islice(frames(io.BytesIO(content)), 20):
        assert math.isfinite(seconds) and rgb.shape[2] == 3 and max(rgb.shape) <= 640
