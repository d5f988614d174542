# The checked config, and what all rules share.

import os
from pathlib import Path

from ginsd.pipeline import folder
from ginsd.pipeline.config import NAME_PATTERN
from ginsd.pipeline.digests import code_digest
from ginsd.pipeline.jobs import ALLOCATOR
from ginsd.pipeline.study import figure_files, made, table_files
from ginsd.studies.config import Config
from ginsd.studies.containment.grid import ContainmentGrid
from ginsd.studies.detection.grid import Grid
from ginsd.studies.detection.reports import Reports
from ginsd.studies.observed.grid import observed_study

try:
    CONFIG = Config.checked(config)
    GRID, CASES = Grid(CONFIG), ContainmentGrid(CONFIG)
    REPORTS = Reports(GRID)
    if workflow.is_main_process:
        folder.check_records(CONFIG.folder)
except GinsdError as error:
    raise WorkflowError(str(error)) from None

config["data_dir"] = CONFIG.data_dir
RESULTS = CONFIG.folder
LOGS = f"{RESULTS}/logs"
SCRIPTS = Path(workflow.basedir, "workflow/scripts")

# The studies behind each target.
TARGETS = {"detection": [REPORTS.study, observed_study(CONFIG)], "containment": [CASES.study]}
TARGETS["all"] = TARGETS["detection"] + TARGETS["containment"]

# Jobs run side by side on one thread each; Snakemake tells every library so but Numba.
os.environ["NUMBA_NUM_THREADS"] = "1"
os.environ.update(ALLOCATOR | os.environ)


wildcard_constraints:
    dataset=NAME_PATTERN,
    scenario=NAME_PATTERN + r"(?:\+[^/]+)?",
    method=NAME_PATTERN,
    delta=r"[0-9.]+",
    repeat=r"\d+",


def code(script, *imported_later):
    """A digest of all that a script imports. Snakemake would notice an edit to the script alone."""
    return code_digest(SCRIPTS / f"{script}.py", *imported_later)


def reports_of(target):
    return [study.reports for study in TARGETS[target]] + folder.joined_files(RESULTS)


def table(name, category):
    return reported(table_files(RESULTS, name), name, "table", category)


def figure(name, category):
    return reported(figure_files(RESULTS, name), name, "figure", category)


def reported(files, name, kind, category):
    """The files, with the one that a browser shows best put in `snakemake --report`."""
    labels = {"name": name, "kind": kind}
    entry = {"caption": f"../report/{name}.rst", "category": category, "labels": labels}
    return [report(file, **entry) if file.endswith((".html", ".png")) else file for file in files]


def by_size(base, per_million_edges):
    """Megabytes or minutes for a cluster job, by the size of its graph. A retry gets more."""
    return lambda wildcards, attempt: attempt * round(
        base + per_million_edges * CONFIG.edges(wildcards.dataset) / 1e6
    )
