"""Average the trials, with intervals."""

from ginsd.pipeline.jobs import run
from ginsd.studies.containment.summary import summarise

run(summarise, snakemake)
