"""Draw a dataset's cascades."""

from ginsd.pipeline.jobs import run
from ginsd.studies.detection.simulate import simulate

run(simulate, snakemake)
