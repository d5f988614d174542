"""List the cells, for `ginsd.load_examples`."""

from ginsd.pipeline.jobs import run
from ginsd.studies.detection.examples import write_index

run(write_index, snakemake)
