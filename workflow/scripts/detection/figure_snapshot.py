"""Draw one test snapshot."""

from ginsd.pipeline.jobs import run
from ginsd.studies.detection.snapshot_figure import snapshot

run(snapshot, snakemake)
