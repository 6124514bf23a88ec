import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from hexflow.features.voice.hearing.recogniser import load_recogniser
from hexflow.features.voice.speaking.speaker import load_speaker
from hexflow.home.settings import VoiceSettings
from hexflow.models.embedder import fetch_embedder
from tests.callers import VIDEO
from tests.network import STRACE, foreign

V4 = '{{sa_family=AF_INET, sin_port=htons({1}), sin_addr=inet_addr("{0}")}}'.format
V6 = (
    "{{sa_family=AF_INET6, sin6_port=htons({1}), sin6_flowinfo=htonl(0), "
    'inet_pton(AF_INET6, "{0}", &sin6_addr), sin6_scope_id=0}}'
).format
LISTENING = f"7  <... getsockname resumed>{V4('127.0.0.1', 4000)}, [16]) = 0"
RESOLVED = "/run/systemd/resolve/io.systemd.Resolve"


@pytest.mark.parametrize(
    ("call", "found"),
    [
        (f"connect(3, {V4('127.0.0.1', 4000)}, 16) = 0", set()),
        (f"connect(3, {V6('::1', 4000)}, 28) = 0", set()),
        (f"connect(3, {V4('192.0.2.1', 4000)}, 16 <unfinished ...>", {"192.0.2.1:4000"}),
        (f"connect(3, {V6('2001:db8::1', 443)}, 28) = -1 ENETUNREACH", {"2001:db8::1:443"}),
        (f'sendto(3, "a", 1, 0, {V4("127.0.0.53", 53)}, 16) = 1', {"127.0.0.53:53"}),
        (f'connect(3, {{sa_family=AF_UNIX, sun_path="{RESOLVED}"}}, 42) = 0', {RESOLVED}),
        (f"bind(3, {V4('0.0.0.0', 80)}, 16) = 0", {"0.0.0.0:80"}),
    ],
)
def test_a_trace_shows_other_hosts_name_lookups_and_open_doors(call, found):
    assert foreign(f"{LISTENING}\n12 {call}") == found


def test_a_full_run_reaches_nothing_but_her_model(llm, xvfb, sight_models, tmp_path):
    if not (shutil.which("strace") and VIDEO.exists()):
        pytest.skip("needs strace and ../shared/data")
    # Downloads are allowed, so they happen before the trace.
    load_recogniser(VoiceSettings(recogniser="tiny"), print)
    load_speaker(VoiceSettings(), print)
    fetch_embedder(print)
    xvfb.open("Code", "main.py", "print the answer")
    # The rest of this environment may hold a proxy, or a switch that silences a library.
    needed = "PATH HOME DISPLAY PYTHONPATH PYTHON_KEYRING_BACKEND XDG_CACHE_HOME HEXFLOW_MODELS"
    env = {name: os.environ[name] for name in needed.split() if name in os.environ}
    trace = tmp_path / "trace"

    subprocess.run(
        [*STRACE, "--output", trace, sys.executable, "-m", "tests.full_run", tmp_path, llm.url],
        env=env | {"HEXFLOW_VOICE__RECOGNISER": "tiny", "HEXFLOW_SIGHT__MODELS": sight_models},
        cwd=Path(__file__).parents[1],
        check=True,
    )

    assert foreign(trace.read_text()) == {f"127.0.0.1:{llm.port}"}
