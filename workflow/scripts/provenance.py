"""Record what made the results."""

from ginsd.pipeline.jobs import run
from ginsd.pipeline.provenance import record

run(record, snakemake)
