"""A standalone Flink cluster on 127.0.0.1, started by Flink's own scripts, with no jar added."""

import os
import shutil
import signal
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress

import httpx

from hexflow.features.analytics.flink.environment import flink_python
from tests.ports import free_port

_ADDRESSES = (
    *("rest.address", "rest.bind-address", "jobmanager.rpc.address", "jobmanager.bind-host"),
    *("taskmanager.host", "taskmanager.bind-host"),
)


def rest(master, path):
    return httpx.get(f"http://{master}/{path}", trust_env=False).raise_for_status().json()


@contextmanager
def standalone_cluster(folder, task_managers=2):
    """Gives its REST address. Each task manager has one slot, and the logs are in the folder."""
    (home,) = flink_python(print).parents[1].glob("lib/*/site-packages/pyflink")
    port, rpc = free_port(), free_port()
    shutil.copytree(home / "conf", folder)
    settings = dict.fromkeys(_ADDRESSES, "127.0.0.1") | {
        "rest.port": port,
        "jobmanager.rpc.port": rpc,
        "io.tmp.dirs": folder,
    }
    options = [word for name, value in settings.items() for word in ("-D", f"{name}={value}")]
    env = os.environ | dict.fromkeys(("FLINK_CONF_DIR", "FLINK_LOG_DIR"), str(folder))
    env |= {"FLINK_PID_DIR": str(folder), "JVM_ARGS": f"-Djava.io.tmpdir={folder}"}
    master = f"127.0.0.1:{port}"
    with ExitStack() as stack:
        processes = []
        for number, script in enumerate(["jobmanager.sh", *["taskmanager.sh"] * task_managers]):
            process = subprocess.Popen(
                [home / "bin" / script, "start-foreground", *options],
                env=env,
                stdout=stack.enter_context((folder / f"{number}.out").open("w")),
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
            stack.callback(_end, process)
            processes.append(process)
        deadline = time.monotonic() + 240
        while _slots(master) < task_managers:
            if time.monotonic() > deadline or any(p.poll() is not None for p in processes):
                said = "".join(path.read_text()[-2000:] for path in folder.glob("*.out"))
                raise RuntimeError(f"The cluster did not start: {said}")
            time.sleep(0.2)
        yield master


def last_job(master):
    """Its seconds, and the number of task managers that handled its records."""
    job = max(rest(master, "jobs/overview")["jobs"], key=lambda job: job["start-time"])
    path = f"jobs/{job['jid']}"
    workers = {
        part["taskmanager-id"]
        for vertex in rest(master, path)["vertices"]
        for part in rest(master, f"{path}/vertices/{vertex['id']}")["subtasks"]
        if part["metrics"]["read-records"] or part["metrics"]["write-records"]
    }
    return job["duration"] / 1000, len(workers)


def _slots(master):
    try:
        return rest(master, "overview")["slots-total"]
    except httpx.HTTPError:
        return -1


def _end(process):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
