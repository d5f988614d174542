"""Average the snapshots' metrics, with intervals."""

from ginsd.pipeline.jobs import run
from ginsd.studies.detection.summary import summarise

run(summarise, snakemake)
