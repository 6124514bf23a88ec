"""Apache Kafka on loopback, as infra/kafka/broker.py starts it."""

import datetime
import ipaddress
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from kafka import KafkaAdminClient, KafkaConsumer, TopicPartition
from kafka.admin import UserScramCredentialUpsertion
from kafka.errors import KafkaError

from hexflow.home.settings import KafkaSettings
from hexflow.log.kafka.cluster import Cluster
from tests.fakes.relay import Relay
from tests.harness import eventually
from tests.ports import free_port

LAUNCHER = [sys.executable, str(Path(__file__).parents[1] / "infra/kafka/broker.py")]
_QUICK = {
    "log.flush.interval.messages": 2**62,
    "log.index.size.max.bytes": 2**16,
    "log.cleaner.backoff.ms": 500,
    # So only `max.compaction.lag.ms` starts a compaction, and a test finds the records it wrote.
    "log.cleaner.min.cleanable.ratio": 1,
    "log.segment.delete.delay.ms": 0,
}


class Broker:
    def __init__(self, folder):
        if not shutil.which("java") or not shutil.which("mvn"):
            pytest.skip("Apache Kafka needs Java 17 and Maven")
        self.folder, self.settings = folder, dict(_QUICK)
        self.port, self.cluster = free_port(), ""
        self.address = f"127.0.0.1:{self.port}"

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.process.kill()
            raise
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()

    def start(self):
        self.launch()
        self.wait()

    def launch(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        command = [
            *LAUNCHER,
            "--port",
            str(self.port),
            "--data",
            self.folder,
            f"--cluster={self.cluster}",
        ]
        command += [f"--set={name}={value}" for name, value in self.settings.items()]
        with (self.folder / "output.txt").open("w") as output:
            self.process = subprocess.Popen(command, stdout=output, stderr=output)

    def wait(self):
        eventually(self._answers, timeout=240)

    def stop(self):
        self.process.terminate()
        assert self.process.wait() == 128 + signal.SIGTERM
        assert (self.folder / "topics/.kafka_cleanshutdown").exists()

    def admin(self):
        return closing(KafkaAdminClient(bootstrap_servers=self.address))

    def records(self, topic, isolation="read_committed"):
        """What any other consumer finds in a topic."""
        options = {"auto_offset_reset": "earliest", "fetch_max_wait_ms": 20}
        options["isolation_level"] = isolation
        with closing(KafkaConsumer(bootstrap_servers=self.address, **options)) as consumer:
            partitions = [TopicPartition(topic, n) for n in consumer.partitions_for_topic(topic)]
            consumer.assign(partitions)
            ends, found = consumer.end_offsets(partitions), []
            while any(consumer.position(partition) < end for partition, end in ends.items()):
                found += [record for batch in consumer.poll(200).values() for record in batch]
            return found

    def members(self, group):
        """How many a consumer group has, once it has settled."""
        with self.admin() as admin:
            found = admin.describe_groups([group])[group]
        return len(found["members"]) if found["group_state"] == "Stable" else 0

    def drop(self, prefix):
        """Each test's topics have over a hundred partitions, and each of those holds files open."""
        with self.admin() as admin:
            if topics := [topic for topic in admin.list_topics() if topic.startswith(prefix)]:
                admin.delete_topics(topics)

    def tool(self, name, *arguments):
        """What one of Kafka's own tools prints."""
        jars = subprocess.check_output([*LAUNCHER, "--classpath"], text=True).strip()
        java = ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", jars]
        command = [*java, f"org.apache.kafka.tools.{name}", "--bootstrap-server", self.address]
        done = subprocess.run([*command, *arguments], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def _answers(self):
        assert self.process.poll() is None, (self.folder / "output.txt").read_text()
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", self.port)):
                return False
        return _lists_a_broker(lambda: KafkaAdminClient(bootstrap_servers=self.address))


class GuardedBroker(Broker):
    """It can also be reached with TLS and a login, and through a relay that can be cut."""

    def __init__(self, folder):
        super().__init__(folder)
        self._guarded, self._pem = f"127.0.0.1:{free_port()}", folder / "identity.pem"
        self._pem.write_bytes(_self_signed())
        self.relay = Relay(behind := free_port())
        listeners = f"PLAINTEXT://{self.address},GUARDED://{self._guarded}"
        self.settings |= {
            "listeners": f"{listeners},RELAYED://127.0.0.1:{behind},CONTROLLER://{{controller}}",
            "advertised.listeners": f"{listeners},RELAYED://{self.relay.address}",
            "listener.security.protocol.map": (
                "PLAINTEXT:PLAINTEXT,GUARDED:SASL_SSL,RELAYED:PLAINTEXT,CONTROLLER:PLAINTEXT"
            ),
            "listener.name.guarded.sasl.enabled.mechanisms": "SCRAM-SHA-512,PLAIN",
            "listener.name.guarded.scram-sha-512.sasl.jaas.config": (
                "org.apache.kafka.common.security.scram.ScramLoginModule required;"
            ),
            "listener.name.guarded.plain.sasl.jaas.config": (
                "org.apache.kafka.common.security.plain.PlainLoginModule required "
                'user_hex="sesame";'
            ),
            "listener.name.guarded.ssl.client.auth": "required",
            **{f"ssl.{store}.type": "PEM" for store in ("keystore", "truststore")},
            **{f"ssl.{store}.location": self._pem for store in ("keystore", "truststore")},
        }

    def start(self):
        super().start()
        with self.admin() as admin:
            user = UserScramCredentialUpsertion("hex", "SCRAM-SHA-512", "sesame")
            admin.alter_user_scram_credentials([user])

    def login(self):
        """The `kafka` settings with TLS, a client certificate and a SCRAM password."""
        files = dict.fromkeys(("ca_file", "cert_file", "key_file"), str(self._pem))
        user = {"sasl": "SCRAM-SHA-512", "username": "hex", "password": "sesame"}
        settings = {"bootstrap": self._guarded, "tls": "true"} | files | user
        # Java's first handshake is slow, and the password takes a moment to arrive.
        eventually(lambda: _lists_a_broker(Cluster(KafkaSettings(**settings)).admin), timeout=60)
        return settings


class Quorum:
    """Three brokers that are each a controller too. Each way in has a relay to each broker."""

    def __init__(self, folder, ways_in=0):
        self.brokers = [Broker(folder / f"broker-{number}") for number in range(3)]
        self.address = ",".join(broker.address for broker in self.brokers)
        self.ways_in = [[] for _ in range(ways_in)]
        controllers = [f"127.0.0.1:{free_port()}" for _ in self.brokers]
        for number, broker in enumerate(self.brokers):
            listeners = {"PLAINTEXT": broker.address, "CONTROLLER": controllers[number]}
            advertised = dict(listeners)
            for way, relays in enumerate(self.ways_in):
                relays.append(Relay(behind := free_port()))
                listeners[f"WAY{way}"] = f"127.0.0.1:{behind}"
                advertised[f"WAY{way}"] = relays[-1].address
            broker.cluster = "three"
            broker.settings |= {
                "node.id": number,
                "controller.quorum.voters": ",".join(f"{n}@{a}" for n, a in enumerate(controllers)),
                "listeners": ",".join(f"{name}://{at}" for name, at in listeners.items()),
                "advertised.listeners": ",".join(f"{n}://{at}" for n, at in advertised.items()),
                "listener.security.protocol.map": ",".join(f"{n}:PLAINTEXT" for n in listeners),
                # Kafka's own defaults, which the launcher lowers for a broker that is alone.
                "offsets.topic.replication.factor": 3,
                "transaction.state.log.replication.factor": 3,
                "transaction.state.log.min.isr": 2,
                # So that a dead leader is replaced after 4 s, not 9.
                "broker.session.timeout.ms": 4000,
                "broker.heartbeat.interval.ms": 500,
                "offsets.topic.num.partitions": 3,
                "transaction.state.log.num.partitions": 3,
            }

    def __enter__(self):
        with ExitStack() as stack:
            for broker in self.brokers:
                broker.launch()
                stack.push(broker)
            for broker in self.brokers:
                broker.wait()
            with self.admin() as admin:
                eventually(lambda: len(admin.describe_cluster()["brokers"]) == 3, timeout=120)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *error):
        self._stack.close()

    def admin(self):
        return closing(KafkaAdminClient(bootstrap_servers=self.address.split(",")))


def _lists_a_broker(connect):
    try:
        with closing(connect()) as admin:
            return admin.describe_cluster()["brokers"]
    except KafkaError:
        return False


def _self_signed():
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name, day = x509.Name.from_rfc4514_string("CN=broker"), datetime.timedelta(days=1)
    host = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    certificate = builder.add_extension(host, critical=False).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return secret + certificate.public_bytes(pem)
