# The checked config, and what all rules share.

import os

from snakemake.exceptions import WorkflowError
from snakemake.utils import min_version

from ginsd.errors import GinsdError
from ginsd.pipeline import folder
from ginsd.studies.config import load_config
from ginsd.studies.detection.grid import Cell, Grid
from ginsd.pipeline.jobs import call
from ginsd.studies.detection.settings import NAME_PATTERN

min_version("9.0")

try:
    CONFIG = load_config(config)
    GRID = Grid(CONFIG)
    if workflow.is_main_process:
        folder.check_records(GRID.folder)
except GinsdError as error:
    raise WorkflowError(str(error)) from None

config["data_dir"] = CONFIG.data_dir
RESULTS = GRID.folder
LOGS = f"{RESULTS}/logs"

# Each part of the workflow adds its own to these.
TABLES = {"detection": [], "containment": []}  # the names of the tables that this config makes
GRAPHS = {"detection": [GRID.graph_file(name) for name in CONFIG.datasets]}
NOT_MADE = []  # tables and figures that another config under this name may have left behind

# Jobs run side by side on one thread each; Snakemake tells every library so but Numba.
os.environ["NUMBA_NUM_THREADS"] = "1"
# glibc would hand every large tensor back to the kernel, and fault it in again at the next step.
os.environ.setdefault("MALLOC_MMAP_THRESHOLD_", str(2**27))
os.environ.setdefault("MALLOC_TRIM_THRESHOLD_", str(2**28))


wildcard_constraints:
    dataset=NAME_PATTERN,
    scenario=NAME_PATTERN,
    method=NAME_PATTERN,
    delta=r"[0-9.]+",
    repeat=r"\d+",


def cell(wildcards):
    return Cell(wildcards.dataset, wildcards.scenario, wildcards.delta)


def table_files(name):
    return [f"{RESULTS}/tables/{name}.{suffix}" for suffix in ("md", "tex", "html")]


def figure_files(name):
    return [f"{RESULTS}/figures/{name}.{suffix}" for suffix in ("png", "pdf")]


def reported(files, name, category):
    """The files, with the one that a browser shows best put in `snakemake --report`."""
    labels = {"name": name, "kind": "table" if "/tables/" in files[0] else "figure"}
    entry = {"caption": f"../report/{name}.rst", "category": category, "labels": labels}
    return [report(file, **entry) if file.endswith((".html", ".png")) else file for file in files]


def by_size(base, per_million_edges):
    """Megabytes or minutes for a cluster job, by the size of its graph. A retry gets more."""
    return lambda wildcards, attempt: attempt * round(
        base + per_million_edges * GRID.edges(wildcards.dataset) / 1e6
    )


onstart:
    folder.mark_recorded(RESULTS)
    folder.remove_leftovers(RESULTS, NOT_MADE)
