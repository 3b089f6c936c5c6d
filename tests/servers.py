"""Real servers for the tests, each on a free port of this machine."""

import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def program(name):
    path = Path(sys.executable).with_name(name)
    if not path.exists():
        pytest.skip(f"needs {name}")
    return str(path)


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return found


@contextmanager
def listening(command, port, **options):
    def is_up():
        assert process.poll() is None, f"{command} ended"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(list(map(str, command)), **options) as process:
        try:
            until(is_up)
            yield process
        finally:
            process.kill()


@contextmanager
def oxigraph(*options):
    port = free_port()
    command = [program("oxigraph"), "serve", "--bind", f"127.0.0.1:{port}", *options]
    with listening(command, port, stderr=subprocess.DEVNULL):
        yield f"http://127.0.0.1:{port}"
