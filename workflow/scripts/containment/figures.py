"""Draw what the seeds save."""

from ginsd.pipeline.jobs import run
from ginsd.studies.containment.figures import draw

run(draw, snakemake)
