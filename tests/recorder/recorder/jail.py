"""Run one agent and the mock in fresh network, mount, PID and user namespaces.

The agent sees loopback, the host's /usr (read-only), its own install (read-only) and
the staged /ws and /home/user. So the machine's agent settings and the folders above the
project cannot leak in, and every run uses the same absolute paths.
"""

import fcntl
import json
import os
import socket
import struct
import subprocess
import sys
import threading
import time
from dataclasses import dataclass
from pathlib import Path

from . import RecorderError
from .mock import Json, Mock, ToolCall

PROJECT = "/ws/project"
HOME = "/home/user"
SYSTEM_PATH = "/usr/bin:/bin:/usr/local/bin:/usr/sbin:/sbin"
ETC = {
    "passwd": f"user:x:1000:1000::{HOME}:/bin/bash\n",
    "group": "user:x:1000:\n",
    "hosts": "127.0.0.1 localhost\n",
}
UNSHARE = "unshare --map-root-user --net --mount --pid --ipc --fork --kill-child --mount-proc"


@dataclass(frozen=True)
class Job:
    root: str  # Host folder that becomes "/".
    mounts: dict[str, str]  # Path in the jail -> host folder, read-only.
    argv: list[str]
    env: dict[str, str]
    cwd: str
    call: ToolCall | None
    timeout: float


def run(job: Job) -> tuple[list[Json], str]:
    """Return the requests that the mock received, and the agent's own output."""
    done = subprocess.run(
        [*UNSHARE.split(), sys.executable, "-B", "-m", __name__],
        input=json.dumps(job, default=vars),
        cwd=Path(__file__).parent.parent,
        env={"PATH": SYSTEM_PATH},
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise RecorderError(f"could not set up the namespaces:\n{done.stderr}")
    requests, output = json.loads(done.stdout)
    return requests, output


def raise_loopback() -> None:
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        raise RecorderError("refusing to run: this namespace has more than loopback")
    set_flags, up = 0x8914, 1  # SIOCSIFFLAGS, IFF_UP
    with socket.socket() as sock:
        fcntl.ioctl(sock, set_flags, struct.pack("16sH22x", b"lo", up))


def furnish(root: Path, mounts: dict[str, str]) -> None:
    def mount(*args: str | Path) -> None:
        subprocess.run(["mount", *args], check=True)

    system = ["/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/alternatives", "/etc/ssl/certs"]
    for folder in ("etc", "dev/shm", "dev/pts", "proc", "tmp"):
        (root / folder).mkdir(parents=True)
    for inside, outside in ({p: p for p in system if os.path.isdir(p)} | mounts).items():
        (root / inside[1:]).mkdir(parents=True)
        mount("--bind", "-o", "ro", outside, root / inside[1:])
    for device in ("null", "zero", "random", "urandom"):
        (root / "dev" / device).touch()
        mount("--bind", f"/dev/{device}", root / "dev" / device)
    mount("-t", "proc", "proc", root / "proc")
    mount("-t", "devpts", "-o", "newinstance,ptmxmode=666", "devpts", root / "dev/pts")
    (root / "dev/ptmx").symlink_to("pts/ptmx")
    (root / "dev/fd").symlink_to("/proc/self/fd")
    for name, text in ETC.items():
        (root / "etc" / name).write_text(text)


def supervise(job: Job) -> tuple[list[Json], str]:
    """Run as PID 1, so that the kernel ends every process of the agent when we exit."""
    root = Path(job.root)
    raise_loopback()
    furnish(root, job.mounts)
    mock = Mock(job.call)
    threading.Thread(target=mock.serve_forever, daemon=True).start()
    enter = ["unshare", "--map-user=1000", "--map-group=1000", f"--root={root}", f"--wd={job.cwd}"]
    clean = ["/usr/bin/env", "-i", *(f"{name}={value}" for name, value in job.env.items())]
    with open(root / "tmp/agent.log", "w+", errors="replace") as log:
        command = enter + clean + job.argv
        agent = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        deadline = time.monotonic() + job.timeout
        while not mock.finished.wait(0.05) and agent.poll() is None:
            if time.monotonic() > deadline:
                break
        log.seek(0)
        return list(mock.requests), log.read()


if __name__ == "__main__":
    fields = json.load(sys.stdin)
    fields["call"] = fields["call"] and ToolCall(**fields["call"])
    json.dump(supervise(Job(**fields)), sys.stdout)
