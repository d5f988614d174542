"""Read snapshots that were made elsewhere."""

from ginsd.pipeline.jobs import run
from ginsd.studies.detection.imported import import_snapshots

run(import_snapshots, snakemake)
