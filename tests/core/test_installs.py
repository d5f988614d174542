"""Installs that lack something: a folder to write to, or torch and DGL."""

import os
import shutil
import subprocess
import sys

import pytest
from workflow_runs import ROOT, TINY

SIMULATE = ["simulate", ROOT / "examples/edges.csv", "-o", "heard.csv"]


@pytest.mark.parametrize("first", ["pass", "import numba"])
def test_a_read_only_package_and_home(tmp_path, first):
    # No folder can be made where a file is, even by root, whom permissions would not stop.
    package = tmp_path / "site/ginsd"
    shutil.copytree(ROOT / "src/ginsd", package, ignore=shutil.ignore_patterns("__pycache__"))
    for module in list(package.rglob("__init__.py")):
        module.with_name("__pycache__").touch()
    (tmp_path / "home").touch()
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("XDG_", "NUMBA_"))}
    environment |= {"HOME": tmp_path / "home", "PYTHONPATH": package.parent, "TMPDIR": tmp_path}
    command = [sys.executable, "-c", f"{first}; import ginsd.__main__", *SIMULATE]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert list(tmp_path.glob("ginsd-kernels-*/**/*.nbi"))


def without_torch(code, *arguments, cwd):
    code = f"import sys; sys.modules.update(torch=None, dgl=None); {code}"
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True)


def test_without_torch_a_network_gets_a_message_and_other_methods_work(tmp_path):
    def train(method):
        arguments = ["train", ROOT / "examples/edges.csv", "--method", method, "-o", "model"]
        return without_torch("import ginsd.__main__", *arguments, cwd=tmp_path)

    refused = train("gin-sd")
    assert refused.returncode and "needs torch and DGL" in refused.stderr
    assert "Traceback" not in refused.stderr
    assert train("epa").returncode == 0


@pytest.mark.parametrize(("method", "runs"), [("gin-sd", False), ("posterior", True)])
def test_without_torch_a_grid_with_a_network_stops_before_any_job(tmp_path, method, runs):
    config = TINY | {"methods": [method], "detectors": {"gin-sd": {"parameters": {"heads": 2}}}}
    check = f"from ginsd.studies.config import Config; Config.checked({config})"
    done = without_torch(check, cwd=tmp_path)
    assert (done.returncode == 0, "needs torch and DGL" in done.stderr) == (runs, not runs)
