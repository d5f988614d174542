"""Compare ways to plan on incomplete data."""

from ginsd.pipeline.jobs import run
from ginsd.studies.containment.incomplete import compare_planners

run(compare_planners, snakemake)
