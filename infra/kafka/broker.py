"""Runs one Apache Kafka broker on 127.0.0.1, without Docker. docs/kafka.md is the guide.

It needs Java 17 or later, and Maven the first time, to fetch Kafka's jars. Ctrl-C ends it.
"""

import argparse
import base64
import fcntl
import os
import random
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import uuid
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

VERSION = "4.1.1"
OLDEST_JAVA = 17
# Without the optimising compiler it starts in half the time. JDK_JAVA_OPTIONS adds to these.
JAVA_OPTIONS = ("-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData")
# Java binds seconds after a port is chosen, so it is one that the system hands to nobody meanwhile.
_CONTROLLER_PORTS = range(10_000, 20_000)

# What compose.yaml also sets.
_USUAL = {
    "node.id": "1",
    "process.roles": "broker,controller",
    "controller.listener.names": "CONTROLLER",
    "listener.security.protocol.map": "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT",
    "auto.create.topics.enable": "false",
    "offsets.topic.replication.factor": "1",
    "transaction.state.log.replication.factor": "1",
    "transaction.state.log.min.isr": "1",
    "log.flush.interval.messages": "1",
    "group.initial.rebalance.delay.ms": "0",
}
_SMALL = {
    "offsets.topic.num.partitions": "1",
    "transaction.state.log.num.partitions": "1",
    "log.cleaner.dedupe.buffer.size": str(2**24),
}
_LIBRARIES = (
    f"org.apache.kafka:kafka_2.13:{VERSION}",
    f"org.apache.kafka:kafka-tools:{VERSION}",
    "org.slf4j:slf4j-simple:1.7.36",
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=9092)
    parser.add_argument("--data", type=Path, help="the folder that holds the topics")
    parser.add_argument(
        "--set", action="append", default=[], metavar="NAME=VALUE", help="a broker setting"
    )
    parser.add_argument("--cluster", default="", help="a name that a cluster's brokers share")
    parser.add_argument(
        "--classpath", action="store_true", help="only print the class path, for Kafka's tools"
    )
    options = parser.parse_args()
    if options.classpath:
        print(classpath())
        return
    if options.data is None:
        parser.error("--data is required")
    if not 0 < options.port < 2**16:
        parser.error("--port must be from 1 to 65535")
    if not all("=" in setting for setting in options.set):
        parser.error("--set takes NAME=VALUE")
    overrides = dict(setting.split("=", 1) for setting in options.set)
    run(options.port, options.data.resolve(), overrides, options.cluster)


def run(port: int, data: Path, overrides: dict[str, str], name: str) -> NoReturn:
    """Become the broker, so that a signal reaches it and no process is left behind."""
    java = [find_java(), *JAVA_OPTIONS, "-cp", classpath()]
    java.append("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn")
    data.mkdir(parents=True, exist_ok=True)
    # The broker inherits the lock, and holds it until it ends.
    lock = os.open(data / "broker.lock", os.O_CREAT | os.O_WRONLY)
    os.set_inheritable(lock, True)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        sys.exit(f"Another broker is running on {data}. End it, or choose another --data.")
    try:
        taken = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        sys.exit(f"Port {port} cannot be used ({os.strerror(error.errno or 0)}). Choose another.")
    with taken:
        controller = f"127.0.0.1:{_controller_port()}"
    own = {
        "log.dirs": str(data / "topics"),
        "controller.quorum.voters": f"1@{controller}",
        "listeners": f"PLAINTEXT://127.0.0.1:{port},CONTROLLER://{controller}",
    }
    settings = _USUAL | _SMALL | own
    settings |= {key: value.format(controller=controller) for key, value in overrides.items()}
    file = data / "server.properties"
    file.write_text("".join(f"{key}={_escaped(value)}\n" for key, value in settings.items()))
    if not (data / "topics" / "meta.properties").exists():
        unique = uuid.uuid5(uuid.NAMESPACE_OID, name) if name else uuid.uuid4()
        cluster = base64.urlsafe_b64encode(unique.bytes).decode().rstrip("=")
        tool = ["kafka.tools.StorageTool", "format", f"--cluster-id={cluster}", f"--config={file}"]
        _check([*java, *tool], f"Kafka could not prepare {data}")
    print(f"Starting Apache Kafka {VERSION} on 127.0.0.1:{port}. Ctrl-C ends it.", flush=True)
    os.execv(java[0], [*java, "kafka.Kafka", str(file)])


def _controller_port() -> int:
    for port in random.sample(_CONTROLLER_PORTS, 100):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    sys.exit("No port is free for Kafka's controller.")


def find_java() -> str:
    java = shutil.which("java")
    if java is None:
        sys.exit(f"Kafka needs Java {OLDEST_JAVA} or later, and there is no `java`. Install it.")
    said = subprocess.run([java, "-version"], capture_output=True, text=True, check=False).stderr
    version = re.search(r'version "(\d+)', said)
    if version is None or int(version[1]) < OLDEST_JAVA:
        sys.exit(f"Kafka needs Java {OLDEST_JAVA} or later, which {java} is not. Install it.")
    return java


def classpath() -> str:
    """Fetch the jars once. The folder appears whole or not at all."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "hexflow"
    jars = cache / f"kafka-{VERSION}"
    if not jars.exists():
        find_java()
        cache.mkdir(parents=True, exist_ok=True)
        with (cache / "kafka.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not jars.exists():
                _fetch(jars)
    return str(jars / "*")


def _fetch(jars: Path) -> None:
    maven = shutil.which("mvn")
    if maven is None:
        sys.exit("Fetching Kafka needs Maven, and there is no `mvn`. Install it.")
    print(f"Fetching Apache Kafka {VERSION} into {jars}.", file=sys.stderr, flush=True)
    dependency = "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version>"
    wanted = "".join(dependency.format(*name.split(":")) + "</dependency>" for name in _LIBRARIES)
    with tempfile.TemporaryDirectory(dir=jars.parent) as work:
        pom, fetched = Path(work, "pom.xml"), Path(work, "jars")
        pom.write_text(
            "<project><modelVersion>4.0.0</modelVersion><groupId>hexflow</groupId>"
            "<artifactId>broker</artifactId><version>1</version>"
            f"<dependencies>{wanted}</dependencies></project>"
        )
        goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
        options = [f"-DoutputDirectory={fetched}", "-DexcludeArtifactIds=log4j-slf4j-impl"]
        _check(
            [maven, "-B", "-q", "-C", "-f", str(pom), goal, *options], "Maven could not fetch it"
        )
        fetched.rename(jars)


def _check(command: list[str], trouble: str) -> None:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        said = (done.stdout + done.stderr).strip().splitlines()
        sys.exit(f"{trouble}: {said[0] if said else f'status {done.returncode}'}")


def _escaped(value: str) -> str:
    """Java reads a properties file as Latin-1, with backslash escapes in UTF-16."""
    units = value.encode("utf-16-be").hex(" ", 2).split()
    return "".join(
        chr(code) if 32 <= (code := int(unit, 16)) < 127 and chr(code) != "\\" else f"\\u{unit}"
        for unit in units
    )


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}.")
