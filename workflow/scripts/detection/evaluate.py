"""Hold one cell's scores against the truth."""

from ginsd.pipeline.jobs import run
from ginsd.studies.detection.evaluate import evaluate

run(evaluate, snakemake)
