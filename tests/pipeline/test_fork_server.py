"""Jobs that run in a fork of the server."""

import os
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pandas as pd
import pytest
from workflow_runs import TINY, scores, snakemake

from ginsd.pipeline.fork_server import call_in_fork

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the server is for Linux")

OWNER = """
import os, time
from ginsd.pipeline import fork_server
fork_server.start()
print(os.environ["GINSD_FORK_SERVER"], flush=True)
time.sleep(300)
"""


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_calls_run_in_forks_a_death_is_reported_and_the_server_ends_with_its_owner(monkeypatch):
    with subprocess.Popen(
        [sys.executable, "-c", OWNER], stdout=subprocess.PIPE, text=True
    ) as owner:
        try:
            address = Path(owner.stdout.readline().strip())
            monkeypatch.setenv("GINSD_FORK_SERVER", str(address))
            wait_until(address.exists)
            assert len({os.getpid(), call_in_fork(os.getpid), call_in_fork(os.getpid)}) == 3
            assert "was killed" in call_in_fork(partial(signal.raise_signal, signal.SIGKILL))
        finally:
            owner.kill()
    wait_until(lambda: not address.parent.exists())
    assert call_in_fork(os.getpid) == os.getpid()


def test_forked_jobs_give_the_scores_of_fresh_ones(tmp_path):
    # The server starts only if several networks are to be trained.
    for name, methods in {"few": ["gin-sd"], "many": ["gin-sd", "no-pem", "sign"]}.items():
        snakemake(tmp_path / name, TINY | {"methods": methods}, "results/tiny/metrics.csv")
    fresh, forked = (scores(tmp_path / name)[:2] for name in ("few", "many"))
    pd.testing.assert_frame_equal(fresh, forked, check_dtype=False)
