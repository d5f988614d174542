"""Set our scores beside a paper's."""

from ginsd.pipeline.jobs import run
from ginsd.studies.detection.published import beside_published

run(beside_published, snakemake)
