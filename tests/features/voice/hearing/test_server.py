import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from hexflow.errors import HexflowError
from hexflow.features.voice.hearing.recogniser import load_recogniser
from hexflow.home.settings import VoiceSettings
from tests.features.voice.hearing.sounds import SILLY, hiss, load, needs_recordings

pytestmark = needs_recordings


class Transcriber(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.asked.append((self.path, self.headers["Authorization"], body))
        if self.server.answer:
            status, content = self.server.answer
            self.send_response(status)
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Transcriber) as running:
        running.asked = []
        url = f"http://127.0.0.1:{running.server_port}/v1/"
        running.recogniser = load_recogniser(VoiceSettings(hearing_url=url, api_key="k"), print)
        threading.Thread(target=running.serve_forever, args=[0.01]).start()
        yield running
        running.shutdown()


def test_a_server_gets_speech_as_a_wav_file_and_never_gets_hiss(server):
    server.answer = 200, b'{"text": " [music] Hello there. "}'

    assert server.recogniser.transcribe(hiss(2)) == ""
    assert server.recogniser.transcribe(load(SILLY)) == "Hello there."

    ((path, key, body),) = server.asked
    assert (path, key) == ("/v1/audio/transcriptions", "Bearer k")
    assert b"whisper-1" in body
    assert b"WAVEfmt" in body


@pytest.mark.parametrize(
    ("answer", "line"),
    [
        ((401, b""), "answered 401. Check voice.api_key"),
        ((200, b"<html>"), "sent no text"),
        ((200, b'{"text": null}'), "sent no text"),
        (None, "does not answer"),
    ],
)
def test_a_failing_server_is_one_line(server, answer, line):
    server.answer = answer

    with pytest.raises(HexflowError, match=line):
        server.recogniser.transcribe(load(SILLY))
