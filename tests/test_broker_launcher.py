"""infra/kafka/broker.py, which starts every broker of the tests, and the Compose file beside it."""

import os
import subprocess
from pathlib import Path

import psutil
import pytest
import yaml
from kafka.admin import ConfigResource

from tests.broker import LAUNCHER
from tests.ports import free_port


def refusal(*arguments, **environment):
    command, env = [*LAUNCHER, *map(str, arguments)], os.environ | environment
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=60)
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    return line


@pytest.mark.parametrize(
    ("java", "said"), [(None, "no `java`"), ("1.8.0", "Java 17 or later"), ("21.0.2", "no `mvn`")]
)
def test_it_names_what_is_missing(tmp_path, java, said):
    if java:
        (tmp_path / "java").write_text(f"#!/bin/sh\necho 'openjdk version \"{java}\"' >&2\n")
        (tmp_path / "java").chmod(0o755)
    bare = dict.fromkeys(("PATH", "XDG_CACHE_HOME"), str(tmp_path))

    assert said in refusal("--port", free_port(), "--data", tmp_path / "data", **bare)


def test_a_port_or_a_folder_in_use_is_refused(broker, tmp_path):
    assert f"Port {broker.port}" in refusal("--port", broker.port, "--data", tmp_path)
    assert "Another broker" in refusal("--port", free_port(), "--data", broker.folder)


def test_it_listens_on_loopback_alone(broker):
    sockets = psutil.Process(broker.process.pid).net_connections()

    hosts = {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN}
    assert {host.removeprefix("::ffff:") for host in hosts} == {"127.0.0.1"}


def test_it_listens_on_no_port_that_the_system_could_hand_to_another(broker):
    sockets = psutil.Process(broker.process.pid).net_connections()

    ports = [each.laddr.port for each in sockets if each.status == psutil.CONN_LISTEN]
    assert max(ports) < 32_768


def test_the_compose_file_has_the_settings_that_the_broker_is_tested_with(broker):
    compose = yaml.safe_load(Path(LAUNCHER[1]).with_name("compose.yaml").read_text())
    service = compose["services"]["kafka"]
    wanted = {
        name.removeprefix("KAFKA_").lower().replace("_", "."): str(value)
        for name, value in service["environment"].items()
    }
    with broker.admin() as admin:
        found = admin.describe_configs([ConfigResource("BROKER", "1")], config_filter="all")
    actual = {name: config["value"] for name, config in found["broker"]["1"].items()}

    assert wanted.keys() <= actual.keys()
    places = {"controller.quorum.voters", "advertised.listeners", "log.dirs"}
    assert {name for name in wanted if wanted[name] != actual[name]} <= {*places, *broker.settings}
    assert f"kafka-{service['image'].partition(':')[2]}" in str(
        psutil.Process(broker.process.pid).cmdline()
    )
