"""Compare ways to choose seeds."""

from ginsd.pipeline.jobs import run
from ginsd.studies.containment.selectors import compare_selectors

run(compare_selectors, snakemake)
