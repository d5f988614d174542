"""Imports run one way."""

import ast
import subprocess
import sys
from pathlib import Path

from workflow_runs import ROOT

import ginsd

PACKAGE = Path(ginsd.__file__).parent
LEVELS = {
    "diffusion": 1,
    "api": 3,
    "cli": 4,
    "pipeline": 4,
    "studies": 5,
    "__init__": 6,
    "__main__": 6,
}
LEVELS |= dict.fromkeys(["detection", "containment", "io", "plots"], 2)


def imported_modules(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom):
            yield node.module
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_no_module_imports_upwards_sideways_or_snakemake():
    for path in PACKAGE.rglob("*.py"):
        own = Path(path.relative_to(PACKAGE).parts[0]).stem
        for module in imported_modules(path):
            top, part, *_ = [*module.split("."), own]
            assert top != "snakemake", path
            if top == "ginsd" and part != own and part in LEVELS:
                assert LEVELS[part] < LEVELS.get(own, 0), f"{path} imports {module}"


def test_planning_a_run_imports_nothing_heavy():
    check = (
        "import sys, yaml, ginsd.pipeline.provenance, ginsd.studies.ending;"
        "from ginsd.studies.detection.grid import Config, Grid;"
        "from ginsd.studies.detection.reports import Reports;"
        "Reports(Grid(Config.checked(yaml.safe_load(sys.stdin)))).study;"
        "print(*{'torch', 'numba', 'pandas', 'matplotlib'} & set(sys.modules))"
    )
    config = (ROOT / "config/config.yaml").read_text()
    assert not subprocess.check_output(
        [sys.executable, "-c", check], input=config, text=True
    ).strip()
