"""Importing torch, DGL and Numba takes as long as training a small network.

So a local run on Linux imports them once, in this server, and a job runs in a fork of it. The job's
own script sends the call and waits, so that Snakemake sees an ordinary job.
"""

import atexit
import gc
import os
import pickle
import shutil
import signal
import socket
import socketserver
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from tempfile import mkdtemp

_ADDRESS = "GINSD_FORK_SERVER"  # the variable that tells jobs where it listens
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")

Call = Callable[[], str | None]  # it returns the cause of a failure


def start() -> None:
    """For the jobs that this process starts, and until it ends."""
    if sys.platform != "linux":
        return
    folder = mkdtemp(prefix="ginsd-")  # which only this user can enter
    os.environ[_ADDRESS] = str(Path(folder, "socket"))
    command = [sys.executable, "-P", "-m", __name__, str(os.getpid())]
    server = subprocess.Popen(command, env=os.environ | _ONE_THREAD)
    # The last to be registered runs first.
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    atexit.register(server.wait)
    atexit.register(server.terminate)


def call_in_fork(call: Call) -> str | None:
    """Or here, if no server listens."""
    if (connection := _connection()) is None:
        return call()
    with connection, connection.makefile("rwb") as stream:
        pickle.dump(call, stream)
        stream.flush()
        try:
            return pickle.load(stream)
        except (EOFError, OSError):
            return "error: the job's process was killed, perhaps for want of memory"


def _connection() -> socket.socket | None:
    try:
        connection = socket.socket(socket.AF_UNIX)
        connection.connect(os.environ[_ADDRESS])
    except (AttributeError, KeyError, OSError):
        return None
    return connection


class _Job(socketserver.StreamRequestHandler):
    def handle(self) -> None:
        pickle.dump(pickle.load(self.rfile)(), self.wfile)


class _Server(socketserver.ForkingMixIn, socketserver.TCPServer):
    request_queue_size = max_children = 4096
    parent = 0

    def service_actions(self) -> None:
        super().service_actions()
        if os.getppid() != self.parent:  # it was killed
            raise KeyboardInterrupt


def _serve(address: Path, parent: int) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    _Server.address_family, _Server.parent = socket.AF_UNIX, parent
    # If it cannot listen, as under a very long TMPDIR, each job imports for itself.
    with suppress(KeyboardInterrupt, OSError), _Server(str(address), _Job) as server:  # type: ignore[arg-type]
        gc.disable()
        # Early jobs wait for this. If an import fails, they will meet that fault and report it.
        with suppress(Exception):
            import_module("ginsd.detection.gin_sd.network")
            import_module("numba").njit(lambda: 0)()  # its first call sets up much
        gc.freeze()
        gc.enable()
        server.serve_forever()
    shutil.rmtree(address.parent)


if __name__ == "__main__":
    _serve(Path(os.environ[_ADDRESS]), int(sys.argv[1]))
